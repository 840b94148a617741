// An instruction as the compiler sees it: a shape, and the numbers that its translation reads at run time or folds in.
import { cyclesOf, isTest, RETURNS, type Instruction } from '../decode.ts';
import { Span, spanOf } from '../fields.ts';
import { Op } from '../operations.ts';
import type { Saturn } from '../saturn.ts';

/** The operands of a record. */
export const enum Slot {
  Cycles,
  /** The address of register x in the buffer. */
  X,
  /** The address of register or pointer y, or else y itself. */
  Y,
  Value,
  /** The field's place, in bits; then its mask, in two words. */
  Shift,
  Mask,
  /** The number that it adds, takes away or loads, in its place, in two words. */
  Constant = Mask + 2,
}

/** P and the arithmetic mode are part of a location, so that every field is known when it is decoded. */
export const enum Context {
  PShift = 20,
  P = 15 << PShift,
  Decimal = 1 << 24,
}

/** These work in decimal when the processor is set to. */
export const ARITHMETIC = new Set([
  Op.Add,
  Op.Subtract,
  Op.SubtractFrom,
  Op.Increment,
  Op.Decrement,
  Op.Negate,
  Op.Complement,
]);
const ON_POINTER = new Set([
  Op.Load,
  Op.Store,
  Op.PointerAdd,
  Op.PointerSubtract,
  Op.PointerConstant,
  Op.PointerCopy,
  Op.PointerExchange,
]);
const WITH_PLAIN_Y = new Set([Op.IfBit, Op.IfStatus, Op.IfP, Op.IfCarry, Op.ReturnWithCarry, Op.SetStatus]);

/** All that a translation may take as given. */
export interface Shape {
  readonly op: Op;
  readonly isDecimal: boolean;
  /** For a transfer, how many nibbles; for a constant that is added, whether there is only one. */
  readonly count: number;
  /** For a test: it returns, in place of jumping. */
  readonly returns: boolean;
}

export function shapeOf({ spans }: Saturn, { form, field, extra }: Instruction, location: number): Shape {
  const { op } = form;
  const nibbles = spans[spanOf(field, pOf(location)) + Span.Count];
  const isSmall = (op === Op.AddConstant || op === Op.SubtractConstant) && nibbles === 1;
  return {
    op,
    isDecimal: (location & Context.Decimal) !== 0 && ARITHMETIC.has(op),
    count: op === Op.Load || op === Op.Store || isSmall ? nibbles : 0,
    returns: isTest(form) && extra === RETURNS,
  };
}

export function keyOf({ op, isDecimal, count, returns }: Shape): number {
  return op | (count << 8) | (isDecimal ? 1 << 16 : 0) | (returns ? 1 << 17 : 0);
}

export function operandsOf({ spans, registers }: Saturn, instruction: Instruction, location: number): number[] {
  const { op, x = 0, y = 0 } = instruction.form;
  const p = pOf(location);
  const span = spanOf(instruction.field, p);
  const shift = 4 * spans[span + Span.First];
  const isLoaded = op === Op.LoadConstant;
  const lowMask = spans[span + Span.LowMask];
  const highMask = spans[span + Span.HighMask];
  const maskTurn = isLoaded ? 4 * p : 0;
  const low = op === Op.Increment || op === Op.Decrement ? 1 : instruction.value;
  const high = isLoaded ? instruction.extra : 0;
  const turn = isLoaded ? 4 * p : shift;
  const array = ON_POINTER.has(op) ? registers.pointers : registers.words;
  return [
    cyclesOf(instruction, p),
    registers.words.byteOffset + 4 * x,
    WITH_PLAIN_Y.has(op) ? y : array.byteOffset + 4 * y,
    instruction.value,
    shift,
    halfTurned(lowMask, highMask, maskTurn),
    halfTurned(highMask, lowMask, maskTurn),
    halfTurned(low, high, turn),
    halfTurned(high, low, turn),
  ];
}

export function pOf(location: number): number {
  return (location & Context.P) >> Context.PShift;
}

/** What one half of 64 bits becomes when they are turned to the left. */
function halfTurned(half: number, other: number, bits: number): number {
  if (bits >= 32) return halfTurned(other, half, bits - 32);
  return bits === 0 ? half : (half << bits) | (other >>> (32 - bits));
}
