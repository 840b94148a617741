import { add, and, eq, or, rotl, rotr, sar, select, signed, sub, unsigned, type Value } from '../../../jit/wasm.ts';
import { Kind, Op } from '../instruction.ts';
import { Word } from '../registers.ts';
import { Slot } from './operands.ts';
import type { State } from './state.ts';

const GENERAL_WORDS = [Word.AX, Word.CX, Word.DX, Word.BX, Word.SP, Word.BP, Word.SI, Word.DI];

export function translateMove(state: State): boolean {
  const { flags, addressSize } = state;
  const { op, size, target, source, condition, addressMask } = state.instruction;
  const write = (value: Value): void => state.target(true).write(value);
  switch (op) {
    case Op.Mov:
      write(state.source().read());
      break;
    case Op.Movzx:
    case Op.Movsx:
      write((op === Op.Movzx ? unsigned : signed)(state.source().read(), source.size));
      break;
    case Op.Cmov:
      write(select(flags.holds(condition), state.source().read(), state.target().read()));
      break;
    case Op.Set:
      write(flags.holds(condition));
      break;
    case Op.Lea:
      write(state.offset);
      break;
    case Op.Xchg:
    case Op.Xadd: {
      const [first, second] = [state.target(true), state.source()];
      const [left, right] = [first.read(), second.read()];
      second.write(left);
      first.write(op === Op.Xadd ? flags.add(left, right, size) : right);
      break;
    }
    case Op.Xlat: {
      const entry = and(add(state.get(Word.BX, addressSize), unsigned(state.get(Word.AX, 1), 1)), addressMask);
      state.set(Word.AX, 1, state.inMemory(state.dataSegment, entry, 1, false).read());
      break;
    }
    case Op.Bswap: {
      const value = state.target().read();
      write(size === 2 ? 0 : or(rotr(and(value, 0x00ff00ff), 8), rotl(and(value, 0xff00ff00), 8)));
      break;
    }
    case Op.Cbw:
      state.set(Word.AX, size, signed(state.get(Word.AX, size / 2), size / 2));
      break;
    case Op.Cwd:
      state.set(Word.DX, size, sar(signed(state.get(Word.AX, size), size), 31));
      break;
    default:
      return (op === Op.Nop || op === Op.Wait) && target.kind === Kind.None;
  }
  return true;
}

export function translateStack(state: State): boolean {
  const { builder } = state;
  const { op, size, target } = state.instruction;
  switch (op) {
    case Op.Push:
      state.push(size, state.target().read());
      break;
    case Op.Pop: {
      // An address made from ESP would use its value after the pop.
      if (target.kind === Kind.Memory && state.addressSize === 4) {
        builder.bailIf(eq(builder.operand(Slot.Base), state.addressOf(Word.SP)));
      }
      const place = state.target(true);
      place.write(state.pop(size)[0]);
      break;
    }
    case Op.Pusha:
      state.push(size, ...GENERAL_WORDS.map((word) => state.get(word, size)));
      break;
    case Op.Popa:
      for (const [word, value] of state.pop(size, 8).reverse().entries()) {
        if (word !== Word.SP) state.set(word, size, value);
      }
      break;
    case Op.Enter: {
      const localBytes = unsigned(builder.operand(Slot.Target), 2);
      builder.bailIf(and(builder.operand(Slot.Source), 31));
      if (state.isGuarded) state.probeStack(add(localBytes, size), size);
      state.push(size, state.get(Word.BP, size));
      state.set(Word.BP, size, state.get(Word.SP, size));
      state.dropFromStack(sub(0, localBytes));
      break;
    }
    case Op.Leave:
      state.set(Word.BP, size, state.pop(size, 1, Word.BP)[0]);
      break;
    default:
      return false;
  }
  return true;
}
