// The compiled forms of ../alu.ts. Decimal arithmetic is left to the interpreter.
import { i64, isZero, or, select, Type, type Code, type Value } from '../../../jit/wasm.ts';
import type { Instruction } from '../decode.ts';
import { Op } from '../operations.ts';
import { STICKY_BIT } from '../registers.ts';
import { Context, extent, Word, type State } from './state.ts';

const ALL = -1n;

/** The operations from `Add` to `SetBit`. */
export function translateField(state: State, { form, field, value, extra }: Instruction): boolean {
  const { op, x = 0, y = 0 } = form;
  const { shift, count, mask } = extent(field, state.p);
  const isConstant = op === Op.AddConstant || op === Op.SubtractConstant;
  if (isConstant ? count === 1 : op <= Op.Complement && state.context & Context.Decimal) return false;

  const put = (result: Code): void => state.put(x, mask, result);
  const own = (): Code => state.field(x, mask);
  const other = (): Code => state.field(y, mask);
  const small = (amount: number): Code => i64.constant(BigInt(amount) << BigInt(shift));
  const add = (left: Code, right: Code): void => {
    const sum = state.builder.hold(i64.and(i64.add(left, right), i64.constant(mask)), Type.I64);
    state.setCarry(i64.below(sum, left));
    put(sum);
  };
  const subtract = (left: Code, right: Code): void => {
    state.setCarry(i64.below(left, right));
    put(i64.sub(left, right));
  };
  const stickIfAny = (lost: bigint): void => {
    const isClean = i64.isZero(state.field(x, lost));
    state.set(Word.Hardware, or(state.get(Word.Hardware), select(isClean, 0, STICKY_BIT)));
  };
  const shiftRight = (bits: number): void => {
    stickIfAny(((1n << BigInt(bits)) - 1n) << BigInt(shift));
    put(i64.shr(own(), bits));
  };
  const operations: Partial<Record<Op, () => void>> = {
    [Op.Add]: () => add(own(), other()),
    [Op.Subtract]: () => subtract(own(), other()),
    [Op.SubtractFrom]: () => subtract(other(), own()),
    [Op.Increment]: () => add(own(), small(1)),
    [Op.Decrement]: () => subtract(own(), small(1)),
    [Op.AddConstant]: () => add(own(), small(value)),
    [Op.SubtractConstant]: () => subtract(own(), small(value)),
    [Op.Negate]: () => subtract(small(0), own()),
    [Op.Complement]: () => subtract(i64.constant(mask), own()),
    [Op.Clear]: () => put(small(0)),
    [Op.Copy]: () => put(other()),
    [Op.Exchange]: () => {
      const before = own();
      put(other());
      state.put(y, mask, before);
    },
    [Op.And]: () => put(i64.and(own(), other())),
    [Op.Or]: () => put(i64.or(own(), other())),
    [Op.ShiftLeft]: () => put(i64.shl(own(), 4)),
    [Op.ShiftRight]: () => shiftRight(4),
    [Op.ShiftRightBit]: () => shiftRight(1),
    [Op.RotateLeft]: () => state.put(x, ALL, i64.rotl(state.wide(x), 4)),
    [Op.RotateRight]: () => {
      stickIfAny(15n);
      state.put(x, ALL, i64.rotl(state.wide(x), 60));
    },
    [Op.LoadConstant]: () => {
      const fromP = BigInt(4 * state.p);
      state.put(x, (mask << fromP) | (mask >> (64n - fromP)), i64.rotl(i64.join(extra, value), 4 * state.p));
    },
    [Op.ClearBit]: () => state.putLow(x, 1 << value, 0),
    [Op.SetBit]: () => state.putLow(x, 1 << value, -1),
  };
  operations[op]!();
  return true;
}

/** The tests from `IfEqual` to `IfNotGreater`, as 0 or 1. */
export function compareFields(state: State, { form, field }: Instruction): Value {
  const { op, x = 0, y = 0 } = form;
  const { mask } = extent(field, state.p);
  const left = state.field(x, mask);
  const right = op === Op.IfZero || op === Op.IfNonZero ? i64.constant(0) : state.field(y, mask);
  if (op === Op.IfEqual || op === Op.IfZero) return isZero(i64.ne(left, right));
  if (op === Op.IfUnequal || op === Op.IfNonZero) return i64.ne(left, right);
  const isLess = op === Op.IfLess || op === Op.IfNotLess ? i64.below(left, right) : i64.below(right, left);
  return op === Op.IfLess || op === Op.IfGreater ? isLess : isZero(isLess);
}
