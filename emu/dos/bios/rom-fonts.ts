import type { GuestMemory } from '../../core/memory.ts';
import { CP437, glyph8x16, glyph8x8 } from '../../fonts/index.ts';
import { far, offsetOf, type FarPointer } from '../far-memory.ts';

export const VIDEO_ROM_SEGMENT = 0xc000;

/** By height. */
export const ROM_FONTS: Readonly<Record<number, FarPointer>> = {
  8: far(VIDEO_ROM_SEGMENT, 0x0100),
  14: far(VIDEO_ROM_SEGMENT, 0x0900),
  16: far(VIDEO_ROM_SEGMENT, 0x1700),
};
export const UPPER_HALF_8X8 = ROM_FONTS[8] + 128 * 8;
/** The list of glyphs that differ in nine-dot text. It is empty. */
export const NINE_DOT_GLYPHS = far(VIDEO_ROM_SEGMENT, 0x2700);

/** Where the first PC had the lower half of its font, and programs still look. */
const CGA_FONT_ADDRESS = 0xffa6e;

let fonts: Record<number, Uint8Array> | undefined;

export function placeFonts(memory: GuestMemory): void {
  fonts ??= buildFonts();
  for (const height of [8, 14, 16]) {
    memory.writeBytes((VIDEO_ROM_SEGMENT << 4) + offsetOf(ROM_FONTS[height]), fonts[height]);
  }
  memory.writeBytes(CGA_FONT_ADDRESS, fonts[8].slice(0, 128 * 8));
}

function buildFonts(): Record<number, Uint8Array> {
  const [short, medium, tall] = [8, 14, 16].map((height) => new Uint8Array(256 * height));
  for (let code = 0; code < 256; code++) {
    const rows = glyph8x16(CP437[code]);
    short.set(glyph8x8(CP437[code]), 8 * code);
    medium.set(rows.subarray(1, 15), 14 * code);
    tall.set(rows, 16 * code);
  }
  return { 8: short, 14: medium, 16: tall };
}
