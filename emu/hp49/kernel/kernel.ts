import { NEVER, type Timer } from '../../core/clock.ts';
import { hex } from '../../core/hex.ts';
import type { Chassis } from '../../core/machine.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { A, C } from '../../cpu/saturn/registers.ts';
import { BEEPER_LEVEL, type Board, type Firmware } from '../board.ts';
import { KEY_MATRIX } from '../keys.ts';
import { OBJECT_TYPES, Prologue } from '../objects.ts';
import { Cell, SystemRam } from '../system-ram.ts';
import type { Variables } from '../variables.ts';
import { Catalogue } from './catalogue.ts';
import { ANY_WORD, createConstants, EMBEDDED_OBJECT } from './constants.ts';
import { ERRTRAP } from './control-words.ts';
import { Crash, ERROR_MESSAGES, ErrorCode, RplError } from './errors.ts';
import { bufferNewKeys, flushKeys, INTERRUPT_MISSED, INTERRUPTS_ALLOWED } from './key-words.ts';
import { Rpl } from './rpl.ts';
import type { System } from './service.ts';
import { formatStack } from './stack-text.ts';
import { LONGEST_COUNTDOWN, startUp } from './start-up.ts';
import { recall } from './variable-words.ts';

const INTERRUPT_HANDLER = 0x0000f;
const CYCLES_PER_ENTRY = 90;
const CYCLES_PER_WORD = 150;
const CYCLES_PER_INTERRUPT = 4000;
/** While any key is down, the handler looks again this often, to see it come up. */
const KEY_POLLS_PER_SECOND = 32;
const LONGEST_PAUSE_MS = 24 * 3600 * 1000;
const BEEP_VOICE = 1;
const NEEDS_ROM = 'is not served without a ROM: run the program with --rom FILE';

/** Stands in for the ROM: every address of the flash is a service, or stops the run. */
export class Kernel implements Firmware, System, Stateful {
  private readonly rpl: Rpl;
  private readonly catalogue = new Catalogue();
  private readonly constants = createConstants();
  private readonly keyPoll: Timer;
  /** The keys that the interrupt handler last saw. */
  private readonly keysSeen = new Uint8Array(KEY_MATRIX.length);
  private onSeen = false;
  /** A service is letting time pass until this cycle; then the processor goes on at `resumeAt`. */
  private pauseEnd = 0;
  private resumeAt: number | null = null;

  constructor(
    readonly chassis: Chassis,
    readonly board: Board,
    readonly variables: Variables,
  ) {
    this.rpl = new Rpl(board.cpu.registers, new SystemRam(board), chassis.clock);
    this.keyPoll = chassis.clock.timer('keyPoll', () => this.pollKeys());
  }

  start(object: Uint8Array, seed: number): number {
    return startUp(this.board, this.rpl, object, seed);
  }

  peek(address: number): number {
    return this.constants.get(address) ?? ANY_WORD & 15;
  }

  /** The inner loop reads the word in A, and at the end the thread at `ANY_WORD`. Anything else wanted the ROM. */
  read(address: number): number {
    const { registers } = this.rpl;
    const isInnerLoop = [registers.address(A), ANY_WORD].some((start) => address >= start && address < start + 5);
    if (!isInnerLoop && !this.constants.has(address)) {
      this.chassis.monitor.unsupported('reading the ROM, which needs --rom', registers.pc);
    }
    return this.peek(address);
  }

  serviceName(address: number): string {
    const { catalogue } = this;
    if (address === ANY_WORD) return 'RPL word';
    if (address === INTERRUPT_HANDLER) return 'interrupt handler';
    if (address === EMBEDDED_OBJECT) return 'embedded object';
    const type = OBJECT_TYPES.get(address)?.[0];
    return type ? `${type} prologue` : (catalogue.nameOf(address) ?? 'ROM');
  }

  serve(address: number): void {
    const { rpl } = this;
    if (address === INTERRUPT_HANDLER) return this.interrupt();
    if (this.resumeAt !== null) return this.continuePause();
    rpl.hasJumped = false;
    try {
      try {
        this.dispatch(address);
      } catch (error) {
        if (!(error instanceof RplError)) throw error;
        this.raise(error);
      }
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      this.chassis.monitor.fault(error.message, address);
    }
    if (this.pauseEnd <= rpl.clock.now) return;
    this.resumeAt = rpl.registers.pc;
    rpl.registers.pc = address;
  }

  pause(milliseconds: number, pitch = 0): void {
    const { clock, sound } = this.chassis;
    const cycles = Math.floor((Math.min(milliseconds, LONGEST_PAUSE_MS) * clock.hz) / 1000);
    if (cycles <= 2 * CYCLES_PER_WORD) return;
    this.pauseEnd = clock.now + cycles;
    if (pitch > 0) sound.tone(BEEP_VOICE, pitch, BEEPER_LEVEL);
  }

  retryAfterSleep(): void {
    this.rpl.hasJumped = true;
    this.board.cpu.sleep();
  }

  syncState(state: StateFields): void {
    state.child('rpl', this.rpl);
    state.array('keysSeen', this.keysSeen);
    this.onSeen = state.boolean('onSeen', this.onSeen);
    this.pauseEnd = state.number('pauseEnd', this.pauseEnd);
    this.resumeAt = state.data('resumeAt', this.resumeAt);
  }

