// WebAssembly has no goto, only branches out of blocks and back to the top of loops.
//
// Guest blocks stand in address order, each at the end of a WebAssembly block, so a forward jump is one branch.
// An innermost loop becomes a WebAssembly loop. Every other jump goes back to a table at the top.
import { LEAVE, LOOK_UP, LOOK_UP_IN_NEW_MODE, type Runtime } from './builder.ts';
import { Exit, Local, SLOT_SHIFT } from './dispatcher.ts';
import { Field } from './records.ts';
import {
  add,
  below,
  block,
  branch,
  branchIf,
  branchTable,
  eq,
  getLocal,
  i64,
  ifThen,
  isZero,
  less,
  load,
  loop,
  or,
  sequence,
  setLocal,
  store,
  sub,
  type Code,
  type Part,
} from './wasm.ts';

const TABLE = Symbol('table');
/** With more entries than this, a computed jump is quicker through the hash table than by comparisons. */
const MOST_COMPARED = 12;
const RECORD = getLocal(Local.Record);
const PLACE = getLocal(Local.Place);
const REMAINING = i64.low(getLocal(Local.Fuel));

/** A tree of instructions, entered only at the top. */
export class Block {
  readonly code: Part[] = [];
  readonly targets = new Set<Block>();
  /** The most cycles that it can take. It is entered only with more left, so it never overshoots an event. */
  need = 0;
  /** How many instructions it holds, along all its paths. */
  size = 0;
  /** Flags that it sets before anything could see their old values. */
  readonly overwrites = new Set<number>();
  /** Its index in the table, if it has one. */
  place = -1;

  constructor(
    readonly record: number,
    readonly location: number,
  ) {}
}

/** `storeFlags` gives the code that stores deferred flags, but for some that are not needed. */
export function jumpToBlock(target: Block, storeFlags: (unneeded?: ReadonlySet<number>) => Code): Code {
  const jump = (labels: readonly unknown[]): Code => {
    if (!labels.includes(target)) return [storeFlags(), throughTable(target)];
    const giveUp = [setLocal(Local.Record, target.record | Exit.ToHandler), branch(LEAVE)];
    const isAffordable = less(target.need, REMAINING);
    if (target.overwrites.size === 0) return [storeFlags(), branchIf(isAffordable, target), giveUp];
    return [ifThen(isAffordable, [storeFlags(target.overwrites), branch(target)]), storeFlags(), giveUp];
  };
  return [jump];
}

/** The code between taking the fuel and leaving it, and the record of each place in the table. */
export function layOut(
  { records }: Runtime,
  unordered: Block[],
  entries: ReadonlySet<number>,
  slot: number,
): { body: Code; places: number[] } {
  const blocks = unordered.sort((a, b) => a.location - b.location);
  const backTargets = new Set(
    blocks.flatMap(({ location, targets }) => [...targets].filter((to) => to.location <= location)),
  );
  const listed = blocks.filter((one) => entries.has(one.record) || backTargets.has(one));
  listed.forEach((one, place) => (one.place = place));

  const table = [
    branchIf(isZero(below(PLACE, listed.length)), LEAVE),
    ifThen(less(REMAINING, Math.max(...listed.map(({ need }) => need)) + 1), [
      setLocal(Local.Record, or(RECORD, Exit.ToHandler)),
      branch(LEAVE),
    ]),
    branchTable(PLACE, listed, LEAVE),
  ];
  const lookUp = [
    records.lookUp(Local.Location, Local.Record),
    setLocal(Local.Place, sub(load(4, RECORD, Field.Run), slot << SLOT_SHIFT)),
    branch(TABLE),
  ];
  const shortCuts = listed.length <= MOST_COMPARED ? comparisons(listed) : [];
  const whole = loop(
    TABLE,
    sequence(table, [...withLoops(blocks, backTargets), [LOOK_UP, shortCuts], [LOOK_UP_IN_NEW_MODE, lookUp]]),
  );
  const heating = store(4, RECORD, Field.Heat, add(load(4, RECORD, Field.Heat), 1));
  return { body: [heating, block(LEAVE, whole)], places: listed.map(({ record }) => record) };
}

function throughTable({ record, place }: Block): Code {
  return [setLocal(Local.Record, record), setLocal(Local.Place, place), branch(TABLE)];
}

function comparisons(blocks: readonly Block[]): Code {
  return blocks.map((one) => ifThen(eq(getLocal(Local.Location), one.location), throughTable(one)));
}

type Labelled = readonly [label: Block, code: Code];

const plain = (label: Block): Labelled => [label, label.code];

function withLoops(blocks: readonly Block[], backTargets: ReadonlySet<Block>): Labelled[] {
  const laidOut: Labelled[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const head = blocks[index];
    let last = head.targets.has(head) ? index : -1;
    if (backTargets.has(head)) {
      for (let other = index + 1; other < blocks.length && !backTargets.has(blocks[other]); other++) {
        if (blocks[other].targets.has(head)) last = other;
      }
    }
    if (last < 0) {
      laidOut.push(plain(head));
      continue;
    }
    const inner = blocks.slice(index + 1, last + 1);
    laidOut.push([head, loop(head, sequence(head.code, inner.map(plain)))]);
    // Nothing can branch into a loop, so whatever jumps to the middle of one gets a second copy, outside it.
    const earlier = blocks.slice(0, index);
    const isEntered = (middle: Block): boolean =>
      middle.place >= 0 || earlier.some(({ targets }) => targets.has(middle));
    if (!inner.some(isEntered)) index = last;
  }
  return laidOut;
}
