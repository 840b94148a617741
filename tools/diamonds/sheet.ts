import { PNG } from 'pngjs';
import type { Picture } from './art.ts';
import { BRICK_HEIGHT, BRICK_WIDTH, COLUMNS, ROWS, type Level } from './levels.ts';

const LEVELS_ACROSS = 5;
const SCALE = 2;
const [FIELD_WIDTH, FIELD_HEIGHT] = [COLUMNS * BRICK_WIDTH, ROWS * BRICK_HEIGHT];
const [TILE_WIDTH, TILE_HEIGHT] = [FIELD_WIDTH + 10, FIELD_HEIGHT + 16];
const PAPER = Buffer.from([0xc4, 0xd0, 0xb4, 0xff]);
const INK = Buffer.from([0x18, 0x22, 0x20, 0xff]);

/** All the levels as one PNG, drawn with the game's own art. */
export function drawSheet(levels: readonly Level[], art: ReadonlyMap<string, Picture[]>): Buffer {
  const width = LEVELS_ACROSS * TILE_WIDTH * SCALE;
  const png = new PNG({ width, height: Math.ceil(levels.length / LEVELS_ACROSS) * TILE_HEIGHT * SCALE });
  png.data.fill(PAPER);
  const draw = (picture: Picture, left: number, top: number): void =>
    picture.forEach((row, y) => {
      for (const { index: x } of row.matchAll(/#/g)) {
        for (let line = 0; line < SCALE; line++) {
          const start = (((top + y) * SCALE + line) * width + (left + x) * SCALE) * 4;
          png.data.fill(INK, start, start + SCALE * 4);
        }
      }
    });
  const edge = '#'.repeat(FIELD_WIDTH + 4);
  const border = [edge, ...Array(FIELD_HEIGHT + 2).fill(`#${'.'.repeat(FIELD_WIDTH + 2)}#`), edge];

  levels.forEach(({ name, cells, x, y }, index) => {
    const left = (index % LEVELS_ACROSS) * TILE_WIDTH + 5;
    const top = Math.floor(index / LEVELS_ACROSS) * TILE_HEIGHT + 12;
    [...`${index + 1} ${name}`].forEach((letter, at) => {
      draw(art.get('smallFont')![letter.charCodeAt(0) - 32], left - 2 + 4 * at, top - 9);
    });
    draw(border, left - 2, top - 2);
    cells.forEach((brick, cell) => {
      const [column, row] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
      draw(art.get('brickPictures')![brick], left + column * BRICK_WIDTH, top + row * BRICK_HEIGHT);
    });
    draw(art.get('ballSprites')![0], left + x, top + y);
  });
  return PNG.sync.write(png, { colorType: 2 });
}