  private dispatch(address: number): void {
    const { rpl, catalogue, chassis } = this;
    const { registers } = rpl;
    const object = registers.address(A);
    const isEntry = address !== ANY_WORD && address !== EMBEDDED_OBJECT && !OBJECT_TYPES.has(address);
    const location = isEntry ? registers.returnStack[0] : registers.d0;
    rpl.clock.spend(isEntry ? CYCLES_PER_ENTRY : CYCLES_PER_WORD);

    if (OBJECT_TYPES.has(address)) this.evaluateObject(address, object);
    else if (address === EMBEDDED_OBJECT) {
      registers.d0 -= 5;
      rpl.evaluate(rpl.takeNext());
    } else if (!isEntry && object === ANY_WORD && registers.d0 === ANY_WORD + 5) return this.exit(0, '');
    else {
      const service = isEntry ? catalogue.entryPoints.get(address) : catalogue.words.get(object);
      if (!service) throw this.unserved(isEntry ? 'entry point' : 'RPL word', isEntry ? address : object);
      service.action(rpl, this);
      chassis.monitor.onCall?.({ name: service.name, location, arguments: '', result: '' });
    }
    if (rpl.hasJumped) return;
    if (isEntry) registers.pc = registers.pop();
    else rpl.next();
  }

  private evaluateObject(prologue: Prologue, object: number): void {
    const { rpl } = this;
    const { ram, registers } = rpl;
    switch (prologue) {
      case Prologue.Program:
        return rpl.call(object + 5);
      case Prologue.Code:
        registers.setAddress(C, object + 10);
        registers.pc = registers.address(C);
        registers.p = 0;
        rpl.hasJumped = true;
        return;
      case Prologue.GlobalName:
        return recall(rpl, this, object) ? rpl.evaluate(rpl.pop()) : rpl.push(object);
      case Prologue.LocalName:
        if (!recall(rpl, this, object)) throw new RplError(ErrorCode.UndefinedLocalName);
        return;
      case Prologue.LibraryName:
      case Prologue.FlashPointer: {
        const numbers = `${hex(ram.read(object + 5, 3))} ${hex(ram.read(object + 8, prologue === Prologue.LibraryName ? 3 : 4))}`;
        throw new Crash(`the ${OBJECT_TYPES.get(prologue)![0]} ${numbers} ${NEEDS_ROM}`);
      }
      default:
        rpl.push(object);
    }
  }

  private unserved(kind: string, address: number): Crash {
    const name = this.catalogue.nameOf(address);
    return new Crash(`the ${kind} ${hex(address, 5)}${name ? ` (${name})` : ''} ${NEEDS_ROM}`);
  }

  /** Leaves programs until one has ERRTRAP next. If none has, the run ends with the error's message. */
  private raise({ code, message }: RplError): void {
    const { rpl } = this;
    const { registers } = rpl;
    if (code !== undefined) rpl.lastError = { code, message: message ?? ERROR_MESSAGES[code] ?? `#${hex(code)}h` };
    while (rpl.ram.read(registers.d0) !== ERRTRAP) {
      if (rpl.returnDepth < 1) return this.exit(1, `Error: ${rpl.lastError.message}\n`);
      registers.d0 = rpl.popReturn();
      rpl.clock.spend(CYCLES_PER_WORD);
    }
    const trap = rpl.traps.pop();
    rpl.loops.splice(trap?.loops ?? Infinity);
    rpl.frames.splice(trap?.frames ?? Infinity);
    registers.d0 += 5;
    rpl.next();
  }

  private exit(code: number, message: string): void {
    const text = message + formatStack(this.rpl);
    if (text) this.chassis.monitor.print(text);
    this.chassis.monitor.exit(code);
  }

  /** The processor stays at the service, so that events and interrupts arrive on time. */
  private continuePause(): void {
    const { clock, sound } = this.chassis;
    clock.spend(Math.max(0, Math.min(this.pauseEnd - clock.now, clock.untilNextEvent)));
    if (clock.now < this.pauseEnd) return;
    sound.tone(BEEP_VOICE, 0, 0);
    this.rpl.registers.pc = this.resumeAt!;
    this.resumeAt = null;
  }

  private interrupt(): void {
    const { board, rpl } = this;
    const { registers } = rpl;
    const { keyboard, timers } = board.io;
    registers.pc = registers.pop();
    // As in the ROM, a program that has cleared bit 15 gets a plain return, so no other interrupt is taken.
    if (!(registers.st & INTERRUPTS_ALLOWED)) return void (registers.st |= INTERRUPT_MISSED);

    rpl.clock.spend(CYCLES_PER_INTERRUPT);
    if (timers.value(0) >= 8) timers.setValue(0, 7);
    if (timers.value(1) >= 2 ** 31) timers.setValue(1, LONGEST_COUNTDOWN);
    if (keyboard.onHeld && !this.onSeen) {
      rpl.ram.write(Cell.AttentionCount, rpl.ram.read(Cell.AttentionCount) + 1);
      flushKeys(rpl);
    }
    this.onSeen = keyboard.onHeld;
    bufferNewKeys(rpl, keyboard.rows, this.keysSeen);
    this.planKeyPoll();
    board.cpu.inInterrupt = false;
    board.command('RTI');
  }

  private pollKeys(): void {
    const { cpu, io } = this.board;
    if (!cpu.inInterrupt && cpu.keyInterruptsEnabled) return cpu.requestInterrupt();
    this.onSeen &&= io.keyboard.onHeld;
    this.keysSeen.forEach((lines, row) => (this.keysSeen[row] = lines & io.keyboard.rows[row]));
    this.planKeyPoll();
  }

  private planKeyPoll(): void {
    const { clock } = this.chassis;
    const isAnyDown = this.onSeen || this.keysSeen.some(Boolean);
    this.keyPoll.set(isAnyDown ? clock.now + clock.hz / KEY_POLLS_PER_SECOND : NEVER);
  }
}
