import { MARK_CODE } from '../core/memory.ts';
import { MOST_OPERANDS, type Fetched, type FrontEnd } from './front-end.ts';
import {
  add,
  and,
  block,
  branch,
  branchIf,
  eq,
  getLocal,
  ifThen,
  isZero,
  load,
  loop,
  mul,
  setLocal,
  shl,
  shr,
  store,
  xor,
  type Code,
  type Value,
} from './wasm.ts';

/** The words of a record, by their offset in bytes. */
export const enum Field {
  /** The `Entry` that executes it, or 0 if only JavaScript can go on from here. */
  Run = 0,
  /** How often its handler has run, or a region has been entered at it. */
  Heat = 4,
  /** The records of the next instruction and of a jump's target. */
  Next = 8,
  Target = 12,
  Location = 16,
  Mode = 20,
  /** The next record with the same hash. */
  Chain = 24,
  Operands = 28,
  Size = 64,
}

/** More words for each record, which are seldom read, and so are kept out of its cache line. */
export const enum Note {
  /** The `Entry` of its handler. */
  Handler = 0,
  /** The `Entry` that ran just before the dispatcher last came here. */
  CameFrom = 4,
}
const NOTES_SHIFT = 3;
const SIZE_SHIFT = 6;

const CAPACITY = 0x1c000;
const HASH_SIZE = 0x10000;
const HASH_SHIFT = 12;
const MODE_SCATTER = 0x2c9277b5;
/** Records are indexed by the line of memory that they start in. No instruction is longer than a line. */
const LINE_SHIFT = 5;
const LINE_BUCKETS = 0x8000;

/**
 * A record for each instruction that has been reached, where compiled code can read it. A record is named by its
 * address in the buffer. It stands for one location and mode for good, so links to it never go stale: when its
 * instruction is overwritten, it is only blanked, to be filled again.
 */
export class Records {
  /** Stands in for a record that does not exist yet. Only its location is ever set. */
  readonly missing: number;
  readonly first: number;
  end: number;
  private readonly words: Int32Array;
  private readonly buckets: Int32Array;
  private readonly notesOffset: number;
  private fetched: (Fetched | undefined)[] = [];
  private readonly untranslatable = new Uint8Array(CAPACITY);
  /** The filled records whose lines have the same low bits, in lists that end with 0. */
  private readonly firstInLine = new Int32Array(LINE_BUCKETS);
  private readonly nextInLine = new Int32Array(CAPACITY);
  private readonly modes: Int32Array;
  private readonly zoneShift: number;

  constructor(private readonly front: FrontEnd) {
    const { memory } = front;
    this.modes = front.modes;
    this.zoneShift = front.zoneShift;
    this.words = new Int32Array(memory.buffer);
    this.buckets = memory.reserveWords(HASH_SIZE);
    this.missing = memory.reserve(CAPACITY * Field.Size);
    this.first = this.end = this.missing + Field.Size;
    this.notesOffset = memory.reserve((CAPACITY * Field.Size) >> NOTES_SHIFT) - (this.missing >> NOTES_SHIFT);
  }

  get count(): number {
    return this.indexOf(this.end);
  }

  /** There is still room for all that one instruction or one region can add. */
  get isNearlyFull(): boolean {
    return this.end - this.first > (CAPACITY - 0x2000) * Field.Size;
  }

  clear(): void {
    this.words.fill(0, this.first >> 2, this.end >> 2);
    for (let record = this.first; record < this.end; record += Field.Size) this.setNote(record, Note.Handler, 0);
    this.buckets.fill(0);
    this.untranslatable.fill(0);
    this.firstInLine.fill(0);
    this.fetched = [];
    this.end = this.first;
  }

  indexOf(record: number): number {
    return (record - this.first) >> SIZE_SHIFT;
  }

  get(record: number, field: Field): number {
    return this.words[(record + field) >> 2];
  }

  set(record: number, field: Field, value: number): void {
    this.words[(record + field) >> 2] = value;
  }

  note(record: number, note: Note): number {
    return this.words[((record >> NOTES_SHIFT) + this.notesOffset + note) >> 2];
  }

  setNote(record: number, note: Note, value: number): void {
    this.words[((record >> NOTES_SHIFT) + this.notesOffset + note) >> 2] = value;
  }

  /** `undefined` while it is blank. */
  instruction(record: number): Fetched | undefined {
    return this.fetched[this.indexOf(record)];
  }

  /** Its instruction is known to have no handler. */
  isInterpreted(record: number): boolean {
    return this.untranslatable[this.indexOf(record)] !== 0;
  }

  setInterpreted(record: number): void {
    this.untranslatable[this.indexOf(record)] = 1;
  }

  zoneOf(location: number): number {
    return (location >>> this.zoneShift) & (this.modes.length - 1);
  }

  /** Whether its mode is the one in force. */
  isCurrent(record: number): boolean {
    return this.get(record, Field.Mode) === this.modes[this.zoneOf(this.get(record, Field.Location))];
  }

  /** The record of a location, which is made if need be. */
  at(location: number, mode = this.modes[this.zoneOf(location)]): number {
    const bucket = (location ^ (location >>> HASH_SHIFT) ^ (Math.imul(mode, MODE_SCATTER) >>> 16)) & (HASH_SIZE - 1);
    const { words, buckets } = this;
    for (let record = buckets[bucket]; record !== 0; record = words[(record + Field.Chain) >> 2]) {
      if (words[(record + Field.Location) >> 2] === location && words[(record + Field.Mode) >> 2] === mode)
        return record;
    }
    const record = this.end;
    this.end += Field.Size;
    this.fetched.push(undefined);
    words[(record + Field.Location) >> 2] = location;
    words[(record + Field.Mode) >> 2] = mode;
    words[(record + Field.Chain) >> 2] = buckets[bucket];
    buckets[bucket] = record;
    return record;
  }

