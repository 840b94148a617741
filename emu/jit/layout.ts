// WebAssembly has no goto, only branches out of blocks and back to the top of loops.
//
// Guest blocks stand in address order, each at the end of a WebAssembly block, so a forward jump is one branch.
// An innermost loop becomes a WebAssembly loop. Every other jump goes back to the dispatcher, which searches the
// region's entries for the location.
import type { Builder } from './builder.ts';
import { DISPATCH, enterIfAffordable, LEAVE, Local, Report, type Block } from './parts.ts';
import { block, branch, eq, getLocal, i64, ifThen, less, loop, setLocal, store, type Code } from './wasm.ts';

/** The function's body, and the blocks at which it can be entered. */
export function layOut(builder: Builder): { body: Code; entries: Block[] } {
  const { runsOnce } = builder;
  const blocks = [...builder.blocks.values()].sort((a, b) => a.location - b.location);
  const backTargets = new Set(blocks.flatMap(({ location, targets }) => [...targets].filter((to) => to <= location)));
  const entries = blocks.filter(({ location }) => builder.entries.has(location) || backTargets.has(location));
  const laidOut = runsOnce ? blocks.map(plain) : withLoops(blocks, backTargets, entries);
  const registers = [...builder.registers.values()];
  const fuel = getLocal(Local.Fuel);
  const body = [
    setLocal(Local.Fuel, i64.widen(getLocal(Local.Remaining), false)),
    registers.map((register) => register.loading),
    block(LEAVE, (runsOnce ? block : loop)(DISPATCH, nest(dispatcher(entries), laidOut))),
    registers.map((register) => (register.isWritten ? register.storing : [])),
    store(4, builder.reportAddress + 4 * Report.Remaining, 0, i64.low(fuel)),
    store(4, builder.reportAddress + 4 * Report.Instructions, 0, i64.high(fuel)),
    getLocal(Local.Location),
  ];
  return { body, entries };
}

type Labelled = readonly [label: Block, code: Code];

const plain = (label: Block): Labelled => [label, label.code];

function nest(first: Code, rest: readonly Labelled[]): Code {
  return rest.reduce<Code>((before, [label, code]) => [block(label, before), code], first);
}

function withLoops(blocks: Block[], backTargets: Set<number>, entries: Block[]): Labelled[] {
  const laidOut: Labelled[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const head = blocks[index];
    const nextHead = blocks.findIndex(({ location }, other) => other > index && backTargets.has(location));
    const last = blocks.findLastIndex(
      ({ targets }, other) => targets.has(head.location) && (nextHead < 0 || other < nextHead),
    );
    if (last < index) {
      laidOut.push(plain(head));
      continue;
    }
    const inner = blocks.slice(index + 1, last + 1);
    laidOut.push([head, loop(head, nest(head.code, inner.map(plain)))]);
    // Nothing can branch into a loop, so whatever jumps to the middle of one gets a second copy, outside it.
    const earlier = blocks.slice(0, index);
    const isEntered = (middle: Block): boolean =>
      entries.includes(middle) || earlier.some(({ targets }) => targets.has(middle.location));
    if (!inner.some(isEntered)) index = last;
  }
  return laidOut;
}

function dispatcher(entries: Block[]): Code {
  const location = getLocal(Local.Location);
  if (entries.length <= 3) {
    return [entries.map((entry) => ifThen(eq(location, entry.location), enterIfAffordable(entry))), branch(LEAVE)];
  }
  const middle = entries.length >> 1;
  const lower = dispatcher(entries.slice(0, middle));
  return [ifThen(less(location, entries[middle].location), lower), dispatcher(entries.slice(middle))];
}
