import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--ticks-before-optimization=16',
  '--max-bytecode-size-for-early-opt=0',
  '--max-inlined-bytecode-size-cumulative=250',
];

/**
 * Node 20 has no tier between V8's quickest compiler and its dearest, and in a run of a second or two it spends more on
 * optimising lukewarm JavaScript than that saves. This makes it wait longer. The flags are that version's own.
 */
export function optimiseLater(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  for (const flag of FLAGS) setFlagsFromString(flag);
}
