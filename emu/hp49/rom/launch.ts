import { Clock } from '../../core/clock.ts';
import { InputError } from '../../core/errors.ts';
import { Monitor } from '../../core/monitor.ts';
import { seededValue } from '../../core/seed.ts';
import { Sound } from '../../core/sound.ts';
import { captureState, restoreState } from '../../core/state.ts';
import { A } from '../../cpu/saturn/registers.ts';
import { SATURN_CLOCK_HZ } from '../../cpu/saturn/saturn.ts';
import { Board } from '../board.ts';
import { cells, joinNibbles, nibblesOf, numberAt, textToNibbles } from '../nibbles.ts';
import { Prologue, SEMI } from '../objects.ts';
import { Cell, SystemRam } from '../system-ram.ts';

const QUOTE = 0x06e97;
const STO = 0x07d27;
/** System flag -95, which is set for algebraic entry. */
const [MODE_NIBBLE, ALGEBRAIC] = [Cell.SystemFlags + 23, 4];

const PRESS_SECONDS = 0.06;
/** The ROM is waiting for a key once it has slept this long. */
const IDLE_SECONDS = 0.3;
const PATIENCE_SECONDS = 60;

/** Someone at the keys of a calculator that has just been given its batteries. */
class Operator {
  readonly clock = new Clock(SATURN_CLOCK_HZ);
  readonly board: Board;
  private readonly monitor = new Monitor(this.clock);
  private readonly ram: SystemRam;

  constructor(rom: Uint8Array, seed: number) {
    this.board = new Board(
      { clock: this.clock, monitor: this.monitor, sound: new Sound(this.clock) },
      { seed, rom, engine: 'interpreter' },
    );
    this.ram = new SystemRam(this.board);
  }

  /** Says no to "Try To Recover Memory?" and OK to "Memory Clear", and chooses RPN. */
  reachStack(): void {
    this.awaitIdle();
    for (let prompt = 0; prompt < 2; prompt++) this.press('F6');
    this.ram.write(MODE_NIBBLE, this.ram.read(MODE_NIBBLE, 1) & ~ALGEBRAIC, 1);
    this.press('ON');
  }

  /** Puts an object on the stack and presses EVAL. Returns its address, just as it starts to run. */
  start(object: Uint8Array): number {
    const { ram, board } = this;
    this.press('right-shift');
    const address = ram.createTemporary(object.length);
    if (address === undefined) throw new InputError("the program and its variables do not fit the calculator's memory");
    ram.writeNibbles(address, object);
    ram.write(Cell.SavedD1, ram.read(Cell.SavedD1) - 5);
    ram.write(Cell.SavedD, ram.read(Cell.SavedD) - 1);
    ram.write(ram.read(Cell.SavedD1), address);

    const { registers } = board.cpu;
    const prologue = numberAt(object, 0, 5);
    const hasStarted = (): boolean => registers.pc === prologue && registers.address(A) === address;
    board.io.keyboard.setKey('SYMB', true);
    this.run(PRESS_SECONDS, hasStarted);
    board.io.keyboard.setKey('SYMB', false);
    this.run(1, hasStarted);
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

  run(seconds: number, isDone?: () => boolean): void {
    const { clock, board } = this;
    const end = clock.now + Math.ceil(seconds * clock.hz);
    while (clock.now < end && !this.monitor.ending && !isDone?.()) {
      clock.beginSlice(end);
      if (isDone) board.cpu.step();
      else board.cpu.run();
      clock.fireDueTimers();
    }
  }

  private press(key: string): void {
    this.board.io.keyboard.setKey(key, true);
    this.run(PRESS_SECONDS);
    this.board.io.keyboard.setKey(key, false);
    this.awaitIdle();
  }
}

/**
 * Leaves `board` as a calculator whose ROM has started up, holds the variables, and is about to run the program.
 * All that happens on another board, before cycle 0, so that one script suits a program with and without the ROM.
 * Returns the program's address.
 */
export function launch(
  board: Board,
  rom: Uint8Array,
  seed: number,
  program: Uint8Array,
  variables: ReadonlyMap<string, Uint8Array>,
): number {
  const operator = new Operator(rom, seed);
  operator.reachStack();
  if (variables.size > 0) {
    const stores = [...variables].flatMap(([name, object]) => [
      cells(QUOTE),
      object,
      [...cells(QUOTE, Prologue.GlobalName), ...nibblesOf(name.length, 2), ...textToNibbles(name), ...cells(STO)],
    ]);
    operator.start(joinNibbles(cells(Prologue.Program), ...stores, cells(SEMI)));
    operator.awaitIdle();
  }
  // The ROM's clock is in timer 2, so a pause gives each seed its own time of day.
  operator.run((seededValue(seed, 'pause') % 0x10000) / 0x2000);
  const address = operator.start(program);

  const timerValues = [0, 1].map((index) => operator.board.io.timers.value(index));
  restoreState(board, captureState(operator.board));
  board.cpu.instructions = 0;
  board.io.lcd.restart();
  board.io.timers.restart(timerValues);
  return address;
}
