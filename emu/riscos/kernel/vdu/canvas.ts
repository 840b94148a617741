import type { Clock } from '../../../core/clock.ts';
import type { Memory } from '../core/memory.ts';
import { Variable } from '../core/variables.ts';
import { pixelAt, type Mode } from './modes.ts';
import { solidByte, type Pattern } from './patterns.ts';

/** GCOL's ways of combining a colour with the screen. */
// prettier-ignore
export const enum Action { Set, Or, And, Eor, Invert, Leave, AndNot, OrNot }

export interface Ink {
  readonly pixel: number;
  readonly action: Action;
  /** In place of the pixel. */
  readonly pattern?: Pattern;
  /** Where the ink is this pixel, the screen is left as it is. */
  readonly transparent?: number;
}

/** Memory other than the screen's that is drawn on: a sprite, or its mask. */
export interface Surface {
  readonly start: number;
  readonly mode: Mode;
}

const CYCLES_PER_SPAN = 24;

/** The area that holds the screen's banks. */
export interface ScreenMemory {
  readonly start: number;
  readonly size: number;
  /** Makes it at least this large, if that can be done. */
  reserve(size: number): boolean;
}

interface Parts {
  readonly clock: Clock;
  readonly memory: Memory;
  readonly screen: ScreenMemory;
  readonly variables: Uint8Array;
}

/** The screen bank or the sprite being drawn on, in pixels from its top left. The caller clips. */
export class Canvas {
  /** The mode was asked for with 128 added, so bank 0 means the second. */
  isShadow = false;
  surface: Surface | undefined;

  constructor(
    private readonly parts: Parts,
    public screenMode: Mode,
  ) {}

  get mode(): Mode {
    return this.surface?.mode ?? this.screenMode;
  }

  get start(): number {
    if (this.surface) return this.surface.start;
    const { screen, variables } = this.parts;
    const offset = ((variables[Variable.DrawBank] || (this.isShadow ? 2 : 1)) - 1) * this.mode.size;
    return screen.start + (offset + this.mode.size <= screen.size ? offset : 0);
  }

  /** A sprite may be smaller than a character. */
  get holdsText(): boolean {
    return Math.min(this.mode.width, this.mode.height) >= 8;
  }

  pixel(x: number, y: number): number {
    const { mode } = this;
    return pixelAt(this.parts.memory.ram.bytes, this.start + y * mode.lineBytes, x, mode);
  }

  /** Paints from `left` to `right`, both included. */
  span(left: number, right: number, y: number, { pixel, action, pattern, transparent }: Ink): void {
    const { clock, memory } = this.parts;
    const { bytes } = memory.ram;
    const { bitsPerPixel, storedBits, lineBytes } = this.mode;
    const solid = solidByte(pixel, bitsPerPixel);
    const [firstBit, endBit] = [left * storedBits, (right + 1) * storedBits];
    const row = this.start + y * lineBytes;
    const [first, last] = [row + (firstBit >> 3), row + ((endBit - 1) >> 3)];
    // A plain colour is only merged into the bytes at the two ends.
    const isPlain = action === Action.Set && !pattern && transparent === undefined && last > first + 1;
    if (isPlain) bytes.fill(solid, first + 1, last);
    for (let address = first; address <= last; address += isPlain ? last - first : 1) {
      const colour = pattern ? pattern(y, address - row) : solid;
      let mask = address === first ? 255 << (firstBit & 7) : 255;
      if (address === last) mask &= 255 >> (-endBit & 7);
      if (transparent !== undefined) mask &= pixelsOtherThan(transparent, colour, bitsPerPixel);
      bytes[address] = (bytes[address] & ~mask) | (combine(bytes[address], colour, action) & mask);
    }
    memory.ram.written(first, last - first + 1);
    clock.spend(CYCLES_PER_SPAN + ((last - first) >> 1));
  }

  /** Paints one character cell, whose edges always fall between bytes. */
  cell(column: number, row: number, glyph: Uint8Array, foreground: number, background: number): void {
    const { clock, memory } = this.parts;
    const { bitsPerPixel, storedBits, lineBytes } = this.mode;
    const { bytes } = memory.ram;
    if (!this.holdsText) return;
    const repeat = storedBits > bitsPerPixel ? 1 + (1 << bitsPerPixel) : 1;
    let line = this.start + 8 * row * lineBytes + column * storedBits;
    for (const bits of glyph) {
      let [address, pending, count] = [line, 0, 0];
      for (let mask = 0x80; mask > 0; mask >>= 1) {
        pending |= ((bits & mask ? foreground : background) * repeat) << count;
        for (count += storedBits; count >= 8; count -= 8, pending >>= 8) bytes[address++] = pending;
      }
      memory.ram.written(line, storedBits);
      line += lineBytes;
    }
    clock.spend(100 + 16 * storedBits);
  }

  /** Copies a row of character cells to another. */
  copyCells(left: number, right: number, fromRow: number, toRow: number): void {
    const { memory } = this.parts;
    const { storedBits, lineBytes } = this.mode;
    const length = (right - left + 1) * storedBits;
    for (let line = 0; line < 8; line++) {
      const start = this.start + line * lineBytes + left * storedBits;
      const [from, to] = [start + 8 * fromRow * lineBytes, start + 8 * toRow * lineBytes];
      memory.ram.bytes.copyWithin(to, from, from + length);
      memory.ram.written(to, length);
    }
    // The real drivers scroll the whole screen by moving its start address, which takes next to no time.
    this.parts.clock.spend(length === lineBytes ? length : 4 * length);
  }

  /** Moves the content of a box, whose sides count bytes and rows, and fills what that uncovers. The far sides lie outside it. */
  shift(box: Record<'left' | 'right' | 'top' | 'bottom', number>, across: number, down: number, pixel: number): void {
    if (!this.holdsText) return;
    const { clock, memory } = this.parts;
    const width = box.right - box.left;
    const addressOf = (y: number): number => this.start + y * this.mode.lineBytes + box.left;
    const rows = Array.from({ length: box.bottom - box.top }, (_, index) => {
      return memory.ram.bytes.slice(addressOf(box.top + index), addressOf(box.top + index) + width);
    });
    for (let index = 0; index < rows.length; index++) {
      const moved = new Uint8Array(width).fill(solidByte(pixel, this.mode.bitsPerPixel));
      moved.set(
        rows[index - down]?.subarray(Math.max(0, -across), width - Math.max(0, across)) ?? [],
        Math.max(0, across),
      );
      memory.ram.writeBytes(addressOf(box.top + index), moved);
    }
    clock.spend(width * rows.length);
  }
}

function combine(screen: number, colour: number, action: Action): number {
  switch (action) {
    case Action.Set:
      return colour;
    case Action.Or:
      return screen | colour;
    case Action.And:
      return screen & colour;
    case Action.Eor:
      return screen ^ colour;
    case Action.Invert:
      return ~screen;
    case Action.Leave:
      return screen;
    case Action.AndNot:
      return screen & ~colour;
    case Action.OrNot:
      return screen | ~colour;
  }
}

/** A mask of those pixels of a byte that differ from one. */
function pixelsOtherThan(pixel: number, byte: number, bitsPerPixel: number): number {
  const one = (1 << bitsPerPixel) - 1;
  let mask = 0;
  for (let bit = 0; bit < 8; bit += bitsPerPixel) if (((byte >> bit) & one) !== pixel) mask |= one << bit;
  return mask;
}
