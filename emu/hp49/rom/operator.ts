import { Clock } from '../../core/clock.ts';
import { InputError } from '../../core/errors.ts';
import { Monitor } from '../../core/monitor.ts';
import { Sound } from '../../core/sound.ts';
import { captureState, restoreState, type Stateful, type StateFields, type StateTree } from '../../core/state.ts';
import { A } from '../../cpu/saturn/registers.ts';
import { SATURN_CLOCK_HZ } from '../../cpu/saturn/saturn.ts';
import { Board, type BoardOptions } from '../board.ts';
import type { BoardChassis } from '../lcd.ts';
import { numberAt } from '../nibbles.ts';
import { SystemRam } from '../system-ram.ts';

const ALGEBRAIC_ENTRY_FLAG = -95;

const PRESS_SECONDS = 0.06;
/** The ROM is waiting for a key once it has slept this long. */
const IDLE_SECONDS = 0.3;
const PATIENCE_SECONDS = 60;

export const NO_ROOM = "the program and its variables do not fit the calculator's memory";

/** Starting up takes the host a good part of a second, and always ends the same way. */
let lastStartUp: { options: BoardOptions; isSpare: boolean; state: StateTree } | undefined;

/** Someone at the keys of a calculator, whose time is not the run's. */
export class Operator implements Stateful {
  readonly clock: Clock;
  readonly board: Board;
  readonly ram: SystemRam;
  private readonly monitor: Monitor;
  private readonly isSpare: boolean;

  /** Unless it is lent a calculator, it has a spare one. That does too little to repay compiling. */
  constructor(
    private readonly options: BoardOptions,
    lent?: { chassis: BoardChassis; board: Board },
  ) {
    const chassis = lent?.chassis ?? spareChassis();
    this.clock = chassis.clock;
    this.monitor = chassis.monitor;
    this.board = lent?.board ?? new Board(chassis, { ...options, engine: 'interpreter' });
    this.ram = new SystemRam(this.board);
    this.isSpare = !lent;
  }

  /** From new batteries: says no to "Try To Recover Memory?" and OK to "Memory Clear", and chooses RPN. */
  reachStack(): void {
    const { options, isSpare } = this;
    if (lastStartUp?.isSpare === isSpare && isSameCalculator(lastStartUp.options, options)) {
      return restoreState(this, lastStartUp.state);
    }
    this.awaitIdle();
    for (let prompt = 0; prompt < 2; prompt++) this.press('F6');
    this.ram.setFlag(ALGEBRAIC_ENTRY_FLAG, false);
    this.press('ON');
    const { seed, revision, engine, rom } = options;
    lastStartUp = {
      options: { seed, revision, engine, rom: new Uint8Array(rom!) },
      isSpare,
      state: captureState(this),
    };
  }

  /**
   * Puts an object on the stack and presses EVAL. Returns its address, just as it starts to run; or with an `offset`,
   * as the object that far into it does.
   */
  start(object: Uint8Array, offset = 0): number {
    const { ram, board } = this;
    this.press('right-shift');
    const address = ram.createTemporary(object.length);
    if (address === undefined) throw new InputError(NO_ROOM);
    ram.writeNibbles(address, object);
    ram.pushSaved(address);

    const { registers } = board.cpu;
    const prologue = numberAt(object, offset, 5);
    const hasStarted = (): boolean => registers.pc === prologue && registers.address(A) === address + offset;
    board.cpu.setBreakpoints([prologue]);
    board.io.keyboard.setKey('SYMB', true);
    this.run(PRESS_SECONDS, hasStarted);
    board.io.keyboard.setKey('SYMB', false);
    this.run(1, hasStarted);
    board.cpu.setBreakpoints([]);
    return address;
  }

  awaitIdle(): void {
    const { cpu } = this.board;
    for (let waited = 0; waited < PATIENCE_SECONDS && !this.monitor.ending; waited += IDLE_SECONDS) {
      const { instructions } = cpu;
      this.run(IDLE_SECONDS);
      if (cpu.asleep && cpu.instructions === instructions) return;
    }
    throw new InputError('the ROM does not start up as an HP 49G does: it never waits for a key');
  }

  /** `isDone` is asked after each slice. */
  run(seconds: number, isDone?: () => boolean): void {
    const { clock, board } = this;
    const end = clock.now + Math.ceil(seconds * clock.hz);
    while (clock.now < end && !this.monitor.ending && !isDone?.()) {
      clock.beginSlice(end);
      board.cpu.run();
      clock.fireDueTimers();
    }
  }

  syncState(state: StateFields): void {
    state.child('clock', this.clock);
    state.child('monitor', this.monitor);
    state.child('board', this.board);
  }

  private press(key: string): void {
    this.board.io.keyboard.setKey(key, true);
    this.run(PRESS_SECONDS);
    this.board.io.keyboard.setKey(key, false);
    this.awaitIdle();
  }
}

/**
 * Has an operator work on a board before cycle 0. The board itself is lent, so that the run finds the ROM compiled,
 * unless its clock is not at the usual rate.
 */
export function prepare<T>(
  chassis: BoardChassis,
  board: Board,
  options: BoardOptions,
  work: (operator: Operator) => T,
): T {
  const { clock, monitor, sound } = chassis;
  const { lcd } = board.io;
  const { onFrame } = lcd;
  const atPowerOn = [clock, monitor, sound].map((part) => ({ part, state: captureState(part) }));
  const operator = new Operator(options, clock.hz === SATURN_CLOCK_HZ ? { chassis, board } : undefined);
  lcd.onFrame = undefined;
  const result = work(operator);
  lcd.onFrame = onFrame;
  changeClocks(operator.board, board, () => {
    for (const { part, state } of atPowerOn) restoreState(part, state);
    if (operator.board !== board) restoreState(board, captureState(operator.board));
  });
  board.cpu.instructions = 0;
  return result;
}

/** Makes one board go on from where another is, although their clocks differ. */
export function transplant(from: Board, to: Board): void {
  changeClocks(from, to, () => restoreState(to, captureState(from)));
}

/** The timers keep their values across the change, and a frame begins. */
function changeClocks(from: Board, to: Board, change: () => void): void {
  const timerValues = [0, 1].map((index) => from.io.timers.value(index));
  change();
  to.io.lcd.restart();
  to.io.timers.restart(timerValues);
}

function spareChassis(): BoardChassis {
  const clock = new Clock(SATURN_CLOCK_HZ);
  return { clock, monitor: new Monitor(clock), sound: new Sound(clock) };
}

function isSameCalculator(left: BoardOptions, right: BoardOptions): boolean {
  const [rom, other] = [left.rom!, right.rom!];
  if (left.seed !== right.seed || left.revision !== right.revision || rom.length !== other.length) return false;
  for (let index = 0; index < rom.length; index++) if (rom[index] !== other[index]) return false;
  return true;
}
