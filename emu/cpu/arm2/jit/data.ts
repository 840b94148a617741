import {
  add,
  and,
  below,
  bit,
  clz,
  isZero,
  less,
  mul,
  not,
  or,
  rotr,
  sar,
  select,
  shl,
  shr,
  sub,
  xor,
  type Value,
} from '../../../jit/wasm.ts';
import { isComparison, Operand, Operation, Shift } from '../decode.ts';
import { LR, PC } from '../registers.ts';
import { LONGEST_MULTIPLY } from '../timing.ts';
import { bailIfUnmasked, restoreR15, writeStatus } from './modes.ts';
import { Slot } from './operands.ts';
import { Status, type State } from './state.ts';

/** The barrel shifter, for amounts from 0 to 255. */
export function shifted(state: State, value: Value, shift: Shift, amount: Value): Value {
  const fits = below(amount, 32);
  switch (shift) {
    case Shift.Lsl:
      return select(fits, shl(value, amount), 0);
    case Shift.Lsr:
      return select(fits, shr(value, amount), 0);
    case Shift.Asr:
      return sar(value, select(fits, amount, 31));
    case Shift.Ror:
      return rotr(value, amount);
    case Shift.Rrx:
      return or(shr(value, 1), shl(state.status(Status.Carry), 31));
  }
}

/** The last bit shifted out, for amounts from 1 to 255. */
function shiftedOut(value: Value, shift: Shift, amount: Value): Value {
  const last = bit(value, shift === Shift.Lsl ? sub(32, amount) : sub(amount, 1));
  if (shift === Shift.Ror) return last;
  return select(below(32, amount), shift === Shift.Asr ? shr(value, 31) : 0, last);
}

/** The second operand, and the shifter's carry if it has one and that is wanted. */
function secondOperand(state: State, ahead: number, wantsCarry: boolean): [Value, Value?] {
  const { builder, instruction } = state;
  const { operand, shift } = instruction;
  if (operand === Operand.Immediate) {
    const value = builder.hold(builder.operand(Slot.Value));
    return wantsCarry && instruction.amount !== 0 ? [value, shr(value, 31)] : [value];
  }
  const plain = builder.hold(state.readWithStatus('rm', ahead));
  if (operand === Operand.Register) return [plain];
  const byRegister = operand === Operand.ShiftedByRegister;
  const amount = builder.hold(byRegister ? and(state.read('rs'), 0xff) : builder.operand(Slot.Amount));
  const result = builder.hold(shifted(state, plain, shift, amount));
  if (!wantsCarry) return [result];
  const carry = shiftedOut(plain, shift, amount);
  return [result, byRegister ? select(amount, carry, builder.hold(state.status(Status.Carry))) : carry];
}

const LOGIC: Partial<Record<Operation, (a: Value, b: Value) => Value>> = {
  [Operation.And]: and,
  [Operation.Tst]: and,
  [Operation.Eor]: xor,
  [Operation.Teq]: xor,
  [Operation.Orr]: or,
  [Operation.Mov]: (_, b) => b,
  [Operation.Bic]: (a, b) => and(a, not(b)),
  [Operation.Mvn]: (_, b) => not(b),
};

function arithmetic(state: State, operation: Operation, first: Value, second: Value, setFlags: boolean): Value {
  const { builder } = state;
  const [a, b] = operation === Operation.Rsb || operation === Operation.Rsc ? [second, first] : [first, second];
  const adds = operation === Operation.Add || operation === Operation.Adc || operation === Operation.Cmn;
  const takesCarry = operation >= Operation.Adc && operation <= Operation.Rsc;
  const addend = adds ? b : not(b);
  const sum = builder.hold(takesCarry ? add(add(a, addend), state.status(Status.Carry)) : adds ? add(a, b) : sub(a, b));
  if (!setFlags) return sum;
  const plainCarry = adds ? below(sum, a) : isZero(below(a, b));
  state.setFlag(Status.Carry, takesCarry ? shr(or(and(a, addend), and(or(a, addend), not(sum))), 31) : plainCarry);
  state.setFlag(Status.Overflow, and(xor(a, sum), xor(addend, sum)));
  return sum;
}

/** Where a `condition` is given, the register keeps its value unless that holds. */
export function translateData(state: State, condition: Value = 1): void {
  const { builder, instruction } = state;
  const { operation, rd, status } = instruction;
  const setFlags = status && rd !== PC;
  const logic = LOGIC[operation];
  const ahead = instruction.operand === Operand.ShiftedByRegister ? 12 : 8;
  const hasFirst = operation !== Operation.Mov && operation !== Operation.Mvn;
  const a = hasFirst ? builder.hold(state.read('rn', ahead)) : 0;
  const [b, carry] = secondOperand(state, ahead, setFlags && logic !== undefined);
  const result = logic ? builder.hold(logic(a, b)) : arithmetic(state, operation, a, b, setFlags);
  if (setFlags) state.setSignAndZero(result);
  if (setFlags && logic && carry !== undefined) state.setFlag(Status.Carry, carry);

  if (status && rd === PC) {
    bailIfUnmasked(state, result);
    return isComparison(operation) ? writeStatus(state, result) : restoreR15(state, result);
  }
  if (isComparison(operation)) return;
  if (rd === PC) return state.branch(result);
  state.write('rd', select(condition, result, state.read('rd')));
  // A call through a register or a table links by hand.
  if (rd === LR && instruction.operand === Operand.Register && instruction.rm === PC) builder.expectReturn(state.pc(8));
}

export function translateMultiply(state: State): void {
  const { builder } = state;
  const { accumulate, status } = state.instruction;
  const multiplier = builder.hold(state.read('rs'));
  const result = builder.hold(add(mul(state.read('rm'), multiplier), accumulate ? state.read('rn') : 0));
  const ticks = builder.hold(shr(sub(34, clz(multiplier)), 1));
  builder.spend(select(less(ticks, LONGEST_MULTIPLY), ticks, LONGEST_MULTIPLY), LONGEST_MULTIPLY);
  state.write('rd', result);
  if (status) state.setSignAndZero(result);
}