  /** Puts an instruction into a blank record, and asks to hear of writes to it. */
  fill(record: number, instruction: Fetched): void {
    const { address, length, next, target, operands } = instruction;
    if (operands.length > MOST_OPERANDS) throw new Error('An instruction has more operands than a record holds');
    const { words, firstInLine } = this;
    const index = this.indexOf(record);
    this.fetched[index] = instruction;
    words.set(operands, (record + Field.Operands) >> 2);
    words[(record + Field.Next) >> 2] = this.at(next);
    words[(record + Field.Target) >> 2] = target === undefined ? 0 : this.at(target);
    const line = (address >> LINE_SHIFT) % LINE_BUCKETS;
    this.nextInLine[index] = firstInLine[line];
    firstInLine[line] = record;
    this.front.memory.mark(address, length, MARK_CODE, true);
  }

  blank(record: number): void {
    const instruction = this.instruction(record);
    if (!instruction) return;
    this.takeFromLine(record, (instruction.address >> LINE_SHIFT) % LINE_BUCKETS);
    this.fetched[this.indexOf(record)] = undefined;
    this.untranslatable[this.indexOf(record)] = 0;
    this.set(record, Field.Run, 0);
    this.setNote(record, Note.Handler, 0);
  }

  heatOf(record: number): number {
    return this.get(record, Field.Heat) >>> 0;
  }

  /** The records that have at least this heat. */
  hotterThan(heat: number): number[] {
    const found: number[] = [];
    const { words, end } = this;
    for (let record = this.first; record < end; record += Field.Size) {
      if (words[(record + Field.Heat) >> 2] >>> 0 >= heat) found.push(record);
    }
    return found;
  }

  /** Those of a set that an instruction outside it has led to, this often or more. */
  reachedFromOutside(set: ReadonlySet<number>, leastHeat: number): number[] {
    const { words, end } = this;
    const isInside = new Uint8Array(this.count);
    for (const record of set) isInside[this.indexOf(record)] = 1;
    const reached: number[] = [];
    for (let record = this.first, index = 0; record < end; record += Field.Size, index++) {
      if (words[(record + Field.Heat) >> 2] >>> 0 < leastHeat || isInside[index]) continue;
      const next = words[(record + Field.Next) >> 2];
      const target = words[(record + Field.Target) >> 2];
      if (next !== 0 && isInside[this.indexOf(next)]) reached.push(next);
      if (target !== 0 && isInside[this.indexOf(target)]) reached.push(target);
    }
    return reached;
  }

  /** The records whose instructions have a cell in a range. */
  within(address: number, length: number): number[] {
    const found: number[] = [];
    const end = address + length;
    const firstLine = Math.max(0, (address >> LINE_SHIFT) - 1);
    const lastLine = Math.min((end - 1) >> LINE_SHIFT, firstLine + LINE_BUCKETS - 1);
    for (let line = firstLine; line <= lastLine; line++) {
      for (
        let record = this.firstInLine[line % LINE_BUCKETS];
        record !== 0;
        record = this.nextInLine[this.indexOf(record)]
      ) {
        const instruction = this.instruction(record)!;
        if (instruction.address < end && address < instruction.address + instruction.length) found.push(record);
      }
    }
    return found;
  }

  /** Compiled code for the address of a record's notes. */
  notesOf(record: Value): Value {
    return add(shr(record, NOTES_SHIFT), this.notesOffset);
  }

  /** Compiled code that does as `at` does, from one local to another, but gives `missing` for a new location. */
  lookUp(locationLocal: number, recordLocal: number): Code {
    const { modes, zoneShift } = this;
    const [location, record] = [getLocal(locationLocal), getLocal(recordLocal)];
    const zone = modes.length === 1 ? 0 : and(shr(location, zoneShift), modes.length - 1);
    const mode = load(4, shl(zone, 2), modes.byteOffset);
    const bucket = and(xor(xor(location, shr(location, HASH_SHIFT)), shr(mul(mode, MODE_SCATTER), 16)), HASH_SIZE - 1);
    const [found, again] = [Symbol('found'), Symbol('again')];
    const search = loop(again, [
      ifThen(isZero(record), [
        setLocal(recordLocal, this.missing),
        store(4, record, Field.Location, location),
        branch(found),
      ]),
      ifThen(eq(load(4, record, Field.Location), location), branchIf(eq(load(4, record, Field.Mode), mode), found)),
      setLocal(recordLocal, load(4, record, Field.Chain)),
      branch(again),
    ]);
    return [setLocal(recordLocal, load(4, shl(bucket, 2), this.buckets.byteOffset)), block(found, search)];
  }

  private takeFromLine(record: number, line: number): void {
    const { firstInLine, nextInLine } = this;
    const after = nextInLine[this.indexOf(record)];
    if (firstInLine[line] === record) {
      firstInLine[line] = after;
      return;
    }
    let before = this.indexOf(firstInLine[line]);
    while (nextInLine[before] !== record) before = this.indexOf(nextInLine[before]);
    nextInLine[before] = after;
  }
}
