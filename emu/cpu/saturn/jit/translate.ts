import { add, and, bit, eq, isZero, ne, or, type Value } from '../../../jit/wasm.ts';
import { ADDRESS_MASK } from '../bus.ts';
import { cyclesOf, RETURNS, type Instruction } from '../decode.ts';
import { CYCLES_TO_JUMP } from '../instruction-set.ts';
import type { MemoryPort } from '../memory-port.ts';
import { Op } from '../operations.ts';
import { C } from '../registers.ts';
import { compareFields, translateField } from './fields.ts';
import { Context, extent, Word, type State } from './state.ts';
import { translateTransfer } from './transfers.ts';

/** `next` is the address of the instruction after it. */
export function translate(state: State, port: MemoryPort, instruction: Instruction, next: number): boolean {
  const { op } = instruction.form;
  state.builder.spend(cyclesOf(instruction, state.p));
  if (op <= Op.SetBit) return translateField(state, instruction);
  if (op <= Op.Store) translateTransfer(state, port, instruction);
  else if (op <= Op.PointerExchange) translatePointer(state, instruction);
  else if (op <= Op.IfCarry) translateTest(state, instruction);
  else return translateControl(state, instruction, next);
  return true;
}

function translatePointer(state: State, { form, field, value }: Instruction): void {
  const { builder } = state;
  const { op, x = 0, y = 0 } = form;
  const pointer = Word.Pointers + y;
  const before = builder.hold(state.get(pointer));
  if (op === Op.PointerAdd || op === Op.PointerSubtract) {
    const sum = add(before, op === Op.PointerAdd ? value : -value);
    state.setCarry(ne(and(sum, ~ADDRESS_MASK), 0));
    return state.set(pointer, and(sum, ADDRESS_MASK));
  }
  const mask = Number(extent(field, 0).mask);
  state.setBits(pointer, mask, op === Op.PointerConstant ? value : state.low(x));
  if (op === Op.PointerExchange) state.putLow(x, mask, before);
}

function translateTest(state: State, instruction: Instruction): void {
  const { builder, context } = state;
  const holds = builder.hold(outcome(state, instruction));
  if (instruction.form.op !== Op.IfCarry) state.setCarry(holds);
  builder.when(holds, () => {
    builder.spend(CYCLES_TO_JUMP);
    if (instruction.extra === RETURNS) builder.returnTo(or(state.pop(), context));
    else builder.jump(instruction.extra | context);
  });
}

function outcome(state: State, instruction: Instruction): Value {
  const { op, x = 0, y = 0 } = instruction.form;
  const { value } = instruction;
  if (op === Op.IfBit) return eq(bit(state.low(x), value), y);
  if (op === Op.IfStatus) return eq(bit(state.get(Word.Status), value), y);
  if (op === Op.IfP) return eq(eq(state.p, value), y);
  if (op === Op.IfHardwareClear) return isZero(and(state.get(Word.Hardware), value));
  return op === Op.IfCarry ? eq(state.get(Word.Carry), y) : compareFields(state, instruction);
}

function translateControl(state: State, { form, value }: Instruction, next: number): boolean {
  const { builder, context, p } = state;
  const { op, x = 0, y = 0 } = form;
  const setP = (to: number): void => builder.jump(next | (context & Context.Decimal) | ((to & 15) << Context.PShift));
  switch (op) {
    case Op.Jump:
    case Op.Call:
      if (op === Op.Call) {
        state.push(next);
        builder.expectReturn(next | context);
      }
      builder.jump(value | context);
      break;
    case Op.Return:
    case Op.ReturnWithCarry:
      if (op === Op.ReturnWithCarry) state.setCarry(y);
      builder.returnTo(or(state.pop(), context));
      break;
    case Op.JumpToRegister:
      builder.jumpTo(or(and(state.low(x), ADDRESS_MASK), context));
      break;
    case Op.ReadPc:
      state.putLow(x, ADDRESS_MASK, next);
      break;
    case Op.Push:
      state.push(and(state.low(C), ADDRESS_MASK));
      break;
    case Op.Pop:
      state.putLow(C, ADDRESS_MASK, state.pop());
      break;
    case Op.SetP:
      setP(value);
      break;
    case Op.IncrementP:
    case Op.DecrementP:
      state.setCarry(eq(p, op === Op.IncrementP ? 15 : 0));
      setP(op === Op.IncrementP ? p + 1 : p - 1);
      break;
    case Op.SetMode:
      builder.jump(next | (context & ~Context.Decimal) | (y * Context.Decimal));
      break;
    case Op.SetStatus:
      state.setBits(Word.Status, 1 << value, -y);
      break;
    case Op.ClearHardware:
      state.setBits(Word.Hardware, value, 0);
      break;
    default:
      return false;
  }
  return true;
}
