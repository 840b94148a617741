import { BRICK_HEIGHT, BRICK_WIDTH, COLUMNS, ROWS, type Level } from './levels.ts';

export const enum Brick {
  Empty,
  White,
  LastRegular = 5,
  LastBrush = 9,
  Key,
  Lock,
  Arrow,
  Cross,
  Wall,
  Diamond,
}

/** From a regular brick to its brush. */
export const BRUSH_OFFSET = 4;
const BALL_SIZE = 5;
const REBOUND_STEPS = 3;
/** Along the ball's edge: where it meets two bricks, it hits the one before its middle. */
const PROBES = [2, 0, 4];

/** Left, no key, or right. */
export type Steering = -1 | 0 | 1;

export const isClearable = (brick: number): boolean => brick >= Brick.White && brick <= Brick.LastRegular;
export const isBrush = (brick: number): boolean => brick > Brick.LastRegular && brick <= Brick.LastBrush;

/** An attempt at a level, as the solver imagines it. Only a replay on the real game proves anything. */
export class Attempt {
  directionY = 1;
  /** The steps of a rebound that are left, signed by their direction. */
  rebound = 0;
  mode: number = Brick.White;
  hasKey = false;
  isReversed = false;
  outcome: 'playing' | 'lost' | 'solved' = 'playing';

  /** `cells` is never changed: a brick that goes makes a new array. */
  constructor(
    public cells: readonly number[],
    public x: number,
    public y: number,
  ) {}

  static at({ cells, x, y }: Level): Attempt {
    return new Attempt(cells, x, y);
  }

  /** One of the cells that the ball is in. */
  get cell(): number {
    return cellAt(this.x, this.y);
  }

  copy(): Attempt {
    return Object.assign(new Attempt(this.cells, this.x, this.y), this);
  }

  step(steering: Steering): void {
    if (this.rebound !== 0) {
      this.x += Math.sign(this.rebound);
      this.rebound -= Math.sign(this.rebound);
    } else if (steering !== 0) {
      const direction = this.isReversed ? -steering : steering;
      if (this.collide(ahead(this.x, direction), this.y, 0, 1)) this.rebound = -direction * REBOUND_STEPS;
      else this.x += direction;
    }
    if (this.outcome !== 'playing') return;
    if (this.collide(this.x, ahead(this.y, this.directionY), 1, 0)) this.directionY *= -1;
    else this.y += this.directionY;
  }

  /** Hits whatever lies along a line of pixels. */
  private collide(x: number, y: number, alongX: number, alongY: number): boolean {
    if (x < 0 || y < 0 || x >= COLUMNS * BRICK_WIDTH || y >= ROWS * BRICK_HEIGHT) return true;
    for (const distance of PROBES) {
      const cell = cellAt(x + distance * alongX, y + distance * alongY);
      if (this.cells[cell] === Brick.Empty) continue;
      if (this.hit(this.cells[cell])) this.cells = this.cells.with(cell, Brick.Empty);
      if (!this.cells.includes(Brick.Diamond)) this.outcome = 'solved';
      return true;
    }
    return false;
  }

  /** True if the brick goes. */
  private hit(brick: number): boolean {
    if (isBrush(brick)) this.mode = brick - BRUSH_OFFSET;
    else if (brick === Brick.Cross) this.outcome = 'lost';
    else if (brick === Brick.Arrow) this.isReversed = !this.isReversed;
    else if (brick === (this.hasKey ? Brick.Lock : Brick.Key)) {
      this.hasKey = !this.hasKey;
      return true;
    }
    return brick === this.mode || brick === Brick.Arrow || (brick === Brick.Diamond && !this.cells.some(isClearable));
  }
}

function ahead(coordinate: number, direction: number): number {
  return direction > 0 ? coordinate + BALL_SIZE : coordinate - 1;
}

function cellAt(x: number, y: number): number {
  return Math.floor(y / BRICK_HEIGHT) * COLUMNS + Math.floor(x / BRICK_WIDTH);
}
