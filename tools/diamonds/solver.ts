import type { Level } from './levels.ts';
import { isStillSolvable } from './logic.ts';
import { Attempt, Brick, type Steering } from './model.ts';
import type { Stroke } from './solutions.ts';

/** The keys change no more often than this: a sixth of a second at normal speed. */
const STROKE_STEPS = 8;
const STROKES_AHEAD = 6;
const MOST_SEARCHES = 400;
/** How many ways on from one position are tried before going further back. */
const MOST_CHOICES = 3;

interface Node {
  readonly attempt: Attempt;
  readonly steering: Steering;
  readonly parent?: Node;
}

/** Keys that clear a level: always on to the nearest brick that can go, and back out of any dead end. */
export function solve(level: Level): Stroke[] | undefined {
  let searches = 0;
  const finish = (from: Node): Node | undefined => {
    if (from.attempt.outcome === 'solved') return from;
    if (searches++ > MOST_SEARCHES) return undefined;
    let choices = 0;
    for (const next of waysOn(from)) {
      const end = finish(next);
      if (end || ++choices === MOST_CHOICES) return end;
    }
    return undefined;
  };

  const strokes: Stroke[] = [];
  for (let node = finish({ attempt: Attempt.at(level), steering: 0 }); node?.parent; node = node.parent) {
    const steps = strokes[0]?.steering === node.steering ? strokes.shift()!.steps : 0;
    strokes.unshift({ steering: node.steering, steps: steps + STROKE_STEPS });
  }
  return strokes.length > 0 ? strokes : undefined;
}

/** The positions in which some brick has gone and the level can still be solved, soonest first. */
function* waysOn(start: Node): Generator<Node> {
  const { cells } = start.attempt;
  const mustStayWhite = cells.includes(Brick.White);
  const seen = new Set<number>();
  const queue = [start];
  for (const parent of queue) {
    // Trying the key that is already down first makes for fewer strokes.
    for (const steering of new Set<Steering>([parent.steering, 0, -1, 1])) {
      const attempt = afterStroke(parent.attempt, steering);
      if (attempt.outcome === 'lost') continue;
      if (attempt.cells !== cells) {
        if (canSurvive(attempt, STROKES_AHEAD) && isStillSolvable(attempt)) yield { attempt, steering, parent };
        continue;
      }
      const { x, y, directionY, rebound, mode } = attempt;
      const position = (((x * 64 + y) * 4 + directionY + 1) * 8 + rebound + 3) * 8 + mode;
      if (seen.has(position) || (mustStayWhite && mode !== Brick.White)) continue;
      seen.add(position);
      queue.push({ attempt, steering, parent });
    }
  }
}

function afterStroke(before: Attempt, steering: Steering): Attempt {
  const attempt = before.copy();
  for (let step = 0; step < STROKE_STEPS && attempt.outcome === 'playing'; step++) attempt.step(steering);
  return attempt;
}

/** Whether the ball can keep clear of crosses, and of brushes while white bricks are left. */
function canSurvive(attempt: Attempt, strokes: number): boolean {
  if (attempt.outcome === 'lost' || (attempt.mode !== Brick.White && attempt.cells.includes(Brick.White))) return false;
  return strokes === 0 || ([0, -1, 1] as const).some((key) => canSurvive(afterStroke(attempt, key), strokes - 1));
}
