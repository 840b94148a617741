import { describe, expect, test } from 'vitest';
import { ASCII_8X16 } from '../../../emu/fonts/ascii-8x16.ts';
import { ASCII_8X8 } from '../../../emu/fonts/ascii-8x8.ts';
import { EXTRAS_8X16, PARTS_8X16 } from '../../../emu/fonts/extras-8x16.ts';
import { EXTRAS_8X8, PARTS_8X8 } from '../../../emu/fonts/extras-8x8.ts';
import { CP437, glyph8x16, glyph8x8 } from '../../../emu/fonts/index.ts';

const LATIN_1 = String.fromCharCode(...Array.from({ length: 96 }, (_, i) => 0xa0 + i));
const RISC_OS_EXTRAS = 'ŴŵŶŷ…™‰•‘’‹›“”„–—−Œœ†‡ﬁﬂ';
const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const BOXES = CP437.slice(0xb3, 0xdb);

/** Which box characters have a single and a double line leaving by each edge. */
const LINES = {
  up: ['│┤╡╛└┴├┼╞╧╘╪┘', '╢╣║╝╜╟╚╩╠╬╨╙╫'],
  down: ['│┤╡╕┐┬├┼╞╤╒╪┌', '╢╖╣║╗╟╔╦╠╬╥╓╫'],
  left: ['┤╢╖╜┐┴┬─┼╨╥╫┘', '╡╕╣╗╝╛╩╦═╬╧╤╪'],
  right: ['└┴┬├─┼╟╨╥╙╓╫┌', '╞╚╔╩╦╠═╬╧╤╘╒╪'],
};

const inkedRows = (rows) => [rows.findIndex(Boolean), rows.findLastIndex(Boolean)];
const picture = (rows) =>
  [...rows].map((row) => row.toString(2).padStart(8, '0').replaceAll('0', '.').replaceAll('1', '#'));

test('CP437 has one character for each code', () => {
  expect(CP437).toHaveLength(256);
  for (let code = 0x20; code < 0x7f; code++) expect(CP437.charCodeAt(code)).toBe(code);
  expect([0, 1, 0x1f, 0x7f, 0x80, 0xb0, 0xdb, 0xe1, 0xff].map((code) => CP437[code]).join('')).toBe(' ☺▼⌂Ç░█ß\u00a0');
});

test('every strip gives each of its glyphs a whole row on each line', () => {
  for (const sheet of [ASCII_8X8, EXTRAS_8X8, PARTS_8X8, ASCII_8X16, EXTRAS_8X16, PARTS_8X16]) {
    for (const strip of sheet.trim().split('\n\n')) {
      const [names, ...lines] = strip.split('\n');
      const shape = new RegExp(`^ ?\\d+( [.#]{7,8}){${names.trim().split(/ +/).length}}$`);
      for (const line of lines) expect(line).toMatch(shape);
    }
  }
});

describe.each([
  { height: 8, glyph: glyph8x8, repertoire: CP437 + LATIN_1 + RISC_OS_EXTRAS, capitals: [0, 6], descender: 7 },
  { height: 16, glyph: glyph8x16, repertoire: CP437, capitals: [2, 11], descender: 14 },
])('the font of $height rows', ({ height, glyph, repertoire, capitals, descender }) => {
  const characters = [...new Set(repertoire)];

  test('only the spaces are blank', () => {
    for (const character of characters) expect(glyph(character)).toHaveLength(height);
    expect(characters.filter((character) => !glyph(character).some(Boolean))).toEqual([' ', '\u00a0']);
  });

  test('no two visible characters look alike', () => {
    const seen = new Map();
    for (const character of characters.filter((each) => each.trim())) {
      const pixels = glyph(character).join();
      expect(seen.get(pixels), character).toBeUndefined();
      seen.set(pixels, character);
    }
  });

  test('an unknown character is blank', () => {
    for (const unknown of ['', '\0', '\n', '語', '😀', 'ő', 'ǖ', 'AB', '\u0301']) {
      expect(glyph(unknown)).toEqual(new Uint8Array(height));
    }
  });

  test('a caller may change the rows it is given', () => {
    const before = [...glyph('é')];
    for (const character of 'eé') glyph(character).fill(0xff);
    expect([...glyph('é')]).toEqual(before);
  });

  test('letters and digits keep to the metrics', () => {
    for (const each of CAPITALS.replace('Q', '') + '0123456789') expect(inkedRows(glyph(each)), each).toEqual(capitals);
    for (const each of 'abcdefhiklmnorstuvwxzÄÅÉÑÖÜ') expect(inkedRows(glyph(each))[1], each).toBe(capitals[1]);
    for (const each of 'gjpqy') expect(inkedRows(glyph(each))[1], each).toBe(descender);
    const letters = characters.filter((each) => /[\p{L}\d]/u.test(each));
    expect(letters.filter((each) => glyph(each).some((row) => row & 1))).toEqual([]);
  });

  test('box lines meet at the edges', () => {
    const edges = {
      up: (rows) => rows[0],
      down: (rows) => rows[height - 1],
      left: (rows) => rows.map((row) => row >> 7),
      right: (rows) => rows.map((row) => row & 1),
    };
    for (const [side, [single, double]] of Object.entries(LINES)) {
      const [straight, edge] = side === 'up' || side === 'down' ? ['│║', edges.up] : ['─═', edges.left];
      for (const box of BOXES) {
        const neighbour = single.includes(box) ? straight[0] : double.includes(box) ? straight[1] : ' ';
        expect(edges[side](glyph(box)), `${box} ${side}`).toEqual(edge(glyph(neighbour)));
      }
    }
  });

  test('half blocks and shades complement each other', () => {
    for (const [one, other] of ['▀▄', '▌▐', '█ ', '•◘', '○◙']) {
      expect(glyph(one).map((row) => ~row)).toEqual(glyph(other));
    }
    const ink = (shade) => picture(glyph(shade)).join('').replaceAll('.', '').length / (8 * height);
    expect([...'░▒▓'].map(ink)).toEqual([0.25, 0.5, 0.75]);
  });
});

test('a double corner keeps its channel open', () => {
  expect(picture(glyph8x8('╔')).slice(1, 6)).toEqual(['........', '.#######', '.##.....', '.##..###', '.##..##.']);
});

test('a tall capital is shortened to clear its accent', () => {
  for (const capital of 'ÄÅÉÑÖÜ') {
    const rows = glyph8x16(capital);
    const gap = rows.indexOf(0);
    expect(gap, capital).toBeGreaterThanOrEqual(2);
    expect(rows.slice(gap + 1, 12).every(Boolean), capital).toBe(true);
    expect(rows[gap + 1], capital).toBe(glyph8x16(capital.normalize('NFD')[0])[2]);
  }
});
