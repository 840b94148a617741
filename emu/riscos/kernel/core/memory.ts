import type { Clock } from '../../../core/clock.ts';
import type { GuestMemory } from '../../../core/memory.ts';
import { PAGE_SIZE, type MemoryMap } from '../../../cpu/arm2/memory-map.ts';
import { PHYSICAL_RAM } from '../../board/board.ts';
import { Abort } from './errors.ts';

export function bytesOf(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export function textOf(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += String.fromCharCode(byte);
  return text;
}

export function wordsToBytes(words: Iterable<number>): Uint8Array {
  return new Uint8Array(Int32Array.from(words).buffer);
}

/**
 * Logical memory as the operating system reaches it. Addresses and lengths may come straight from the
 * guest's registers: a bad one throws an `Abort`, and a long one is paid for in cycles.
 */
export class Memory {
  readonly ram: GuestMemory;

  constructor(
    readonly map: MemoryMap,
    private readonly clock: Clock,
  ) {
    this.ram = map.memory;
  }

  byte(address: number): number {
    return this.ram.bytes[this.check(address, 1)];
  }

  /** A signed 16-bit value, as control blocks hold coordinates. */
  short(address: number): number {
    return this.ram.view.getInt16(this.check(address, 2), true);
  }

  word(address: number): number {
    return this.ram.view.getInt32(this.check(address, 4), true);
  }

  words(address: number, count: number): number[] {
    const words: number[] = [];
    for (let index = 0; index < count; index++) words.push(this.word(address + 4 * index));
    return words;
  }

  /** A view, not a copy. */
  bytes(address: number, length: number): Uint8Array {
    return this.ram.bytes.subarray(this.check(address, length), address + length);
  }

  /** The bytes before the first that is below `terminators`. */
  terminated(address: number, terminators = 1): Uint8Array {
    let end = address;
    while (this.byte(end) >= terminators) end++;
    return this.bytes(address, end - address);
  }

  /** A name or a command, which any control character ends. */
  line(address: number): string {
    return textOf(this.terminated(address, 32).subarray(0, 1024));
  }

  /** Text that may hold control characters, and that a NUL, a line feed or a carriage return ends. */
  text(address: number): string {
    let text = '';
    for (let byte = this.byte(address); byte !== 0 && byte !== 10 && byte !== 13 && text.length < 1024;) {
      text += String.fromCharCode(byte);
      byte = this.byte(address + text.length);
    }
    return text;
  }

  setByte(address: number, value: number): void {
    this.ram.write8(this.checkWrite(address, 1), value);
  }

  setShort(address: number, value: number): void {
    this.ram.write16(this.checkWrite(address, 2), value);
  }

  setWord(address: number, value: number): void {
    this.ram.write32(this.checkWrite(address, 4), value);
  }

  setWords(address: number, values: ArrayLike<number>): void {
    const { ram } = this;
    if (values.length === 0) return;
    this.checkWrite(address, 4 * values.length);
    for (let index = 0; index < values.length; index++) ram.view.setInt32(address + 4 * index, values[index], true);
    ram.written(address, 4 * values.length);
  }

  setBytes(address: number, bytes: ArrayLike<number>): void {
    if (bytes.length > 0) this.ram.writeBytes(this.checkWrite(address, bytes.length), bytes);
  }

  fill(address: number, length: number, value: number): void {
    if (length > 0) this.ram.fill(this.checkWrite(address, length), length, value);
  }

  /** Writes text and a NUL, and gives the address of the NUL. */
  setText(address: number, text: string): number {
    this.setBytes(address, bytesOf(`${text}\0`));
    return address + text.length;
  }

  /** Charges for going through some bytes that are not in memory, such as a file's. */
  paidFor(bytes: Uint8Array): Uint8Array {
    this.clock.spend(bytes.length >>> 1);
    return bytes;
  }

  private check(address: number, length: number): number {
    if (!this.map.holds(address, length)) throw new Abort(this.firstMissing(address));
    this.clock.spend(1 + (length >>> 1));
    return address;
  }

  /** All that is mapped beyond logical memory is ROM. */
  private checkWrite(address: number, length: number): number {
    if (address >= PHYSICAL_RAM) throw new Abort(address);
    return this.check(address, length);
  }

  private firstMissing(start: number): number {
    let address = start;
    while (this.map.isMapped(address)) address = (address + PAGE_SIZE) & -PAGE_SIZE;
    return address;
  }
}
