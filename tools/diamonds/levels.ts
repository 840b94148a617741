import { InputError } from '../../emu/core/errors.ts';

export const COLUMNS = 8;
export const ROWS = 10;
export const BRICK_WIDTH = 12;
export const BRICK_HEIGHT = 6;

/** The character for each kind of brick, in the order of the game's numbers. */
export const BRICKS = '.wabcdABCDkL~x#*';
const START = '@';
const NAME_WIDTH = 16;

export interface Level {
  readonly name: string;
  /** An index into `BRICKS` for each cell, a row at a time. */
  readonly cells: readonly number[];
  /** The ball's top left pixel, within the field. */
  readonly x: number;
  readonly y: number;
}

/** Reads levels drawn as text. Throws an `InputError` that gives the file and line of the first mistake. */
export function parseLevels(text: string, file: string): Level[] {
  const refuse = (line: number, message: string): never => {
    throw new InputError(`${file}:${line}: ${message}`);
  };
  const drafts: { name: string; line: number; bricks: string }[] = [];
  text.split(/\r?\n/).forEach((content, index) => {
    const line = index + 1;
    const row = content.replaceAll(' ', '');
    if (row === '' || row.startsWith(';')) return;
    const name = /^\[(.*)\]$/.exec(content.trim())?.[1];
    if (name !== undefined) {
      if (!/^[ -Z]+$/.test(name) || name.length > NAME_WIDTH) refuse(line, `a name is 1 to ${NAME_WIDTH} capitals`);
      drafts.push({ name, line, bricks: '' });
      return;
    }
    const draft = drafts.at(-1) ?? refuse(line, 'a level starts with its name in brackets');
    const stranger = [...row].find((brick) => !(BRICKS + START).includes(brick));
    if (stranger) refuse(line, `there is no brick "${stranger}"`);
    if (row.length !== COLUMNS) refuse(line, `a row has ${COLUMNS} bricks, not ${row.length}`);
    draft.bricks += row;
  });
  if (drafts.length === 0) refuse(1, 'there are no levels');

  return drafts.map(({ name, line, bricks }) => {
    const start = bricks.indexOf(START);
    const unpainted = [...'abcd'].find((brick) => bricks.includes(brick) && !bricks.includes(brick.toUpperCase()));
    if (bricks.length !== COLUMNS * ROWS) refuse(line, `a level has ${ROWS} rows, not ${bricks.length / COLUMNS}`);
    if (start < 0 || start !== bricks.lastIndexOf(START)) refuse(line, `a level has one ${START} for the ball`);
    if (!bricks.includes('*')) refuse(line, 'the level has no diamond');
    if (unpainted) refuse(line, `there is no brush for the bricks "${unpainted}"`);
    const cells = Array.from(bricks.replace(START, '.'), (brick) => BRICKS.indexOf(brick));
    return { name, cells, x: (start % COLUMNS) * BRICK_WIDTH + 3, y: Math.floor(start / COLUMNS) * BRICK_HEIGHT };
  });
}

/** The levels as assembly source. Each has its bricks, the ball's place, and its name centred for the banner. */
export function levelSource(levels: readonly Level[]): string {
  const records = levels.map(({ name, cells, x, y }) => {
    const centred = name.padStart((NAME_WIDTH + name.length) >> 1).padEnd(NAME_WIDTH);
    return ` NIBHEX ${cells.map((cell) => cell.toString(16)).join('')}\n CON(2) ${x},${y}\n CSTRING \\${centred}\\`;
  });
  // The game counts levels in decimal digits.
  const constants = [`LAST_LEVEL EQU #${levels.length}`, `LEVEL_SIZE EQU (*-levels)/${levels.length}`];
  return ['levels', ...records, ...constants].join('\n');
}
