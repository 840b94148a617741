import { FIXED_LOCALS, Local, Shared, type Dispatcher, type Draft } from './dispatcher.ts';
import type { Part } from './encoding.ts';
import type { Fetched, Helper } from './front-end.ts';
import type { Records } from './records.ts';
import {
  add,
  branch,
  call,
  getLocal,
  ifThen,
  less,
  load,
  loop,
  or,
  setLocal,
  store,
  Type,
  type Code,
  type Value,
} from './wasm.ts';

/** What all compiled code is built against. */
export interface Runtime {
  readonly records: Records;
  readonly dispatcher: Dispatcher;
}

/** The label of the code that ends a function, and returns `Local.Record`. */
export const LEAVE = Symbol('leave');
/** The label of the code that goes on at `Local.Location`. */
export const LOOK_UP = Symbol('look up');
/** The same, where the mode may not be the one that the function was entered in. */
export const LOOK_UP_IN_NEW_MODE = Symbol('look up in a new mode');

/**
 * What a front end writes an instruction with. The same calls make a handler, which reads its operands from a record,
 * or a piece of a region, in which they are constants.
 *
 * An instruction may bail only before it has changed anything, and goes on to the next unless it jumps.
 */
export abstract class Builder {
  /** The instruction has ended with a jump or an exit. */
  hasEnded = false;
  /** The code since `begin` calls a helper. */
  callsOut = false;
  protected code: Part[] = [];
  /** What a front end has noted about the code so far. A note is replaced, never changed. */
  protected notes = new Map<symbol, unknown>();
  private readonly locals: Type[] = [...FIXED_LOCALS];
  private readonly helpers: Helper[] = [];
  private readonly temporaries = new Map<Type, { locals: number[]; taken: number }>();

  constructor(protected readonly runtime: Runtime) {}

  /** In a handler, only one of the instructions that it will run. */
  abstract get instruction(): Fetched;
  abstract get location(): Value;
  abstract get nextLocation(): Value;
  abstract operand(index: number): Value;
  /** Two operands, the low half first, as 64 bits. */
  abstract wideOperand(index: number): Code;

  /** A register, or 1 or 2 of its bytes, by its address in the buffer. Any bits may be set above those. */
  abstract read(address: Value, size?: number): Value;
  abstract write(address: Value, value: Value, size?: number): void;
  abstract readWide(address: Value): Code;
  abstract writeWide(address: Value, value: Code): void;

  /** For a cost that is known only at run time, `most` is its bound. Such a cost comes after the last `bailIf`. */
  abstract spend(cycles: Value, most?: number): void;
  /** The cycles left in the slice, after all that has been spent. */
  abstract get remaining(): Code;

  /** Leaves the whole instruction to the interpreter. */
  abstract bailIf(condition: Value): void;
  /** Goes to the instruction's `target`. */
  abstract takeJump(): void;
  /** Goes to a location, by the code at a label. */
  protected abstract jumpBy(label: symbol, location: Value): void;
  /** Goes on to the next instruction after a cost that has no bound. */
  abstract goOnAfresh(): void;
  /** Ends the function after this instruction, under a condition. */
  protected abstract leaveAfterIf(condition: Value): void;

  /** Whether the host might see the processor between this instruction and the next. */
  get mayStopAfter(): Value {
    return or(less(this.remaining, 1), load(4, this.runtime.dispatcher.addressOf(Shared.HasBreakpoints)));
  }

  jumpTo(location: Value): void {
    this.jumpBy(LOOK_UP, location);
  }

  /** As `jumpTo`, for an instruction that has stored a new mode in `FrontEnd.modes`. */
  jumpAcrossModes(location: Value): void {
    this.jumpBy(LOOK_UP_IN_NEW_MODE, location);
  }

  /** A call, whose return comes back to `location`. */
  expectReturn(_location: Value): void {}

  /** A jump to a held location, which is probably where the last call returns to. */
  returnTo(location: Value): void {
    this.jumpTo(location);
  }

