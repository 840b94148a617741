import { InputError } from '../../core/errors.ts';
import { RAM_START } from '../board.ts';
import { programOf, type Item } from '../build-objects.ts';
import { toUnicode } from '../characters.ts';
import { cells } from '../nibbles.ts';
import { FALSE, OBJECT_TYPES, Prologue, textAt, TRUE } from '../objects.ts';
import { Cell, type SystemRam } from '../system-ram.ts';
import { NO_ROOM, type Operator } from './operator.ts';
import { SIGNAL, Word } from './words.ts';

/** The ROM's parser takes about a second for each kilobyte of a program. */
const PATIENCE_SECONDS = 600;
const ALL_INTERRUPTS_ALLOWED = 0x8000;

/** It signals, and then either evaluates what it finds under TRUE, or ends at FALSE. */
const SERVANT = programOf(Word.Begin, SIGNAL, Word.While, Word.Evaluate, Word.Repeat);

/** An error that the calculator raised, with its own message. */
export class CalculatorError extends InputError {}

/** Has the ROM of an operator's calculator run one short program after another. */
export class Errands {
  readonly ram: SystemRam;
  private hasSignalled = false;
  private readonly stopListening: () => void;

  private constructor(private readonly operator: Operator) {
    this.ram = operator.ram;
    this.stopListening = operator.board.spareCommands.add((command) => {
      if (command !== 'BUSCD') return;
      this.hasSignalled = true;
      operator.clock.endSlice();
    });
  }

  /** From the keyboard, so that the calculator goes on as before after `finish`. */
  static begin(operator: Operator): Errands {
    const errands = new Errands(operator);
    operator.start(SERVANT);
    errands.awaitSignal();
    return errands;
  }

  /** Drops whatever the calculator was doing. Its pointers must have been saved, as they are while it waits for a key. */
  static takeOver(operator: Operator): Errands {
    const errands = new Errands(operator);
    const { cpu, io } = operator.board;
    io.keyboard.rows.fill(0);
    io.keyboard.onHeld = false;
    const servant = operator.ram.createTemporary(SERVANT.length);
    if (servant === undefined) throw new InputError(NO_ROOM);
    operator.ram.writeNibbles(servant, SERVANT);
    operator.ram.write(Cell.SavedD0, servant + 5);
    Object.assign(cpu.registers, { pc: Word.RestorePointersAndLoop, p: 0, decimal: false, st: ALL_INTERRUPTS_ALLOWED });
    cpu.wake();
    errands.awaitSignal();
    errands.run(Word.ForgetOnKey);
    return errands;
  }

  /** What the items leave stays on the stack. Throws a `CalculatorError` if they raise an error. */
  run(...items: readonly Item[]): void {
    const onError = programOf(Word.ErrorNumber, Word.Message, TRUE);
    const errand = programOf(Word.ErrorSet, programOf(...items, FALSE), Word.ErrorTrap, onError);
    if (!this.send(errand) && !(this.send(programOf(Word.Garbage)) && this.send(errand))) throw new InputError(NO_ROOM);
    if (this.ram.popSaved() === TRUE) throw new CalculatorError(toUnicode(this.popString()).replaceAll('\n', ' '));
  }

  /** A copy of the object. A word of the ROM comes as a program that calls it. */
  pop(): Uint8Array {
    const { ram } = this;
    const address = ram.popSaved();
    const prologue = ram.read(address);
    const isWord = address < RAM_START && (prologue === Prologue.Program || !OBJECT_TYPES.has(prologue));
    return isWord ? programOf(cells(address)) : ram.readObject(address)!;
  }

  popString(): string {
    return stringAt(this.ram, this.ram.popSaved());
  }

  finish(): void {
    this.run(Word.Garbage);
    this.ram.pushSaved(FALSE);
    this.operator.awaitIdle();
    this.stopListening();
  }

  /** False if there is no room for it. */
  private send(program: Uint8Array): boolean {
    const { ram } = this;
    const address = ram.createTemporary(program.length);
    if (address === undefined) return false;
    ram.writeNibbles(address, program);
    ram.pushSaved(address);
    ram.pushSaved(TRUE);
    this.awaitSignal();
    return true;
  }

  private awaitSignal(): void {
    this.operator.run(PATIENCE_SECONDS, () => this.hasSignalled);
    if (!this.hasSignalled) throw new CalculatorError('the calculator does not finish with it');
    this.hasSignalled = false;
  }
}

export function stringAt({ read }: SystemRam, string: number): string {
  return textAt(read, string + 10, Math.max(0, read(string + 5) - 5) >> 1);
}
