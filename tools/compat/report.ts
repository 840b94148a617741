import type { Frame } from '../../emu/core/frame.ts';
import { glyph8x8 } from '../../emu/fonts/index.ts';
import type { Result } from './survey.ts';

const [CELL_WIDTH, PICTURE_HEIGHT, CELL_HEIGHT, COLUMNS] = [160, 100, 112, 10];
/** As many as fit in the largest PNG that Tercet reads. */
export const PER_SHEET = 360;

export function contactSheet(results: readonly Result[]): Frame {
  const [width, height] = [COLUMNS * CELL_WIDTH, Math.ceil(results.length / COLUMNS) * CELL_HEIGHT];
  const pixels = new Uint32Array(width * height).fill(0xff303030);
  results.forEach(({ name, frame, verdict }, index) => {
    const corner = Math.floor(index / COLUMNS) * CELL_HEIGHT * width + (index % COLUMNS) * CELL_WIDTH;
    const source = frame && new Uint32Array(frame.pixels.buffer);
    for (let y = 0; source && y < PICTURE_HEIGHT; y++) {
      const row = Math.floor((y * frame.height) / PICTURE_HEIGHT) * frame.width;
      for (let x = 0; x < CELL_WIDTH - 2; x++)
        pixels[corner + y * width + x] = source[row + Math.floor((x * frame.width) / CELL_WIDTH)];
    }
    [...name.slice(-19)].forEach((character, column) =>
      glyph8x8(character).forEach((bits, y) => {
        const start = corner + (PICTURE_HEIGHT + 2 + y) * width + 8 * column;
        for (let x = 0; x < 8; x++)
          if ((bits << x) & 0x80) pixels[start + x] = verdict === 'ran' ? 0xffffffff : 0xff6060ff;
      }),
    );
  });
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

function tally(names: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function table(heading: string[], rows: (string | number)[][]): string {
  return [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join('');
}

/** The totals, and what is missing, most wanted first. */
export function summary(results: readonly Result[]): string {
  const totals = table(['Result', 'Programs'], tally(results.map(({ verdict }) => verdict)));
  return `${totals}\n${table(['Wanted', 'Programs'], tally(results.flatMap(({ details }) => details)))}`;
}

export function listing(results: readonly Result[]): string {
  return table(
    ['Program', 'Result', 'Why'],
    results.map(({ name, verdict, details }) => [name, verdict, details.join('; ')]),
  );
}
