import { PAGE_BYTES, PAGE_SHIFT } from '../../../core/pages.ts';
import type { Builder } from '../../../jit/builder.ts';
import { add, and, below, isZero, load, ne, or, select, shl, shr, sub, type Value } from '../../../jit/wasm.ts';
import type { Core } from '../core.ts';
import { IN_PAGE, tableOf, Tlb, Use } from '../protection/paging.ts';
import { Word } from '../registers.ts';
import { Mode } from './modes.ts';

const MEGABYTE = 0x100000;
/** A span leaves room for this many bytes. */
const SPANNED = 4;

export interface SegmentOperand {
  /** Where its base is in the buffer. The rest of its cache is at fixed distances from there. */
  readonly base: Value;
  readonly isFlat: boolean;
}

/** Finds bytes in the buffer from a segment and an offset. Whatever might fault, wrap or leave memory bails. */
export class Addresses {
  constructor(
    private readonly builder: Builder,
    private readonly cpu: Core,
    private readonly mode: number,
    private readonly addressSize: number,
  ) {}

  physical(segment: SegmentOperand, offsetValue: Value, offsetSize: number, length: number, isWrite: boolean): Value {
    const { builder, mode } = this;
    const offset = builder.hold(offsetValue);
    if (mode & Mode.Guarded) {
      const linear = segment.isFlat ? offset : this.checkedLinear(segment, offset, length, isWrite);
      return this.fromLinear(
        linear,
        length,
        (mode & Mode.User ? Use.User : Use.Read) | (isWrite ? Use.Write : Use.Read),
      );
    }
    // In real mode only the 286 minds an operand that runs over the end of its segment.
    if (this.cpu.is286 && length > 1) this.checkInRow(offset, length);
    const address = builder.hold(add(load(4, segment.base), offset));
    if (offsetSize === 4) builder.bailIf(below(sub(this.flatLimit, length), address));
    return address;
  }

  /** As the processor reads its own tables, whatever the level. */
  inTable(linear: Value, length: number): Value {
    return this.fromLinear(this.builder.hold(linear), length, Use.Read);
  }

  /** An address, and how many bytes lie in a row from there with nothing more to check. */
  run(segment: SegmentOperand, offsetValue: Value, isWrite: boolean): [address: Value, room: Value] {
    const { builder, mode, addressSize } = this;
    const offset = builder.hold(offsetValue);
    const address = this.physical(segment, offset, addressSize, 1, isWrite);
    const inMemory = mode & Mode.Paged ? sub(PAGE_BYTES, and(address, IN_PAGE)) : sub(this.flatLimit, address);
    const inRange = sub(0x10000, offset);
    if (!(mode & Mode.Guarded)) return [address, addressSize === 2 ? inRange : inMemory];
    const rooms = addressSize === 2 ? [inRange] : [];
    if (!segment.isFlat) rooms.push(sub(spanOf(segment, isWrite), aboveFloor(segment, offset)));
    return [address, rooms.reduce((least, room) => builder.hold(select(below(least, room), least, room)), inMemory)];
  }

  /** Bails unless several parts, each of which would wrap by itself, lie in a row at a held 16-bit offset. */
  checkInRow(offset: Value, length: number): void {
    this.builder.bailIf(below(0x10000 - length, offset));
  }

  private checkedLinear(segment: SegmentOperand, offset: Value, length: number, isWrite: boolean): Value {
    const isBeyond = (distance: number): Value =>
      isZero(below(add(aboveFloor(segment, offset), distance), spanOf(segment, isWrite)));
    this.builder.bailIf(length > SPANNED ? or(isBeyond(0), isBeyond(length - SPANNED)) : isBeyond(0));
    return this.builder.hold(add(load(4, segment.base), offset));
  }

  private fromLinear(linear: Value, length: number, use: Use): Value {
    if (this.mode & Mode.Paged) return this.throughTlb(linear, length, use);
    this.builder.bailIf(below(sub(this.flatLimit, length), linear));
    return linear;
  }

  /** The slot is the first byte's and the tag is the last's, so one comparison also finds an operand across two pages. */
  private throughTlb(linear: Value, length: number, use: Use): Value {
    const { builder } = this;
    const table = this.cpu.protection.paging.tlb.byteOffset + 4 * tableOf(use);
    const slot = builder.hold(shl(and(shr(linear, PAGE_SHIFT), Tlb.Slots - 1), Tlb.SlotShift));
    builder.bailIf(ne(load(4, slot, table), or(add(linear, length - 1), IN_PAGE)));
    return builder.hold(add(linear, load(4, slot, table + 4)));
  }

  private get flatLimit(): Value {
    const { words, memory } = this.cpu;
    if (this.mode & Mode.Guarded) return this.mode & Mode.Wraps ? MEGABYTE : memory.size;
    return load(4, words.byteOffset + 4 * Word.FlatLimit);
  }
}

function cached({ base }: SegmentOperand, word: Word): Value {
  return load(4, base, 4 * (word - Word.Bases));
}

function spanOf(segment: SegmentOperand, isWrite: boolean): Value {
  return cached(segment, isWrite ? Word.WriteSpans : Word.ReadSpans);
}

function aboveFloor(segment: SegmentOperand, offset: Value): Value {
  return sub(offset, cached(segment, Word.Floors));
}
