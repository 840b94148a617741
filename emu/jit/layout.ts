// WebAssembly has no goto, only branches out of blocks and back to the top of loops.
//
// Guest blocks stand in address order, each at the end of a WebAssembly block, so a forward jump is one branch.
// An innermost loop becomes a WebAssembly loop. Every other jump goes back to a table at the top, which is a tree of
// comparisons.
import { LEAVE, LOOK_UP, LOOK_UP_IN_NEW_MODE, type Runtime } from './builder.ts';
import { decide } from './decisions.ts';
import { Exit, Local, SLOT_SHIFT } from './dispatcher.ts';
import type { Label, Part } from './encoding.ts';
import { Field } from './records.ts';
import {
  add,
  block,
  branch,
  eq,
  getLocal,
  i64,
  ifThen,
  less,
  load,
  loop,
  sequence,
  setLocal,
  store,
  sub,
  type Code,
  type Labelled,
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
  /** The ways out that store flags, each of which several places may share. */
  readonly exits = new Map<Label, Code>();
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
    readonly heat: number,
  ) {}

  get whole(): Code {
    return sequence(this.code, [...this.exits]);
  }
}

/**
 * `storeFlags` gives the code that stores deferred flags, but for some that are not needed. `exit` is the label of
 * code that stores them all, and leaves.
 */
export function jumpToBlock(target: Block, storeFlags: (unneeded?: ReadonlySet<number>) => Code, exit: Label): Code {
  const jump = (labels: readonly Label[]): Code => {
    if (!labels.includes(target)) return [storeFlags(), throughTable(target)];
    if (target.overwrites.size === 0) return [storeFlags(), entering(target)];
    return entering(target, storeFlags(target.overwrites), exit);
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
  const listed = blocks
    .filter((one) => entries.has(one.record) || backTargets.has(one))
    .sort((a, b) => b.heat - a.heat);
  listed.forEach((one, place) => (one.place = place));

  const cases = listed.map((one) => ({ code: entering(one), weight: one.heat }));
  const table = decide(PLACE, [...cases, { code: branch(LEAVE), weight: listed[0].heat }]);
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

/** Goes to a block if the slice can afford it, and otherwise leaves by `exit`. */
function entering(target: Block, onTheWay: Code = [], exit: Label = LEAVE): Code {
  const giveUp = [setLocal(Local.Record, target.record | Exit.ToHandler), branch(exit)];
  return [ifThen(less(target.need, REMAINING), [onTheWay, branch(target)]), giveUp];
}

function throughTable({ place }: Block): Code {
  return [setLocal(Local.Place, place), branch(TABLE)];
}

function comparisons(blocks: readonly Block[]): Code {
  return blocks.map((one) => ifThen(eq(getLocal(Local.Location), one.location), throughTable(one)));
}

const plain = (label: Block): Labelled => [label, label.whole];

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
    laidOut.push([head, loop(head, sequence(head.whole, inner.map(plain)))]);
    // Nothing can branch into a loop, so whatever jumps to the middle of one gets a second copy, outside it.
    const earlier = blocks.slice(0, index);
    const isEntered = (middle: Block): boolean =>
      middle.place >= 0 || earlier.some(({ targets }) => targets.has(middle));
    if (!inner.some(isEntered)) index = last;
  }
  return laidOut;
}
