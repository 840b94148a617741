import { MARK_DEVICE } from '../../../core/memory.ts';
import { anyMarked, anyShut } from '../../../jit/marks.ts';
import {
  add,
  and,
  below,
  divide,
  eq,
  i64,
  isZero,
  less,
  load,
  mul,
  ne,
  or,
  select,
  shl,
  shr,
  store,
  sub,
  Type,
  unsigned,
  type Code,
  type Value,
} from '../../../jit/wasm.ts';
import { DeviceUse, Op, Repeat } from '../instruction.ts';
import { Flag, Segment, Word } from '../registers.ts';
import type { SegmentOperand } from './addresses.ts';
import { isInPlanes, offsetInPlanes, storeInPlanes } from './planes.ts';
import type { Place, State } from './state.ts';

/** The interpreter does no more repetitions than this in one go. */
const LARGEST_BATCH = 0x10000;
const CHUNK = 8;
/** By size: what repeats an element through a word. */
const SPREAD = [0, 0x01010101, 0x00010001, 0, 1];

/** The memory that a REP goes through, as held values. */
interface Run {
  readonly from: Value | undefined;
  readonly to: Value;
  readonly length: Value;
  /** The slice or a segment ends before the count does. */
  readonly isCut: Value;
  readonly accumulator: Value;
}

export function translateString(state: State): boolean {
  const { op, repeat } = state.instruction;
  if (op === Op.Ins || (repeat !== Repeat.None && (op === Op.Lods || op === Op.Outs))) return false;
  if (repeat === Repeat.None) transferOne(state);
  else transferAll(state);
  return true;
}

const hasSource = (op: Op): boolean => op !== Op.Stos && op !== Op.Scas;
const hasTarget = (op: Op): boolean => op !== Op.Lods && op !== Op.Outs;
const writes = (op: Op): boolean => op === Op.Movs || op === Op.Stos;

function pointer(state: State, word: Word): Value {
  return unsigned(state.get(word, state.addressSize), state.addressSize);
}

function advance(state: State, bytes: Value): void {
  const { op } = state.instruction;
  const step = (word: Word): void => state.set(word, state.addressSize, add(state.get(word, state.addressSize), bytes));
  if (hasSource(op)) step(Word.SI);
  if (hasTarget(op)) step(Word.DI);
}

function transferOne(state: State): void {
  const { builder, flags, helpers } = state;
  const { op, size } = state.instruction;
  const at = (segment: SegmentOperand, word: Word, isWrite: boolean): Place =>
    state.inMemory(segment, pointer(state, word), size, isWrite);
  const source = hasSource(op) ? at(state.dataSegment, Word.SI, false) : undefined;
  const target = hasTarget(op) ? at(state.segment(Segment.ES), Word.DI, writes(op)) : undefined;
  // CMPS reads its target first.
  const compared = writes(op) ? undefined : target?.read();
  const value = source?.read() ?? builder.hold(state.get(Word.AX, size));
  advance(state, builder.hold(select(and(flags.control, Flag.Direction), -size, size)));
  if (op === Op.Outs) {
    builder.callHelper(helpers.writePort, builder.location, or(unsigned(state.get(Word.DX, 2), 2), size << 16), value);
    builder.leaveIfDisturbed();
  } else if (!target) state.set(Word.AX, size, value);
  else if (compared === undefined) target.write(value);
  else flags.subtract(value, compared, size);
}

/** A REP is compiled for the usual case: upwards, through plain memory, and all within the slice. */
function transferAll(state: State): void {
  const { builder, flags, cpu, addressSize } = state;
  const { op, size } = state.instruction;
  const cost = cpu.timing.repetition[op];
  const count = builder.hold(pointer(state, Word.CX));
  builder.bailIf(or(and(flags.control, Flag.Direction), less(builder.remaining, 1)));
  const affordable = divide(sub(builder.remaining, 1), cost, false);
  let most = builder.hold(mul(least(least(count, LARGEST_BATCH), builder.hold(affordable)), size));
  const reach = (segment: SegmentOperand, word: Word, isWrite: boolean): Value => {
    const [address, room] = state.addresses.run(segment, pointer(state, word), isWrite);
    most = builder.hold(least(most, and(room, -size)));
    return address;
  };
  const from = hasSource(op) ? reach(state.dataSegment, Word.SI, false) : undefined;
  const to = reach(state.segment(Segment.ES), Word.DI, writes(op));
  const isCut = builder.hold(ne(shr(most, size >> 1), count));
  const run = { from, to, length: most, isCut, accumulator: builder.hold(unsigned(state.get(Word.AX, size), size)) };
  const done = writes(op) ? copy(state, run) : compare(state, run);
  const elements = builder.hold(shr(done, size >> 1));
  advance(state, done);
  state.set(Word.CX, addressSize, sub(count, elements));
  builder.spend(mul(elements, cost));
  builder.goOnAfresh();
}

