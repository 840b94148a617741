// The compiled forms of ../arithmetic.ts.
import {
  and,
  bit,
  divide,
  eq,
  i64,
  isZero,
  mul,
  ne,
  or,
  sar,
  shl,
  shr,
  signed,
  sub,
  Type,
  unsigned,
  xor,
  type Value,
} from '../../../jit/wasm.ts';
import { Kind, Op, type Instruction } from '../instruction.ts';
import { Word } from '../registers.ts';
import type { State } from './state.ts';

/** ADD to NEG. */
export function translateAlu(state: State, instruction: Instruction): void {
  const { flags, builder } = state;
  const { op } = instruction;
  const { size } = instruction.target;
  const writes = op !== Op.Cmp && op !== Op.Test;
  const target = state.place(instruction, instruction.target, writes);
  const right = state.place(instruction, instruction.source).read();
  const left = target.read();
  const carry = op === Op.Adc || op === Op.Sbb ? builder.hold(flags.get(Word.Carry)) : 0;
  let result: Value;
  if (op === Op.Add || op === Op.Adc) result = flags.add(left, right, size, carry);
  else if (op === Op.Sub || op === Op.Sbb || op === Op.Cmp) result = flags.subtract(left, right, size, carry);
  else if (op === Op.Inc) result = flags.add(left, 1, size, null);
  else if (op === Op.Dec) result = flags.subtract(left, 1, size, null);
  else if (op === Op.Neg) result = flags.subtract(0, left, size);
  else if (op === Op.Not) result = xor(left, -1);
  else flags.setLogical((result = builder.hold((op === Op.Xor ? xor : op === Op.Or ? or : and)(left, right))), size);
  if (writes) target.write(result);
}

/** ROL to SHRD. Rotations through the carry are compiled only by a constant within their width. */
export function translateShift(state: State, instruction: Instruction): boolean {
  const { flags, builder, cpu } = state;
  const { op, source } = instruction;
  const { size } = instruction.target;
  const isDouble = op >= Op.Shld;
  if ((op === Op.Rcl || op === Op.Rcr) && (source.kind === Kind.Register || (source.value & 31) > 8 * size))
    return false;
  const target = state.place(instruction, instruction.target, true);
  const count = builder.hold(and(state.place(instruction, isDouble ? instruction.extra : source).read(), 31));
  const shift = (): void => {
    const value = target.read();
    if (!isDouble && source.kind === Kind.Register && cpu.timing.shiftStep > 0) builder.spend(count, 31);
    const [formula, carry] = isDouble
      ? shiftedDouble(op, value, state.place(instruction, source).read(), count, size)
      : shifted(state, op, value, count, size);
    const result = builder.hold(formula);
    const top = shl(result, 32 - 8 * size);
    const leftward = op === Op.Shl || op === Op.Rol || op === Op.Rcl;
    const before = isDouble ? shl(value, 32 - 8 * size) : leftward ? shl(carry, 31) : shl(top, 1);
    flags.set(Word.Carry, carry);
    flags.set(Word.Overflow, xor(top, before));
    if (op >= Op.Shl) flags.setResult(result, size);
    target.write(result);
  };
  if (typeof count !== 'number') builder.when(count, shift);
  else if (count > 0) shift();
  return true;
}

function shifted(state: State, op: Op, value: Value, count: Value, size: number): [result: Value, carry: Value] {
  const width = 8 * size;
  const bits = unsigned(value, size);
  const [near, far] = [and(count, width - 1), and(sub(0, count), width - 1)];
  const carryIn = (): Value => state.builder.hold(state.flags.get(Word.Carry));
  switch (op) {
    case Op.Shl:
      return [shl(value, count), shr(shl(shl(value, 32 - width), sub(count, 1)), 31)];
    case Op.Shr:
      return [shr(bits, count), bit(bits, sub(count, 1))];
    case Op.Sar:
      return [sar(signed(value, size), count), bit(signed(value, size), sub(count, 1))];
    case Op.Rol:
      return [or(shl(bits, near), shr(bits, far)), bit(bits, far)];
    case Op.Ror:
      return [or(shr(bits, near), shl(bits, far)), bit(bits, and(sub(count, 1), width - 1))];
    case Op.Rcl:
      return [
        or(or(shl(bits, count), shl(carryIn(), sub(count, 1))), shr(shr(bits, 1), sub(width, count))),
        bit(bits, sub(width, count)),
      ];
    default:
      return [or(shr(bits, count), shl(or(shl(bits, 1), carryIn()), sub(width, count))), bit(bits, sub(count, 1))];
  }
}

