import type { Builder } from '../../../jit/builder.ts';
import type { Register } from '../../../jit/parts.ts';
import { and, i64, or, Type, type Code, type Value } from '../../../jit/wasm.ts';
import { ADDRESS_MASK } from '../bus.ts';
import { extentOf } from '../fields.ts';
import { RETURN_LEVELS } from '../registers.ts';

/** The words through which compiled code takes and gives back the registers. */
export const enum Word {
  /** A to R4, in two words each. */
  Wide,
  Returns = 18,
  Pointers = 26,
  Carry = 28,
  Status,
  Hardware,
  Crc,
  Count,
}

/** P and the arithmetic mode are part of a compiled location, so every field is known when it is compiled. */
export const enum Context {
  PShift = 20,
  Decimal = 1 << 24,
}

export interface Extent {
  /** In bits. */
  readonly shift: number;
  /** In nibbles. */
  readonly count: number;
  readonly mask: bigint;
}

export function extent(field: number, p: number): Extent {
  const [first, count] = extentOf(field, p);
  return { shift: 4 * first, count, mask: ((1n << BigInt(4 * count)) - 1n) << BigInt(4 * first) };
}

/** The registers of a region that is being compiled. A to R4 are 64-bit values. */
export class State {
  /** The bits of the current instruction's location that are not its address. */
  context = 0;

  constructor(
    readonly builder: Builder,
    private readonly wordsAddress: number,
  ) {}

  get p(): number {
    return (this.context >> Context.PShift) & 15;
  }

  wide(x: number): Code {
    return this.builder.get(this.register(Word.Wide + x, Type.I64)) as Code;
  }

  /** A field, in its place, with zeros around it. */
  field(x: number, mask: bigint): Code {
    return this.builder.hold(i64.and(this.wide(x), i64.constant(mask)), Type.I64);
  }

  put(x: number, mask: bigint, value: Code): void {
    const merged = i64.or(i64.and(this.wide(x), i64.constant(~mask)), i64.and(value, i64.constant(mask)));
    this.builder.set(this.register(Word.Wide + x, Type.I64), merged);
  }

  /** The low 32 bits. */
  low(x: number): Value {
    return i64.low(this.wide(x));
  }

  putLow(x: number, mask: number, value: Value): void {
    this.put(x, BigInt(mask), i64.widen(value, false));
  }

  get(word: Word): Value {
    return this.builder.get(this.register(word));
  }

  set(word: Word, value: Value): void {
    this.builder.set(this.register(word), value);
  }

  setBits(word: Word, mask: number, value: Value): void {
    this.set(word, or(and(this.get(word), ~mask), and(value, mask)));
  }

  /** From held values. */
  setCarry(formula: Value): void {
    this.builder.defer(this.register(Word.Carry), formula);
  }

  push(address: Value): void {
    for (let level = RETURN_LEVELS - 1; level > 0; level--)
      this.set(Word.Returns + level, this.get(Word.Returns + level - 1));
    this.set(Word.Returns, address);
  }

  pop(): Value {
    const top = this.builder.hold(and(this.get(Word.Returns), ADDRESS_MASK));
    for (let level = 1; level < RETURN_LEVELS; level++)
      this.set(Word.Returns + level - 1, this.get(Word.Returns + level));
    this.set(Word.Returns + RETURN_LEVELS - 1, 0);
    return top;
  }

  private register(word: number, type = Type.I32): Register {
    return this.builder.register(this.wordsAddress + 4 * word, type);
  }
}
