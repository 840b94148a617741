import { whole } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';

/** By the top six bits of the word that is written. The first sixteen are the palette. */
export const enum VidcRegister {
  Border = 0x10,
  StereoImage7 = 0x18,
  HorizontalCycle = 0x20,
  HorizontalSync,
  HorizontalBorderStart,
  HorizontalDisplayStart,
  HorizontalDisplayEnd,
  HorizontalBorderEnd,
  HorizontalCursorStart,
  VerticalCycle = 0x28,
  VerticalSync,
  VerticalBorderStart,
  VerticalDisplayStart,
  VerticalDisplayEnd,
  VerticalBorderEnd,
  VerticalCursorStart,
  VerticalCursorEnd,
  SoundFrequency,
  Control = 0x38,
}

/** Sixteen colours, the border, and three colours for the cursor. */
export const COLOUR_REGISTERS = 20;
/** Where a timing register's ten bits lie in its word. */
export const TIMING_SHIFT = 14;
/** How many pixels after its register says that the display starts, by the logarithm of the bits in a pixel. */
export const DISPLAY_DELAYS = [19, 11, 7, 5];
const CURSOR_DELAY = 6;
/** The crystals that the A5000's latch chooses between, in hertz. */
export const CRYSTALS = [24_000_000, 25_175_000, 36_000_000, 24_000_000];
/** Of the crystal's frequency, by the low bits of the control register. */
export const PIXEL_RATES = [1 / 3, 1 / 2, 2 / 3, 1];

/** The shape and the pace of a scan. Positions are in pixels and lines from the start of each sync pulse. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly bitsPerPixel: number;
  readonly left: number;
  readonly top: number;
  readonly totalLines: number;
  readonly linesPerSecond: number;
}

/** A monitor locks to nothing outside these, and the host must not be asked for a million scans a second. */
const [SHORTEST_LINE, FEWEST_LINES] = [128, 64];

/** In a 256-colour mode the low four bits of a pixel choose a register, and the others give each gun's top bits. */
export function expand256(register: number, pixel: number): number {
  return (register & 0x737) | ((pixel & 0x10) >> 1) | ((pixel & 0x60) << 1) | ((pixel & 0x80) << 4);
}

/** The word that sets a register. */
export function vidcWord(register: VidcRegister | number, value: number): number {
  return (register << 26) | value;
}

/** VIDC's registers, which can only be written, and what they mean. */
export class Vidc implements Stateful {
  readonly registers = new Int32Array(64);
  /** Which of `CRYSTALS` drives it. */
  crystal = 0;

  get raster(): Raster {
    const control = this.registers[VidcRegister.Control];
    const depth = (control >> 2) & 3;
    const totalPixels = Math.max(SHORTEST_LINE, 2 * this.timing(VidcRegister.HorizontalCycle) + 2);
    const totalLines = Math.max(FEWEST_LINES, this.timing(VidcRegister.VerticalCycle) + 1);
    const [start, end] = [VidcRegister.HorizontalDisplayStart, VidcRegister.HorizontalDisplayEnd];
    const top = this.timing(VidcRegister.VerticalDisplayStart) + 1;
    const bottom = Math.min(totalLines, this.timing(VidcRegister.VerticalDisplayEnd) + 1);
    return {
      width: Math.max(0, 2 * (this.timing(end) - this.timing(start))),
      height: Math.max(0, bottom - top),
      bitsPerPixel: 1 << depth,
      left: 2 * this.timing(start) + DISPLAY_DELAYS[depth],
      top,
      totalLines,
      linesPerSecond: Math.round(CRYSTALS[this.crystal] * PIXEL_RATES[control & 3]) / totalPixels,
    };
  }

  /** In pixels from the start of the sync pulse. This register has one bit more than the others. */
  get cursorLeft(): number {
    return ((this.registers[VidcRegister.HorizontalCursorStart] >> (TIMING_SHIFT - 1)) & 0x7ff) + CURSOR_DELAY;
  }

  /** The time that each byte of sound lasts. The register counts microseconds, given a 24 MHz crystal. */
  get secondsPerSample(): number {
    const ticks = Math.max(3, (this.registers[VidcRegister.SoundFrequency] & 0xff) + 2);
    return (24 * ticks) / CRYSTALS[this.crystal];
  }

  /** From 1, which is the left, to 7. Bytes take the eight images in turn. */
  stereoImage(channel: number): number {
    return this.registers[VidcRegister.StereoImage7 + ((channel + 1) & 7)] & 7 || 4;
  }

  get cursorTop(): number {
    return this.timing(VidcRegister.VerticalCursorStart) + 1;
  }

  /** The line after its last. */
  get cursorEnd(): number {
    return this.timing(VidcRegister.VerticalCursorEnd) + 1;
  }

  write(word: number): void {
    this.registers[word >>> 26] = word & 0xffffff;
  }

  syncState(state: StateFields): void {
    state.array('registers', this.registers);
    this.crystal = state.number('crystal', this.crystal, whole(0, CRYSTALS.length - 1));
  }

  private timing(register: VidcRegister): number {
    return (this.registers[register] >> TIMING_SHIFT) & 0x3ff;
  }
}