function shiftedDouble(op: Op, value: Value, fill: Value, count: Value, size: number): [result: Value, carry: Value] {
  const rest = sub(32, count);
  const join = (high: Value, low: Value): Value => or(shl(high, 16), unsigned(low, 2));
  if (op === Op.Shld) {
    const [high, low] = size === 4 ? [value, fill] : [join(value, fill), shl(value, 16)];
    return [shr(or(shl(high, count), shr(low, rest)), 32 - 8 * size), bit(high, rest)];
  }
  const [high, low] = size === 4 ? [fill, value] : [value, join(fill, value)];
  return [or(shr(low, count), shl(high, rest)), bit(low, sub(count, 1))];
}

/** The halves of a product. CF and OF say whether the high one matters. */
function multiply({ builder, flags }: State, a: Value, b: Value, size: number, isSigned: boolean): [Value, Value] {
  const extend = isSigned ? signed : unsigned;
  const low = builder.hold(mul(extend(a, size), extend(b, size)));
  const high = size === 4 ? i64.high(i64.mul(i64.widen(a, isSigned), i64.widen(b, isSigned))) : sar(low, 8 * size);
  flags.setOverflowed(ne(high, isSigned ? sar(signed(low, size), 31) : 0));
  return [low, high];
}

export function translateMultiply(state: State, instruction: Instruction): void {
  const { op, size, extra } = instruction;
  const target = state.place(instruction, instruction.target);
  if (op === Op.ImulInto) {
    const right = state.place(instruction, instruction.source).read();
    return target.write(multiply(state, extra.kind === Kind.None ? target.read() : extra.value, right, size, true)[0]);
  }
  const accumulator = state.builder.hold(state.get(Word.AX, size));
  setPair(state, size, ...multiply(state, accumulator, target.read(), size, op === Op.Imul));
}

/** A quotient that does not fit is left to the interpreter, as is a divisor of -1, on which WebAssembly can trap. */
export function translateDivide(state: State, instruction: Instruction): void {
  const { builder } = state;
  const { size } = instruction;
  const isSigned = instruction.op === Op.Idiv;
  const extend = isSigned ? signed : unsigned;
  const divisor = builder.hold(extend(state.place(instruction, instruction.target).read(), size));
  builder.bailIf(or(isZero(divisor), isSigned ? eq(divisor, -1) : 0));
  const low = builder.hold(state.get(Word.AX, size));
  let quotient: Value;
  if (size === 4) {
    const dividend = i64.join(state.get(Word.DX, 4), low);
    const long = builder.hold(i64.divide(dividend, i64.widen(divisor, isSigned), isSigned), Type.I64);
    quotient = builder.hold(i64.low(long));
    builder.bailIf(i64.ne(long, i64.widen(quotient, isSigned)));
  } else {
    const dividend = size === 1 ? extend(low, 2) : or(shl(state.get(Word.DX, 2), 16), unsigned(low, 2));
    quotient = builder.hold(divide(dividend, divisor, isSigned));
    builder.bailIf(ne(quotient, extend(quotient, size)));
  }
  setPair(state, size, quotient, sub(low, mul(quotient, divisor)));
}

/** AAM and AAD. */
export function translateDigits(state: State, { op, target }: Instruction): boolean {
  const { builder, flags } = state;
  const base = target.value & 0xff;
  if (base === 0) return false;
  const digits = builder.hold(state.get(Word.AX, 2));
  if (op === Op.Aad) {
    setPair(state, 1, flags.add(digits, builder.hold(mul(shr(digits, 8), base)), 1), 0);
    return true;
  }
  const tens = builder.hold(divide(unsigned(digits, 1), base, false));
  const units = builder.hold(sub(digits, mul(tens, base)));
  setPair(state, 1, units, tens);
  flags.setLogical(units, 1);
  return true;
}

function setPair(state: State, size: number, low: Value, high: Value): void {
  if (size === 1) return state.set(Word.AX, 2, or(shl(high, 8), unsigned(low, 1)));
  state.set(Word.AX, size, low);
  state.set(Word.DX, size, high);
}
