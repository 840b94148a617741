import { ASCII_8X16 } from './ascii-8x16.ts';
import { ASCII_8X8 } from './ascii-8x8.ts';
import { EXTRAS_8X16, PARTS_8X16 } from './extras-8x16.ts';
import { EXTRAS_8X8, PARTS_8X8 } from './extras-8x8.ts';
import { Font } from './font.ts';

export { CP437 } from './cp437.ts';

const short = new Font(8, ASCII_8X8 + EXTRAS_8X8, PARTS_8X8);
const tall = new Font(16, ASCII_8X16 + EXTRAS_8X16, PARTS_8X16);

/**
 * A character of code page 437, Latin-1 or RISC OS 3's additions: a new array of eight rows, one byte each,
 * bit 7 leftmost. An unknown character is blank.
 */
export function glyph8x8(character: string): Uint8Array {
  return short.glyph(character);
}

/**
 * A character of code page 437: a new array of sixteen rows, one byte each, bit 7 leftmost. An unknown
 * character is blank.
 */
export function glyph8x16(character: string): Uint8Array {
  return tall.glyph(character);
}