  /** Takes the instruction's jump under a condition, for some cycles more. */
  takeJumpIf(condition: Value, cycles: number): void {
    this.when(condition, () => {
      this.spend(cycles);
      this.takeJump();
    });
  }

  /** A word that is far more often set than read, and is reached only through these two. */
  flag(address: number): Value {
    return load(4, address);
  }

  /** The formula may use only constants and held values, since it may be worked out later, or never. */
  setFlag(address: number, formula: Value): void {
    this.emit(store(4, address, 0, formula));
  }

  /** A note lasts as long as held values do, on the paths where nothing has replaced it. */
  recall<T>(subject: symbol): T | undefined {
    return this.notes.get(subject) as T | undefined;
  }

  remember(subject: symbol, note: unknown): void {
    this.notes = new Map(this.notes).set(subject, note);
  }

  emit(...code: Code[]): void {
    this.code.push(code);
  }

  /** Works a value out now. It then stays the same to the end of the block. */
  hold<T extends Value>(value: T, type = Type.I32): T | Code {
    if (typeof value === 'number') return value;
    if (!this.temporaries.has(type)) this.temporaries.set(type, { locals: [], taken: 0 });
    const pool = this.temporaries.get(type)!;
    if (pool.taken === pool.locals.length) pool.locals.push(this.newLocal(type));
    const local = pool.locals[pool.taken++];
    this.emit(setLocal(local, value));
    return getLocal(local);
  }

  /** Adds the code of `write` under a condition. */
  when(condition: Value, write: () => void): void {
    this.emit(ifThen(condition, this.apart(write)));
  }

  /**
   * A loop that counts from 0 to `end`, and ends early after a pass that returns zero. It may not touch the flags.
   * Gives the count reached.
   */
  forEach(end: Value, step: number, write: (at: Value) => Value | void): Value {
    const counter = this.newLocal(Type.I32);
    const at = getLocal(counter);
    const again = Symbol('again');
    const pass = this.apart(() => {
      const goesOn = write(at) ?? 1;
      this.emit(setLocal(counter, add(at, step)), ifThen(goesOn, ifThen(less(at, end), branch(again))));
    });
    this.emit(setLocal(counter, 0), ifThen(end, loop(again, pass)));
    return at;
  }

  /** Calls out, with the clock up to date. The helper must not look at registers or flags. */
  callHelper(helper: Helper, a: Value, b: Value = 0, c: Value = 0): Code {
    this.callsOut = true;
    if (!this.helpers.includes(helper)) this.helpers.push(helper);
    return this.hold(call(this.helpers.indexOf(helper), a, b, c, this.remaining));
  }

  /** Ends an instruction whose helper may have raised an interrupt, set a timer or changed code. */
  leaveIfDisturbed(): void {
    this.leaveAfterIf(load(4, this.runtime.dispatcher.addressOf(Shared.Disturbed)));
  }

  /** Gives the code that `write` makes, in place of adding it. It may or may not be run. */
  protected apart(write: () => void): Part[] {
    const { code, notes } = this;
    const inside: Part[] = [];
    this.code = inside;
    write();
    const keptByBoth = ([subject, note]: [symbol, unknown]): boolean => this.notes.get(subject) === note;
    this.notes = this.hasEnded || this.notes === notes ? notes : new Map([...notes].filter(keptByBoth));
    this.code = code;
    this.hasEnded = false;
    return inside;
  }

  /** Starts a piece of code that shares no held values with the one before. */
  protected begin(code: Part[]): void {
    this.code = code;
    this.notes = new Map();
    this.callsOut = false;
    this.hasEnded = false;
    for (const pool of this.temporaries.values()) pool.taken = 0;
  }

  protected end(code: Code): void {
    this.emit(code);
    this.hasEnded = true;
  }

  protected newLocal(type: Type): number {
    this.locals.push(type);
    return Local.Fuel + this.locals.length - 1;
  }

  protected draft(body: Code): Draft {
    return { locals: this.locals, helpers: this.helpers, body };
  }
}
