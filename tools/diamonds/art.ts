import { InputError } from '../../emu/core/errors.ts';

/** Rows of `#` and `.`. */
export type Picture = string[];

const SCREEN_WIDTH = 131;
const SCREEN_ROW = 136;
const BALL_SHIFTS = 6;

/** The pictures under each label. Throws an `InputError` that gives the file and line of the first mistake. */
export function parseArt(text: string, file: string): Map<string, Picture[]> {
  const art = new Map<string, Picture[]>();
  let pictures: Picture[] | undefined;
  let strip: Picture[] | undefined;
  text.split(/\r?\n/).forEach((content, index) => {
    const line = content.trim();
    const label = /^\[(\w+)\]$/.exec(line)?.[1];
    if (label) art.set(label, (pictures = []));
    if (label || line === '' || line.startsWith(';')) return void (strip = undefined);
    const rows = line.split(' ');
    if (!strip) pictures?.push(...(strip = rows.map(() => [])));
    const fits = (row: string, at: number): boolean => row.length === (strip![at][0] ?? row).length;
    if (!/^[#. ]+$/.test(line) || rows.length !== strip?.length || !rows.every(fits)) {
      throw new InputError(`${file}:${index + 1}: expected rows of # and . under a label, as wide as those above`);
    }
    rows.forEach((row, at) => strip![at].push(row));
  });
  return art;
}

export function artSource(art: ReadonlyMap<string, Picture[]>): string {
  const rowSource = (row: string): string =>
    ` NIBGRB ${(row.length === SCREEN_WIDTH ? row.padEnd(SCREEN_ROW, '.') : row).replace(/./g, (dot) => (dot === '#' ? '1' : '0'))}`;
  return [...art]
    .flatMap(([label, pictures]) => [
      label,
      ...(label === 'ballSprites' ? sprites(pictures[0]) : pictures).flat().map(rowSource),
    ])
    .join('\n');
}

/** The ball at each shift and then a blank, as ball.a expects them: nine rows of three nibbles, filled up to 32. */
function sprites(ball: Picture): Picture[] {
  return Array.from({ length: BALL_SHIFTS + 1 }, (_, shift) => {
    const rows = ['', '', ...ball.map((row) => (shift < BALL_SHIFTS ? '.'.repeat(shift) + row : '')), '', ''];
    return [...rows.map((row) => row.padEnd(12, '.')), '.'.repeat(20)];
  });
}
