import type { FrontEnd, Helper } from './front-end.ts';
import { instantiate, type Compiled, type Import } from './module.ts';
import { Field, Note, type Records } from './records.ts';
import {
  add,
  and,
  block,
  branch,
  branchIf,
  callSlot,
  getLocal,
  i64,
  ifThen,
  isZero,
  less,
  load,
  loop,
  setLocal,
  shr,
  store,
  Type,
  type Code,
  type Value,
} from './wasm.ts';

/** An *entry* names a compiled function by its slot in the table, and below that a place within it. */
export const SLOT_SHIFT = 16;
export const SLOTS = 1024;

/** What a compiled function may add to the record that it returns. */
export const enum Exit {
  /** No region can afford to run from here. */
  ToHandler = 1,
  /** This one instruction is for the interpreter. */
  ToInterpreter = 2,
  /** A helper has changed something that compiled code takes for granted. */
  Disturbed = 4,
  Mask = 7,
}

/** The first locals of every compiled function. The first two are its parameters. */
export const enum Local {
  Record,
  Place,
  /** The instructions executed, times 2^32, plus the cycles left: one addition updates both. */
  Fuel,
  Location,
}
export const FIXED_LOCALS: readonly Type[] = [Type.I64, Type.I32];
export const ONE_INSTRUCTION = 0x1_0000_0000;

/** The words that compiled functions share. */
export const enum Shared {
  /** The two halves of the fuel, between functions. */
  Remaining,
  Instructions,
  Disturbed,
  HasBreakpoints,
  /** A region has found too little of the slice left. */
  IsEnding,
  /** Since they were last taken: instructions that handlers have run, and calls of functions of any kind. */
  Handled,
  Crossings,
  /** Calls of handlers that are not in the main set. */
  Strays,
  Count,
}

/** What a builder makes. */
export interface Draft {
  readonly locals: readonly Type[];
  readonly body: Code;
  readonly helpers: readonly Helper[];
}

/** The table of compiled functions, and the loop in WebAssembly that goes from one to the next. */
export class Dispatcher {
  readonly shared: Int32Array;
  /** How many have been installed. */
  modules = 0;
  private readonly table = new WebAssembly.Table({ element: 'anyfunc', initial: SLOTS });
  private readonly freeSlots = Array.from({ length: SLOTS - 1 }, (_, index) => SLOTS - 1 - index);
  private readonly imports = new Map<Helper, Import>();
  private readonly dispatch: Compiled;
  /** What helpers have added to the slice since compiled code was entered. */
  private sliceChange = 0;

  constructor(
    private readonly front: FrontEnd,
    private readonly records: Records,
  ) {
    this.shared = front.memory.reserveWords(Shared.Count);
    const source = { locals: [Type.I32], body: this.loop(), imports: [] };
    this.dispatch = instantiate(source, front.memory.wasmMemory!, this.table);
  }

  addressOf(word: Shared): number {
    return this.shared.byteOffset + 4 * word;
  }

  /** Compiled code that adds to a shared word. */
  count(word: Shared, amount: Value = 1): Code {
    return store(4, this.addressOf(word), 0, add(load(4, this.addressOf(word)), amount));
  }

  get takingFuel(): Code {
    return setLocal(Local.Fuel, i64.load(this.addressOf(Shared.Remaining)));
  }

  get leavingFuel(): Code {
    return i64.store(this.addressOf(Shared.Remaining), getLocal(Local.Fuel));
  }

  takeSlot(): number {
    return this.freeSlots.pop()!;
  }

  install(slot: number, { locals, body, helpers }: Draft): Compiled {
    const imports = helpers.map((helper) => this.importOf(helper));
    const compiled = instantiate({ locals, body, imports }, this.front.memory.wasmMemory!);
    this.table.set(slot, compiled);
    this.modules++;
    return compiled;
  }

  free(slot: number): void {
    this.table.set(slot, null);
    this.freeSlots.push(slot);
  }

  /**
   * Runs from a record until JavaScript is needed, and leaves the processor up to date. Returns the record that it
   * stopped at, plus any `Exit`.
   */
  run(record: number, start = this.dispatch): number {
    const { front, shared } = this;
    const { clock, processor } = front;
    shared[Shared.Remaining] = clock.remaining;
    shared[Shared.Instructions] = 0;
    shared[Shared.Disturbed] = 0;
    shared[Shared.IsEnding] = 0;
    this.sliceChange = 0;
    front.enter();
    const stop = start(record, 0);
    front.leave(this.records.get(stop & ~Exit.Mask, Field.Location));
    const remaining = shared[Shared.Remaining];
    clock.remaining = remaining + this.sliceChange;
    // Cycles below zero have borrowed from the count.
    processor.instructions += shared[Shared.Instructions] + (remaining < 0 ? 1 : 0);
    return stop;
  }

  private loop(): Code {
    const [RECORD, PREVIOUS, ENTRY] = [0, 1, 2];
    const [record, previous, entry] = [RECORD, PREVIOUS, ENTRY].map(getLocal);
    const [again, done] = [Symbol('again'), Symbol('done')];
    const notes = this.records.notesOf(record);
    const pass = [
      branchIf(and(record, Exit.ToInterpreter | Exit.Disturbed), done),
      branchIf(less(load(4, this.addressOf(Shared.Remaining)), 1), done),
      ifThen(
        and(record, Exit.ToHandler),
        [
          setLocal(RECORD, and(record, ~Exit.Mask)),
          setLocal(ENTRY, load(4, notes, Note.Handler)),
          store(4, this.addressOf(Shared.IsEnding), 0, 1),
        ],
        [setLocal(ENTRY, load(4, record, Field.Run)), store(4, notes, Note.CameFrom, previous)],
      ),
      branchIf(isZero(entry), done),
      this.count(Shared.Crossings),
      setLocal(PREVIOUS, entry),
      setLocal(RECORD, callSlot(shr(entry, SLOT_SHIFT), record, and(entry, (1 << SLOT_SHIFT) - 1))),
      branch(again),
    ];
    return [block(done, loop(again, pass)), record];
  }

  /** A helper runs with the clock up to date, and compiled code is told if it has to stop. */
  private importOf(helper: Helper): Import {
    const { front, shared } = this;
    const { clock } = front;
    const withClock: Import = (a, b, c, remaining) => {
      clock.remaining = remaining;
      const result = helper(a, b, c);
      this.sliceChange += clock.remaining - remaining;
      if (clock.remaining !== remaining || !front.isCalm()) shared[Shared.Disturbed] = 1;
      return result;
    };
    if (!this.imports.has(helper)) this.imports.set(helper, withClock);
    return this.imports.get(helper)!;
  }
}
