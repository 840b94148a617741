import type { X86 } from '../cpu/x86/processor.ts';

/** A segment and an offset in one number, as in a location. Stored in memory, it is an x86 far pointer. */
export type FarPointer = number;

export function far(segment: number, offset: number): FarPointer {
  return (segment & 0xffff) * 0x10000 + (offset & 0xffff);
}

export function segmentOf(pointer: FarPointer): number {
  return pointer >>> 16;
}

export function offsetOf(pointer: FarPointer): number {
  return pointer & 0xffff;
}

/** Numbers as memory holds them, for laying out a structure. */
export function wordBytes(...words: number[]): number[] {
  return words.flatMap((word) => [word & 0xff, (word >> 8) & 0xff]);
}

export function dwordBytes(value: number): number[] {
  return wordBytes(value, value >>> 16);
}

/**
 * Memory as a service sees it, by segment and offset. Offsets wrap within the segment, and every access
 * goes the way that the guest's own would: ROM stays unchanged, and video memory acts as such.
 */
export class FarMemory {
  constructor(private readonly cpu: X86) {}

  byte(segment: number, offset: number): number {
    return this.cpu.loadByte(linear(segment, offset));
  }

  word(segment: number, offset: number): number {
    const { cpu } = this;
    return cpu.loadByte(linear(segment, offset)) | (cpu.loadByte(linear(segment, offset + 1)) << 8);
  }

  /** Unsigned, so it also reads a `FarPointer`. */
  dword(segment: number, offset: number): number {
    return far(this.word(segment, offset + 2), this.word(segment, offset));
  }

  bytes(segment: number, offset: number, length: number): Uint8Array {
    if (!wraps(offset, length)) return this.linearBytes(linear(segment, offset), length);
    const bytes = new Uint8Array(length);
    for (let index = 0; index < length; index++) bytes[index] = this.byte(segment, offset + index);
    return bytes;
  }

  setByte(segment: number, offset: number, value: number): void {
    this.cpu.storeByte(linear(segment, offset), value & 0xff);
  }

  setWord(segment: number, offset: number, value: number): void {
    this.setByte(segment, offset, value);
    this.setByte(segment, offset + 1, value >> 8);
  }

  setDword(segment: number, offset: number, value: number): void {
    this.setWord(segment, offset, value);
    this.setWord(segment, offset + 2, value >>> 16);
  }

  setBytes(segment: number, offset: number, bytes: ArrayLike<number>): void {
    if (!wraps(offset, bytes.length)) return this.setLinearBytes(linear(segment, offset), bytes);
    for (let index = 0; index < bytes.length; index++) this.setByte(segment, offset + index, bytes[index]);
  }

  /** For a transfer that goes on past the end of its segment. */
  linearBytes(address: number, length: number): Uint8Array {
    const { cpu } = this;
    if (!cpu.protection.isPaging && cpu.isPlainToRead(address, length))
      return cpu.memory.bytes.slice(address, address + length);
    return Uint8Array.from({ length }, (_, index) => cpu.loadByte(address + index));
  }

  setLinearBytes(address: number, bytes: ArrayLike<number>): void {
    const { cpu } = this;
    if (!cpu.protection.isPaging && cpu.isPlainRam(address, bytes.length))
      return cpu.memory.writeChanges(address, bytes);
    for (let index = 0; index < bytes.length; index++) cpu.storeByte(address + index, bytes[index] & 0xff);
  }

  /** Copies within a segment. */
  copy(segment: number, to: number, from: number, length: number): void {
    this.setBytes(segment, to, this.bytes(segment, from, length));
  }

  /** The handler that the vector table names for an interrupt. */
  vector(vector: number): FarPointer {
    return this.dword(0, 4 * vector);
  }

  setVector(vector: number, handler: FarPointer): void {
    this.setDword(0, 4 * vector, handler);
  }
}

function wraps(offset: number, length: number): boolean {
  return (offset & 0xffff) + length > 0x10000;
}

export function linear(segment: number, offset: number): number {
  return ((segment & 0xffff) << 4) + (offset & 0xffff);
}
