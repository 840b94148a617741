import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boot } from 'tercet';
import { BRICKS } from '../../../tools/diamonds/levels.ts';
import { parseSolutions } from '../../../tools/diamonds/solutions.ts';
import { assembleGame, FOLDER } from '../../../tools/roms/diamonds.ts';

export const { symbols, nibbles } = assembleGame();
export const solutions = parseSolutions(readFileSync(join(FOLDER, 'solutions.txt'), 'utf8'));

/** Processor cycles in a tick of the 8,192 Hz timer, and in a step at normal speed. */
export const TICK = 246;
export const STEP = 160 * TICK;
const STEERING_KEYS = { '-1': 'F1', 1: 'F6' };

/** Plays the committed binary by its keys, and looks at its variables. */
export class Player {
  constructor(session) {
    this.session = session;
    session.run({ time: '1s' });
    const memory = Buffer.from(session.memory.read(0x80000, 0x80000));
    this.origin = 0x80000 + memory.indexOf(nibbles);
    expectFound(this.origin >= 0x80000);
  }

  static async atMenu(options) {
    return new Player(await boot('diamonds', options));
  }

  static async inGame(options) {
    return (await Player.atMenu(options)).press('F1').untilStep();
  }

  press(...keys) {
    for (const key of keys) this.session.keyboard.press(key);
    return this;
  }

  wait(time) {
    this.session.run({ time });
    return this;
  }

  /** Runs to a label in the game's source. */
  until(label) {
    const remove = this.session.breakpoint(this.origin + symbols.get(label));
    expectFound(this.session.run({ time: '30s' }) === 'breakpoint');
    remove();
    return this;
  }

  /** Stops halfway between two looks at the keyboard. */
  untilStep() {
    return this.until('step').steps(0.5);
  }

  steps(count) {
    this.session.run({ cycles: count * STEP });
    return this;
  }

  steer(key, steps) {
    if (key) this.session.keyboard.down(key);
    this.steps(steps);
    if (key) this.session.keyboard.up(key);
    return this;
  }

  play(strokes) {
    for (const { steering, steps } of strokes) this.steer(STEERING_KEYS[steering], steps);
    return this;
  }

  addressOf(variable) {
    return Number(this.session.registers().R4 & 0xfffffn) + symbols.get(variable);
  }

  digits(variable, count) {
    return [...this.session.memory.read(this.addressOf(variable), count)];
  }

  binary(variable, count = 1) {
    return this.digits(variable, count).reduceRight((value, digit) => 16 * value + digit, 0);
  }

  decimal(variable, count) {
    return Number(this.binary(variable, count).toString(16));
  }

  get facts() {
    return {
      score: this.decimal('score', 6),
      level: this.decimal('level', 2),
      lives: this.decimal('lives', 2),
      mode: BRICKS[this.binary('mode')],
      hasKey: this.binary('hasKey') !== 0,
      x: this.binary('ballX', 2),
      y: this.binary('ballY', 2),
      ticks: this.binary('bonusBar', 7).toString(2).replaceAll('0', '').length,
      grid: this.digits('grid', 80)
        .map((brick) => BRICKS[brick])
        .join(''),
    };
  }

  set(variable, value, count = 1) {
    const digits = Array.from({ length: count }, (_, at) => Math.floor(value / 16 ** at) % 16);
    this.session.memory.write(this.addressOf(variable), digits);
    return this;
  }

  /** Puts `brick` just under a falling ball in the top left corner, and `others` out of its way in the last row. */
  arrange(brick, others = '*') {
    const grid = `${'.'.repeat(8)}${brick}`.padEnd(80 - others.length, '.') + others;
    this.session.memory.write(
      this.addressOf('grid'),
      Array.from(grid, (cell) => BRICKS.indexOf(cell)),
    );
    this.set('bricksLeft', grid.replace(/[^wa-d]/g, '').length, 2);
    this.set('diamondsLeft', grid.replace(/[^*]/g, '').length, 2);
    return this.set('ballX', 3, 4).set('shownX', 3, 4).set('directionY', 1, 2);
  }

  /** Lets the ball hit a brick once, and tells what is left of it. */
  hit(brick, others) {
    const { grid, ...facts } = this.arrange(brick, others).steps(3).facts;
    return { ...facts, left: grid[8] };
  }
}

function expectFound(isFound) {
  if (!isFound) throw new Error('The binary is not doing what its source says: run "npm run roms"');
}