function least(a: Value, b: Value): Value {
  return select(below(a, b), a, b);
}

/** MOVS, or with no `from`, STOS. Gives the bytes done. */
function copy(state: State, { from, to, length, isCut, accumulator }: Run): Value {
  const { builder, cpu } = state;
  const { size } = state.instruction;
  const reachesDevice = state.instruction.deviceUse !== DeviceUse.None;
  builder.bailIf(isCut);
  const offset = reachesDevice ? offsetInPlanes(builder, cpu.planeWindow, to) : 0;
  const isPlanar = reachesDevice ? builder.hold(isInPlanes(cpu.planeWindow, offset, length)) : 0;
  // Looking a few bytes too far does no harm.
  builder.forEach(length, CHUNK, (at) => {
    const readsDevice = from === undefined ? 0 : anyMarked(cpu.memory, add(from, at), CHUNK, MARK_DEVICE);
    builder.bailIf(or(select(isPlanar, 0, anyShut(cpu.memory, add(to, at), CHUNK)), readsDevice));
  });
  const word = mul(accumulator, SPREAD[size]);
  if (reachesDevice) {
    builder.forEach(builder.hold(select(isPlanar, length, 0)), 1, (at) => {
      const byte = from === undefined ? shr(word, shl(at, 3)) : load(1, add(from, at));
      storeInPlanes(builder, cpu.planeWindow, add(offset, at), 1, byte);
    });
  }
  const inRam = builder.hold(select(isPlanar, 0, length));
  const pattern = from === undefined ? builder.hold(i64.join(word, word), Type.I64) : undefined;
  const chunkAt = (at: Value): Code => pattern ?? i64.load(add(from!, at));
  // A target just above the source repeats a pattern, which must go an element at a time.
  const isClose = from === undefined ? 0 : below(sub(to, from), CHUNK);
  const inChunks = builder.hold(select(isClose, 0, and(inRam, -CHUNK)));
  builder.forEach(inChunks, CHUNK, (at) => builder.emit(i64.store(add(to, at), chunkAt(at))));
  builder.forEach(builder.hold(sub(inRam, inChunks)), size, (at) => {
    const element = from === undefined ? accumulator : load(size, add(add(from, inChunks), at));
    builder.emit(store(size, add(add(to, inChunks), at), 0, element));
  });
  return length;
}

/** CMPS, or with no `from`, SCAS. Gives the bytes done. */
function compare(state: State, { from, to, length, isCut, accumulator }: Run): Value {
  const { builder, flags, cpu } = state;
  const { size, repeat } = state.instruction;
  const source = (at: Value): Value => (from === undefined ? accumulator : load(size, add(from, at)));
  const isDevice = (start: Value | undefined, at: Value): Value =>
    start === undefined ? 0 : anyMarked(cpu.memory, add(start, at), size, MARK_DEVICE);
  const goesOn = repeat === Repeat.WhileEqual ? eq : ne;
  builder.bailIf(isZero(length));
  const done = builder.forEach(length, size, (at) => {
    builder.bailIf(or(isDevice(to, at), isDevice(from, at)));
    return builder.hold(goesOn(source(at), load(size, add(to, at))));
  });
  const last = sub(done, size);
  const [left, right] = [builder.hold(source(last)), builder.hold(load(size, add(to, last)))];
  builder.bailIf(and(isCut, goesOn(left, right)));
  flags.subtract(left, right, size);
  return done;
}
