import {
  add,
  and,
  load,
  or,
  rotl,
  rotr,
  sar,
  select,
  shr,
  signed,
  sub,
  unsigned,
  xor,
  type Value,
} from '../../../jit/wasm.ts';
import { Kind, Op, type Instruction, type Operand } from '../instruction.ts';
import { Flag, Segment, Word } from '../registers.ts';
import { farPointer } from './control.ts';
import type { State } from './state.ts';

const GENERAL_WORDS = [Word.AX, Word.CX, Word.DX, Word.BX, Word.SP, Word.BP, Word.SI, Word.DI];

const segmentOf = ({ word }: Operand): Segment => word - Word.Selectors;

/** Moves, the stack and the flags. A load of SS is left to the interpreter, which holds interrupts off after it. */
export function translateMove(state: State, instruction: Instruction): boolean {
  const { builder, flags } = state;
  const { op, size, target, source, extra } = instruction;
  const read = (operand: Operand): Value => state.place(instruction, operand).read();
  const write = (value: Value): void => state.place(instruction, target, true).write(value);
  switch (op) {
    case Op.Mov:
      write(read(source));
      break;
    case Op.Movzx:
    case Op.Movsx:
      write((op === Op.Movzx ? unsigned : signed)(read(source), source.size));
      break;
    case Op.Cmov:
      write(select(flags.holds(instruction.condition), read(source), read(target)));
      break;
    case Op.Set:
      write(flags.holds(instruction.condition));
      break;
    case Op.Lea:
      write(state.offsetOf(instruction));
      break;
    case Op.Xchg: {
      const [first, second] = [state.place(instruction, target, true), state.place(instruction, source)];
      const [left, right] = [first.read(), second.read()];
      second.write(left);
      first.write(right);
      break;
    }
    case Op.Xlat: {
      if (instruction.addressMask < 0) return false;
      const entry = unsigned(add(state.get(Word.BX, 2), unsigned(state.get(Word.AX, 1), 1)), 2);
      state.set(Word.AX, 1, load(1, state.reach(instruction.segment, entry, 1, false, true)));
      break;
    }
    case Op.Bswap:
      write(size === 2 ? 0 : or(rotr(and(read(target), 0x00ff00ff), 8), rotl(and(read(target), 0xff00ff00), 8)));
      break;
    case Op.Cbw:
      state.set(Word.AX, size, signed(state.get(Word.AX, size), size / 2));
      break;
    case Op.Cwd:
      state.set(Word.DX, size, sar(signed(state.get(Word.AX, size), size), 31));
      break;

    case Op.MovSegment:
    case Op.PopSegment:
      if (segmentOf(target) === Segment.SS) return false;
      state.loadSegment(segmentOf(target), op === Op.MovSegment ? read(source) : state.pop(size)[0]);
      break;
    case Op.LoadFar: {
      if (segmentOf(extra) === Segment.SS) return false;
      const [offset, segment] = farPointer(state, instruction);
      state.loadSegment(segmentOf(extra), segment);
      write(offset);
      break;
    }

    case Op.Push:
      state.push(size, read(target));
      break;
    case Op.Pop:
      if (target.kind !== Kind.Register) return false;
      write(state.pop(size)[0]);
      break;
    case Op.Pusha:
      state.push(size, ...GENERAL_WORDS.map((word) => state.get(word, size)));
      break;
    case Op.Popa:
      for (const [word, value] of state.pop(size, 8).reverse().entries()) {
        if (word !== Word.SP) state.set(word, size, value);
      }
      break;
    case Op.Enter:
      if (source.value & 31) return false;
      state.push(size, state.get(Word.BP, size));
      state.set(Word.BP, size, state.get(Word.SP, size));
      state.set(Word.SP, 2, sub(state.get(Word.SP, 2), target.value));
      break;
    case Op.Leave:
      state.set(Word.BP, size, state.pop(size, 1, Word.BP)[0]);
      break;

    case Op.Salc:
      state.set(Word.AX, 1, sub(0, flags.get(Word.Carry)));
      break;
    case Op.Lahf:
      state.set(Word.AX, 1, flags.lowByte, 8);
      break;
    case Op.Sahf:
      flags.lowByte = builder.hold(shr(state.get(Word.AX, 2), 8));
      break;
    case Op.Cmc:
      flags.set(Word.Carry, builder.hold(xor(flags.get(Word.Carry), 1)));
      break;
    case Op.Clc:
    case Op.Stc:
      flags.set(Word.Carry, op - Op.Clc);
      break;
    case Op.Cld:
    case Op.Std:
      flags.set(Word.Control, or(and(flags.get(Word.Control), ~Flag.Direction), op === Op.Std ? Flag.Direction : 0));
      break;
    default:
      return op === Op.Nop && target.kind === Kind.None;
  }
  return true;
}
