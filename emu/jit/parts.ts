// What a region is made of.
import { branch, getLocal, i64, ifThen, less, load, setLocal, store, Type, type Code, type Part } from './wasm.ts';

/** The first locals of every region. */
export const enum Local {
  Location,
  Remaining,
  /** The instructions executed, times 2^32, plus the cycles left: one addition updates both. */
  Fuel,
}

/** The words through which a region reports back. */
export const enum Report {
  Remaining,
  Instructions,
  /** The instruction at which it stopped is for the interpreter. */
  Interpret,
  /** A helper has changed something that compiled code takes for granted. */
  Disturbed,
  Count,
}

export const DISPATCH = Symbol('dispatch');
export const LEAVE = Symbol('leave');

/** A word of processor state, which a region keeps in a local from entry to exit. */
export class Register {
  /** How many of its low bytes the region uses. */
  size = 4;
  isWritten = false;

  constructor(
    readonly address: number,
    readonly local: number,
    private readonly type: Type,
  ) {}

  get loading(): Code {
    return setLocal(this.local, this.type === Type.I64 ? i64.load(this.address) : load(this.size, this.address));
  }

  get storing(): Code {
    const value = getLocal(this.local);
    return this.type === Type.I64 ? i64.store(this.address, value) : store(this.size, this.address, 0, value);
  }
}

/** A tree of instructions, entered only at the top. */
export class Block {
  readonly code: Part[] = [];
  readonly targets = new Set<number>();
  /** The most cycles that it can take. It is entered only with more left, so it never overshoots an event. */
  need = 0;
  /** How many instructions it holds, along all its paths. */
  size = 0;
  /** Flags that it sets before anything could see their old values. */
  readonly overwrites = new Set<Register>();

  constructor(readonly location: number) {}
}

export function enterIfAffordable(target: Block, first: Code = []): Code {
  return ifThen(less(target.need, i64.low(getLocal(Local.Fuel))), [first, branch(target)]);
}
