/** What the processor keeps of a descriptor beside its base and limit: bits 8 to 23 of its second word. */
export const enum Rights {
  Accessed = 0x01,
  /** Of data. For code the same bit says that it can be read, and for a task that it is busy. */
  Writable = 0x02,
  Busy = Writable,
  /** Of data. For code the same bit says that it conforms to its caller's level. */
  ExpandsDown = 0x04,
  Code = 0x08,
  /** Code or data, rather than a gate or a table. */
  Segment = 0x10,
  LevelShift = 5,
  Present = 0x80,
  /** Not Intel's: the register was loaded from a table, so that it holds a selector rather than a paragraph. */
  FromTable = 0x100,
  /** 32-bit code, or a stack that is reached by ESP. */
  Big = 0x4000,
  Granular = 0x8000,
  /** What a segment is in real mode. */
  OfRealMode = Present | Segment | Writable | Accessed,
}

/** Of descriptors that are not segments. Those of the 386 are the 286's plus `WIDE_TYPE`. */
export const enum Type {
  Task16 = 1,
  LocalTable = 2,
  BusyTask16 = 3,
  CallGate16 = 4,
  TaskGate = 5,
  InterruptGate16 = 6,
  TrapGate16 = 7,
  Task32 = 9,
  BusyTask32 = 11,
  CallGate32 = 12,
  InterruptGate32 = 14,
  TrapGate32 = 15,
}

export const WIDE_TYPE = 8;
export const USER_LEVEL = 3;
/** The bit of a selector that chooses the local table. */
export const LOCAL = 4;

/** Where a segment or a table lies. The base is a signed 32-bit number, as all linear addresses are. */
export interface Extent {
  readonly base: number;
  /** The last offset, unsigned. */
  readonly limit: number;
}

export function isNull(selector: number): boolean {
  return (selector & 0xfffc) === 0;
}

/** The level that a selector asks for. */
export function requestedLevel(selector: number): number {
  return selector & 3;
}

export function levelOf(rights: number): number {
  return (rights >> Rights.LevelShift) & 3;
}

export function isCode(rights: number): boolean {
  return (rights & (Rights.Segment | Rights.Code)) === (Rights.Segment | Rights.Code);
}

export function isConforming(rights: number): boolean {
  return isCode(rights) && (rights & Rights.ExpandsDown) !== 0;
}

export function isReadable(rights: number): boolean {
  return isCode(rights) ? (rights & Rights.Writable) !== 0 : (rights & Rights.Segment) !== 0;
}

export function isWritable(rights: number): boolean {
  return (rights & (Rights.Segment | Rights.Code | Rights.Writable)) === (Rights.Segment | Rights.Writable);
}

function expandsDown(rights: number): boolean {
  return !isCode(rights) && (rights & Rights.ExpandsDown) !== 0;
}

/** A segment that expands down holds the offsets above its limit. */
export function firstOffset(rights: number, limit: number): number {
  return expandsDown(rights) ? limit + 1 : 0;
}

export function lastOffset(rights: number, limit: number): number {
  if (!expandsDown(rights)) return limit;
  return rights & Rights.Big ? 0xffff_ffff : 0xffff;
}

/** Whether `size` bytes at an offset lie within a segment. One of 4 GiB wraps. */
export function reaches(rights: number, limit: number, offset: number, size: number): boolean {
  const [first, last] = [firstOffset(rights, limit), lastOffset(rights, limit)];
  return offset >>> 0 >= first && ((offset >>> 0) + size - 1 <= last || last - first === 0xffff_ffff);
}

/** An entry of a descriptor table. */
export class Descriptor implements Extent {
  readonly rights: number;

  constructor(
    readonly low: number,
    readonly high: number,
    /** Linear. */
    readonly address: number,
  ) {
    this.rights = (high >> 8) & 0xf0ff;
  }

  get base(): number {
    return (this.low >>> 16) | ((this.high & 0xff) << 16) | (this.high & 0xff00_0000);
  }

  get limit(): number {
    const units = (this.low & 0xffff) | (this.high & 0xf_0000);
    return this.rights & Rights.Granular ? units * 0x1000 + 0xfff : units;
  }

  /** For a segment, none of the `Type`s. */
  get type(): Type {
    return this.rights & 0x1f;
  }

  get level(): number {
    return levelOf(this.rights);
  }

  get isPresent(): boolean {
    return (this.rights & Rights.Present) !== 0;
  }

  /** Of a gate: the size of what it pushes. */
  get size(): 2 | 4 {
    return this.rights & WIDE_TYPE ? 4 : 2;
  }

  /** Of a gate: where it leads. */
  get selector(): number {
    return this.low >>> 16;
  }

  get offset(): number {
    return (this.low & 0xffff) | (this.size === 4 ? this.high & 0xffff_0000 : 0);
  }

  /** Of a call gate: how many values it copies to an inner stack. */
  get parameterCount(): number {
    return this.high & 31;
  }
}

/** Whether a descriptor is of code that can run at a level. */
export function runsAt(code: Descriptor, level: number): boolean {
  return isConforming(code.rights) ? code.level <= level : isCode(code.rights) && code.level === level;
}
