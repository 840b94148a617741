// Solves every level of Diamonds, and writes the solutions and the sheet of levels beside the game.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FOLDER, readArt, readLevels } from '../roms/diamonds.ts';
import { drawSheet } from './sheet.ts';
import { formatSolutions } from './solutions.ts';
import { solve } from './solver.ts';

try {
  const levels = readLevels();
  writeFileSync(join(FOLDER, 'levels.png'), drawSheet(levels, readArt()));
  const solutions = levels.map((level, index) => {
    const strokes = solve(level) ?? [];
    const steps = strokes.reduce((sum, stroke) => sum + stroke.steps, 0);
    console.log(
      `${index + 1} ${level.name}: ${steps > 0 ? `${steps} steps, ${strokes.length} strokes` : 'NOT SOLVED'}`,
    );
    return strokes;
  });
  if (solutions.some((strokes) => strokes.length === 0)) throw new Error('Not every level was solved.');
  writeFileSync(join(FOLDER, 'solutions.txt'), formatSolutions(solutions));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
