import type { Clock } from '../core/clock.ts';
import { InputError } from '../core/errors.ts';
import { hex } from '../core/hex.ts';
import type { AddressSpace } from '../core/machine.ts';
import type { GuestMemory } from '../core/memory.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import { MemoryMap, PAGE_SIZE } from '../cpu/arm2/memory-map.ts';
import { Abort } from './errors.ts';

/** The logical memory map of a 4 MiB Archimedes. */
export const APPLICATION_START = 0x8000;
export const APPLICATION_END = 0x300000;
export const RMA_START = 0x1800000;
export const RMA_SIZE = 0x70000;
export const SYSTEM_HEAP = 0x1c00000;
export const SVC_STACK = SYSTEM_HEAP + 0x2000;
export const SYSTEM_SPACE = 0x1f00000;
export const IRQ_STACK = SYSTEM_SPACE + 0x2000;
export const SCREEN_END = 0x2000000;
export const LARGEST_SCREEN = 480 * 1024;
const FIRST_SCREEN_SIZE = 160 * 1024;

/** The start and length of each area that is always mapped. */
const FIXED_AREAS = [
  [0, APPLICATION_END],
  [RMA_START, RMA_SIZE],
  [SYSTEM_HEAP, PAGE_SIZE],
  [SYSTEM_SPACE, PAGE_SIZE],
];

export function bytesOf(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export function textOf(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += String.fromCharCode(byte);
  return text;
}

/**
 * Logical memory as the operating system reaches it. Addresses and lengths may come straight from the
 * guest's registers: a bad one throws an `Abort`, and a long one is paid for in cycles.
 */
export class Memory implements AddressSpace, Stateful {
  readonly size = 1 << 26;
  readonly cellBits = 8;
  readonly map = new MemoryMap(SCREEN_END);
  readonly ram: GuestMemory = this.map.memory;
  /** Screen memory ends at a fixed address, and grows downwards. */
  screenSize = FIRST_SCREEN_SIZE;

  constructor(private readonly clock: Clock) {
    for (const [start, length] of FIXED_AREAS) this.map.map(start, length);
    this.mapScreen();
  }

  get screenStart(): number {
    return SCREEN_END - this.screenSize;
  }

  /** The picture stays at the start of the area, as it does when MEMC's pages are moved. */
  resizeScreen(size: number): void {
    const picture = this.bytes(this.screenStart, Math.min(size, this.screenSize)).slice();
    this.ram.fill(this.screenStart, this.screenSize, 0);
    this.screenSize = size;
    this.mapScreen();
    this.ram.writeBytes(this.screenStart, picture);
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

  setByte(address: number, value: number): void {
    this.ram.write8(this.check(address, 1), value);
  }

  setShort(address: number, value: number): void {
    this.ram.write16(this.check(address, 2), value);
  }

  setWord(address: number, value: number): void {
    this.ram.write32(this.check(address, 4), value);
  }

  setWords(address: number, values: Iterable<number>): void {
    this.setBytes(address, new Uint8Array(Int32Array.from(values).buffer));
  }

  setBytes(address: number, bytes: ArrayLike<number>): void {
    if (bytes.length > 0) this.ram.writeBytes(this.check(address, bytes.length), bytes);
  }

  /** Writes text and a NUL, and gives the address of the NUL. */
  setText(address: number, text: string): number {
    this.setBytes(address, bytesOf(`${text}\0`));
    return address + text.length;
  }

  peek(address: number): number {
    return this.map.isMapped(address) ? this.ram.bytes[address] : 0;
  }

  poke(address: number, value: number): void {
    if (this.map.isMapped(address)) this.ram.write8(address, value);
  }

  observeWrites(observer: ((address: number, length: number) => void) | undefined): void {
    this.ram.observeWrites(observer, [...FIXED_AREAS, [SCREEN_END - LARGEST_SCREEN, LARGEST_SCREEN]]);
  }

  /** Most pages hold nothing, and are left out. */
  syncState(state: StateFields): void {
    this.screenSize = state.number('screenSize', this.screenSize);
    const used: Record<string, Uint8Array> = {};
    for (let address = 0; address < SCREEN_END; address += PAGE_SIZE) {
      if (!this.map.isMapped(address) || this.isBlank(address)) continue;
      if (state.restoring) this.ram.fill(address, PAGE_SIZE, 0);
      else used[hex(address)] = this.ram.bytes.slice(address, address + PAGE_SIZE);
    }
    const pages = state.frozen('pages', used);
    if (!state.restoring) return;
    if (!(this.screenSize > 0 && this.screenSize <= LARGEST_SCREEN)) throw damaged();
    this.mapScreen();
    for (const [name, page] of Object.entries(pages)) {
      const address = parseInt(name, 16);
      if (address % PAGE_SIZE !== 0 || !this.map.isMapped(address) || page.length !== PAGE_SIZE) throw damaged();
      this.ram.writeBytes(address, page);
    }
  }

  private check(address: number, length: number): number {
    if (!this.map.holds(address, length)) throw new Abort(address);
    this.clock.spend(1 + (length >>> 1));
    return address;
  }

  private mapScreen(): void {
    this.map.unmap(SCREEN_END - LARGEST_SCREEN, LARGEST_SCREEN);
    this.map.map(this.screenStart, this.screenSize);
  }

  private isBlank(page: number): boolean {
    const words = new Int32Array(this.ram.buffer, page, PAGE_SIZE >> 2);
    for (let index = 0; index < words.length; index++) if (words[index] !== 0) return false;
    return true;
  }
}

function damaged(): InputError {
  return new InputError('the state is damaged: it holds memory that the machine does not have');
}
