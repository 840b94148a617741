import * as v from 'valibot';
import { IN_EACH_BYTE } from '../../core/memory.ts';
import { BITS_32 } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { BIT_IN_EACH_PLANE, NO_PORT, PlaneWord } from '../../cpu/x86/plane-window.ts';
import type { X86 } from '../../cpu/x86/processor.ts';
import { exchange, PLANE_SIZE, type PlanesCopy } from './planes.ts';
import { Graphics, Sequencer, type VgaRegisters } from './registers.ts';

const VIDEO_START = 0xa0000;
const VIDEO_END = 0xc0000;
const TEXT_START = 0xb8000;
/** The start and length of the processor's window, by the memory map field. */
const WINDOWS = [
  [VIDEO_START, 0x20000],
  [VIDEO_START, 0x10000],
  [0xb0000, 0x8000],
  [TEXT_START, 0x8000],
];

/** The layouts in which the window acts just like RAM. */
type Shortcut = 'none' | 'chained' | 'text';

export function windowOf({ graphics }: VgaRegisters): readonly number[] {
  return WINDOWS[(graphics[Graphics.Misc] >> 2) & 3];
}

/** FFh in the byte of each plane whose bit is set. */
export function spread(planes: number): number {
  return Math.imul(Math.imul(planes & 15, BIT_IN_EACH_PLANE) & IN_EACH_BYTE, 0xff);
}

/**
 * The four planes, and the graphics controller's way to them.
 *
 * In mode 13h and the text modes, as long as the controller is left to pass bytes through unchanged, the window is
 * ordinary guest RAM, at full speed. What it covers in `planes` is then stale, until the shortcut ends.
 */
export class VideoMemory implements Stateful {
  /** A word for each address, with plane 0 in the low byte. */
  private readonly planes: Int32Array;
  latches = 0;
  private shortcut: Shortcut = 'none';
  /** Worked out from the registers as they change, since Mode X games write every pixel through here. */
  private windowStart = 0;
  private windowLength = 0;
  /** Each byte goes unchanged to the same address of the planes in the mask. */
  private isPlainWrite = false;

  constructor(
    private readonly cpu: X86,
    private readonly registers: VgaRegisters,
    /** While it has a mode, the window is not the VGA's. */
    private readonly superVga: { readonly mode: unknown } | undefined,
  ) {
    this.planes = cpu.planeWindow.planes;
    this.changedSinceCopy = true;
    this.mapWindow();
  }

  /** The planes as they would be with no shortcut. */
  get contents(): Uint8Array {
    const planes = this.planes.slice();
    exchange(planes, this.ram, true);
    return new Uint8Array(planes.buffer);
  }

  /** The planes themselves, for the BIOS to change. */
  open(): Int32Array {
    this.setShortcut('none');
    this.changedSinceCopy = true;
    return this.planes;
  }

  /** Call after a register has changed. Taking a shortcut costs a copy, so that waits for `settle`. */
  registersChanged(): void {
    if (this.shortcut !== 'none' && this.shortcut !== this.possibleShortcut) this.setShortcut('none');
    this.mapWindow();
  }

  /** Sets the map mask, unless that might change more than which planes take a write. */
  tryMapMask(value: number): boolean {
    if (this.shortcut !== 'none' || this.superVga?.mode) return false;
    this.registers.sequencer[Sequencer.MapMask] = value;
    this.cpu.planeWindow.words[PlaneWord.Mask] = spread(value);
    return true;
  }

  /** Tells compiled code which port now leads to the map mask, if any. */
  offerMapMask(port = NO_PORT): void {
    this.cpu.planeWindow.words[PlaneWord.MaskPort] = port;
  }

  settle(): void {
    this.setShortcut(this.possibleShortcut);
    this.mapWindow();
  }

  /** Brings the same copy of the planes up to date each time. */
  copyTo(copy: PlanesCopy): void {
    copy.take(this.changedSinceCopy ? this.planes : undefined, this.ram);
    this.changedSinceCopy = false;
  }

  /** The four planes at an address, in a graphics mode. */
  wordAt(address: number): number {
    const inRam = this.shortcut === 'chained' && !(address & 3);
    return inRam ? this.cpu.memory.view.getInt32(VIDEO_START + address, true) : this.planes[address];
  }

  /** The character code at an address of the planes. */
  characterAt(address: number): number {
    const inRam = this.shortcut === 'text' && address < 0x8000 && !(address & 1);
    return inRam ? this.cpu.memory.bytes[TEXT_START + address] : this.planes[address] & 0xff;
  }

  /** Unless `peeking`, a read loads the latches. */
  read(address: number, peeking: boolean): number {
    const { graphics, sequencer } = this.registers;
    const offset = this.offsetOf(address);
    if (offset < 0) return 0xff;
    const planeBits = sequencer[Sequencer.MemoryMode] & 8 ? 3 : (graphics[Graphics.Mode] >> 4) & 1;
    const word = this.planes[offset & ~planeBits];
    if (!peeking) this.latches = word;
    if (graphics[Graphics.Mode] & 8) {
      const unlike = (word ^ spread(graphics[Graphics.ColourCompare])) & spread(graphics[Graphics.ColourCare]);
      return ~(unlike | (unlike >> 8) | (unlike >> 16) | (unlike >> 24)) & 0xff;
    }
    return (word >> (8 * ((offset & planeBits) | (graphics[Graphics.ReadMap] & 3 & ~planeBits)))) & 0xff;
  }

  write(address: number, value: number): void {
    const offset = this.offsetOf(address);
    if (offset < 0) return;
    const { planes } = this;
    const planeMask = this.cpu.planeWindow.words[PlaneWord.Mask];
    if (this.isPlainWrite)
      planes[offset] = (planes[offset] & ~planeMask) | (Math.imul(value, IN_EACH_BYTE) & planeMask);
    else this.writeInFull(offset, value);
    this.changedSinceCopy = true;
  }

