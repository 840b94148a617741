import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // There is no tier between V8's quickest compiler and its dearest, and in a run of a second or two it spends more on
  // optimising lukewarm JavaScript than that saves.
  '--ticks-before-optimization=8',
  '--max-bytecode-size-for-early-opt=0',
  '--max-inlined-bytecode-size-cumulative=250',
  // Nor does copying the loops of compiled guest code repay its cost.
  '--no-wasm-loop-unrolling',
  '--no-wasm-loop-peeling',
  // The young generation would grow to 32 MB, and be no quicker for it.
  '--semi-space-growth-factor=1',
];

/** Suits Node 20 to a run of the emulator. The flags are that version's own. */
export function tuneV8(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  for (const flag of FLAGS) setFlagsFromString(flag);
}
