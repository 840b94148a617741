import { createFrame, packColour, type Frame } from '../../core/frame.ts';
import type { Display } from '../../core/machine.ts';
import type { Archimedes } from '../archimedes.ts';
import { Variable } from '../kernel/variables.ts';
import { unicodeOf } from '../vdu/font.ts';
import { modeOf, pixelAt, type Mode } from '../vdu/modes.ts';
import { BORDER, expand256, PALETTE_SIZE } from './palette.ts';
import type { PointerImage } from './pointer.ts';

const CURSOR_BLINK_FRAMES = 16;

function hostColour(bgr: number): number {
  return packColour(17 * (bgr & 15), 17 * ((bgr >> 4) & 15), 17 * ((bgr >> 8) & 15));
}

/** Turns the last scan into a picture, and screen memory into text. */
export class Screen implements Display {
  readonly aspect = 4 / 3;

  constructor(private readonly os: Archimedes) {}

  render(blinking: boolean): Frame {
    const { completed: scan, vsyncs } = this.os.video;
    const mode = modeOf(scan.mode);
    const { width, height, bitsPerPixel } = mode;
    const { frame, colours } = createFrame(width, height);
    const phase = blinking && this.isSecondFlash() ? PALETTE_SIZE : 0;
    const cursor = blinking && vsyncs & CURSOR_BLINK_FRAMES ? null : scan.cursor;
    const table = new Uint32Array(1 << bitsPerPixel);
    let palette = scan.palettes[0].colours;
    for (let y = 0, change = 0; y < height; y++) {
      if (scan.palettes[change]?.line === y) {
        palette = scan.palettes[change++].colours;
        for (let pixel = 0; pixel < table.length; pixel++) {
          const register = palette[phase + (pixel & 15)];
          table[pixel] = hostColour(bitsPerPixel === 8 ? expand256(register, pixel) : register);
        }
      }
      const row = y * mode.lineBytes;
      for (let x = 0; x < width; x++) colours[y * width + x] = table[pixelAt(scan.pixels, row, x, mode)];
      if (!cursor || y !== 8 * cursor.row + 7) continue;
      for (let x = 8 * cursor.column; x < 8 * cursor.column + 8; x++) {
        colours[y * width + x] =
          table[pixelAt(scan.pixels, row, x, mode) ^ Math.min(table.length - 1, bitsPerPixel === 4 ? 7 : 255)];
      }
    }
    if (scan.pointer) drawPointer(colours, mode, scan.pointer, palette.subarray(phase + BORDER));
    return frame;
  }

  /** The screen holds only pixels, so each cell is matched against the font, as OS_Byte 135 matches one. */
  text(): string[] | undefined {
    const { vdu, memory, video } = this.os;
    const read = vdu.font.reader(vdu.mode, memory.screenStart + video.displayOffset, memory.ram.bytes);
    const rows = Array.from({ length: vdu.mode.height >> 3 }, (_, row) =>
      Array.from({ length: vdu.mode.width >> 3 }, (_, column) => unicodeOf(read(column, row) || 32))
        .join('')
        .trimEnd(),
    );
    return rows.some(Boolean) || this.cursor() ? rows : undefined;
  }

  cursor(): { column: number; row: number } | undefined {
    const { column, row, cursorOn, cursorsRemoved, atGraphicsCursor } = this.os.vdu.text.state;
    return cursorOn && !cursorsRemoved && !atGraphicsCursor ? { column, row } : undefined;
  }

  /** A duration of zero holds its phase for ever. */
  private isSecondFlash(): boolean {
    const first = this.os.variables[Variable.FirstFlashFrames];
    const second = this.os.variables[Variable.SecondFlashFrames];
    return first > 0 && (second === 0 || this.os.video.vsyncs % (first + second) >= first);
  }
}

/** The pointer has VIDC's pixels, which in a doubled mode are half as wide as the mode's own. */
function drawPointer(colours: Uint32Array, mode: Mode, pointer: PointerImage, palette: Uint16Array): void {
  const { width, height, activeX, activeY, pixels } = pointer.shape;
  if (Math.max(width, height) > 32) throw new RangeError('VIDC has no pointer so large');
  const doubling = mode.storedBits / mode.bitsPerPixel;
  const left = (pointer.x >> mode.xShift) - Math.floor(activeX / doubling);
  const top = mode.height - 1 - (pointer.y >> mode.yShift) - activeY;
  for (let row = Math.max(0, -top); row < height && top + row < mode.height; row++) {
    for (let column = 0; column < width; column += doubling) {
      const x = left + column / doubling;
      const colour = pixels[row * width + column];
      if (colour && x >= 0 && x < mode.width) colours[(top + row) * mode.width + x] = hostColour(palette[colour]);
    }
  }
}