  syncState(state: StateFields): void {
    state.array('planes', this.planes);
    this.latches = state.number('latches', this.latches, BITS_32);
    this.shortcut = state.string('shortcut', this.shortcut, v.picklist(['none', 'chained', 'text']));
    if (!state.restoring) return;
    this.changedSinceCopy = true;
    this.mapWindow();
  }

  /** Compiled code sets it too. */
  private get changedSinceCopy(): boolean {
    return this.cpu.planeWindow.words[PlaneWord.Changed] !== 0;
  }

  private set changedSinceCopy(hasChanged: boolean) {
    this.cpu.planeWindow.words[PlaneWord.Changed] = hasChanged ? 1 : 0;
  }

  private writeInFull(offset: number, value: number): void {
    const { sequencer } = this.registers;
    let planes = sequencer[Sequencer.MapMask];
    if (sequencer[Sequencer.MemoryMode] & 8) {
      planes &= 1 << (offset & 3);
      offset &= ~3;
    } else if (!(sequencer[Sequencer.MemoryMode] & 4)) {
      planes &= 5 << (offset & 1);
      offset &= ~1;
    }
    const mask = spread(planes);
    this.planes[offset] = (this.planes[offset] & ~mask) | (this.combine(value) & mask);
  }

  private offsetOf(address: number): number {
    const offset = address - this.windowStart;
    return offset >= 0 && offset < this.windowLength ? offset & (PLANE_SIZE - 1) : -1;
  }

  /** What the write mode makes of a byte and the latches, for all four planes. */
  private combine(value: number): number {
    const { latches } = this;
    const { graphics } = this.registers;
    const mode = graphics[Graphics.Mode] & 3;
    if (mode === 1) return latches;
    if (!this.altersWrites) return Math.imul(value & 0xff, IN_EACH_BYTE);
    const rotated = ((value * 0x101) >> (graphics[Graphics.Rotate] & 7)) & 0xff;
    const forced = spread(mode === 0 ? graphics[Graphics.EnableSetReset] : 15);
    let data =
      (Math.imul(rotated, IN_EACH_BYTE) & ~forced) |
      (spread(mode === 2 ? value : graphics[Graphics.SetReset]) & forced);
    const operation = (graphics[Graphics.Rotate] >> 3) & 3;
    if (operation === 1) data &= latches;
    else if (operation === 2) data |= latches;
    else if (operation === 3) data ^= latches;
    const mask = Math.imul(graphics[Graphics.BitMask] & (mode === 3 ? rotated : 0xff), IN_EACH_BYTE);
    return (data & mask) | (latches & ~mask);
  }

  private get altersWrites(): boolean {
    const { graphics } = this.registers;
    const changes = (graphics[Graphics.Mode] & 3) | graphics[Graphics.Rotate] | graphics[Graphics.EnableSetReset];
    return changes !== 0 || graphics[Graphics.BitMask] !== 0xff;
  }

  private get possibleShortcut(): Shortcut {
    const { graphics, sequencer } = this.registers;
    const comparesReads = graphics[Graphics.Mode] & 8;
    if (this.altersWrites || comparesReads || this.superVga?.mode) return 'none';
    const window = (graphics[Graphics.Misc] >> 2) & 3;
    const planes = sequencer[Sequencer.MapMask] & 15;
    const layout = sequencer[Sequencer.MemoryMode] & 0x0c;
    if (layout & 8) return window === 1 && planes === 15 ? 'chained' : 'none';
    const readsOddEven = graphics[Graphics.Mode] & 0x10 && !(graphics[Graphics.ReadMap] & 2);
    return layout === 0 && readsOddEven && window === 3 && planes === 3 ? 'text' : 'none';
  }

  private setShortcut(shortcut: Shortcut): void {
    if (shortcut === this.shortcut) return;
    exchange(this.planes, this.ram, true);
    this.changedSinceCopy = true;
    this.shortcut = shortcut;
    const { ram } = this;
    exchange(this.planes, ram, false);
    this.cpu.memory.written(ram.byteOffset, ram.length);
    this.mapWindow();
  }

  /** While the window is the 64 KiB at A0000h, the 64 KiB above it are RAM, which some programs use as a buffer. */
  private mapWindow(): void {
    this.decodeRegisters();
    if (this.superVga?.mode) return;
    const windowEnd = (this.registers.graphics[Graphics.Misc] & 0x0c) === 4 ? VIDEO_START + PLANE_SIZE : VIDEO_END;
    const end = this.shortcut === 'none' ? windowEnd : this.shortcut === 'text' ? TEXT_START : VIDEO_START;
    this.cpu.mapDevice(VIDEO_START, end - VIDEO_START);
  }

  private decodeRegisters(): void {
    const { sequencer } = this.registers;
    const window = windowOf(this.registers);
    this.windowStart = window[0];
    this.windowLength = window[1];
    this.isPlainWrite = (sequencer[Sequencer.MemoryMode] & 0x0c) === 4 && !this.altersWrites;
    const isDirect = this.isPlainWrite && this.shortcut === 'none' && !this.superVga?.mode;
    this.cpu.planeWindow.open(this.windowStart, isDirect ? this.windowLength : 0, spread(sequencer[Sequencer.MapMask]));
  }

  /** The guest RAM that the shortcut uses. */
  private get ram(): Uint8Array {
    const { bytes } = this.cpu.memory;
    if (this.shortcut === 'chained') return bytes.subarray(VIDEO_START, VIDEO_START + PLANE_SIZE);
    return bytes.subarray(TEXT_START, this.shortcut === 'text' ? VIDEO_END : TEXT_START);
  }
}
