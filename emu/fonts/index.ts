import { ASCII_8X8 } from './ascii-8x8.ts';
import { graphic } from './graphics.ts';
import { Sheet } from './sheet.ts';

export { CP437 } from './cp437.ts';

const small = new Sheet(8, ASCII_8X8);

/** Eight rows, one byte each, bit 7 leftmost. An unknown character is blank. */
export function glyph8x8(character: string): Uint8Array {
  return small.glyph(character) ?? graphic(character, 8) ?? new Uint8Array(8);
}

/** Sixteen rows, one byte each, bit 7 leftmost. An unknown character is blank. */
export function glyph8x16(character: string): Uint8Array {
  const rows = glyph8x8(character);
  return graphic(character, 16) ?? Uint8Array.from({ length: 16 }, (_, y) => rows[y >> 1]);
}
