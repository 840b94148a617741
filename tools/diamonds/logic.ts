import { COLUMNS, ROWS } from './levels.ts';
import { Brick, BRUSH_OFFSET, isBrush, isClearable, type Attempt } from './model.ts';

/**
 * Whether a level could still be solved by a ball that went wherever it liked. It spares the solver the attempts
 * that are already lost: a brush touched too early, or a key spent on the wrong lock.
 */
export function isStillSolvable({ cells, cell, mode, hasKey }: Attempt): boolean {
  return (mode === Brick.White || !cells.includes(Brick.White)) && canFinish([...cells], cell, mode, hasKey);
}

/** Clearing a brick never does harm, so the only choice is which lock to open. */
function canFinish(cells: number[], start: number, mode: number, hasKey: boolean): boolean {
  let touched: number[];
  for (;;) {
    touched = bricksInReach(cells, start);
    const brushes = cells.includes(Brick.White) ? [] : touched.map((cell) => cells[cell]).filter(isBrush);
    const goes = [mode, Brick.Arrow, ...brushes.map((brush) => brush - BRUSH_OFFSET)];
    if (!cells.some(isClearable)) goes.push(Brick.Diamond);
    const key = hasKey ? undefined : touched.find((cell) => cells[cell] === Brick.Key);
    const going = touched.filter((cell) => cell === key || goes.includes(cells[cell]));
    if (going.length === 0) break;
    hasKey ||= key !== undefined;
    for (const cell of going) cells[cell] = Brick.Empty;
  }
  if (!cells.includes(Brick.Diamond)) return true;
  const locks = hasKey ? touched.filter((cell) => cells[cell] === Brick.Lock) : [];
  return locks.some((lock) => canFinish(cells.with(lock, Brick.Empty), start, mode, false));
}

function bricksInReach(cells: readonly number[], start: number): number[] {
  const seen = new Set([start]);
  for (const cell of seen) {
    if (cells[cell] !== Brick.Empty) continue;
    if (cell % COLUMNS > 0) seen.add(cell - 1);
    if (cell % COLUMNS < COLUMNS - 1) seen.add(cell + 1);
    if (cell >= COLUMNS) seen.add(cell - COLUMNS);
    if (cell < COLUMNS * (ROWS - 1)) seen.add(cell + COLUMNS);
  }
  return [...seen].filter((cell) => cells[cell] !== Brick.Empty);
}
