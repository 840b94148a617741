import { add, and, isZero, load, ne, or, shl, sub, unsigned, type Value } from '../../../jit/wasm.ts';
import { Kind, Op, type Instruction } from '../instruction.ts';
import { Segment, Word } from '../registers.ts';
import type { State } from './state.ts';

/** Jumps, calls and returns. */
export function translateControl(state: State, instruction: Instruction): void {
  const { builder } = state;
  const { op, size, target } = instruction;
  const next = (state.location + instruction.length) & 0xffff;
  const isCall = op === Op.Call || op === Op.CallTo || op === Op.CallFar;
  if (isCall) builder.expectReturn(state.location + instruction.length);
  switch (op) {
    case Op.Jump:
    case Op.Call:
    case Op.JumpTo:
    case Op.CallTo: {
      const offset = target.kind === Kind.Relative ? next + target.value : state.place(instruction, target).read();
      if (isCall) state.push(size, next);
      return builder.jumpTo(state.near(offset));
    }
    case Op.JumpFar:
    case Op.CallFar: {
      const [offset, segment] = farPointer(state, instruction);
      if (isCall) state.push(size, state.location >>> 16, next);
      return builder.jumpTo(enterSegment(state, segment, offset));
    }
    case Op.Ret:
    case Op.Retf: {
      const [offset, segment] = state.pop(size, op === Op.Ret ? 1 : 2);
      state.set(Word.SP, 2, add(state.get(Word.SP, 2), target.value));
      return op === Op.Ret
        ? builder.returnTo(state.near(offset))
        : builder.returnTo(enterSegment(state, segment, offset));
    }
    default:
      builder.when(isTaken(state, instruction), () => {
        builder.spend(state.cpu.timing.taken);
        builder.jumpTo(state.near(next + target.value));
      });
  }
}

export function farPointer(state: State, instruction: Instruction): [offset: Value, segment: Value] {
  const { target, source, size } = instruction;
  if (target.kind === Kind.Immediate) return [target.value, source.value];
  const address = state.reach(instruction.segment, state.offsetOf(instruction), size + 2, false, false);
  return [state.builder.hold(load(size, address)), state.builder.hold(load(2, address, size))];
}

/** Loads CS, and gives the location. */
export function enterSegment(state: State, segment: Value, offset: Value): Value {
  state.loadSegment(Segment.CS, segment);
  return or(shl(segment, 16), unsigned(offset, 2));
}

function isTaken(state: State, { op, condition, addressMask }: Instruction): Value {
  const [EQUAL, UNEQUAL] = [4, 5];
  if (op === Op.JumpIf) return state.flags.holds(condition);
  const size = addressMask < 0 ? 4 : 2;
  if (op === Op.Jcxz) return isZero(unsigned(state.get(Word.CX, size), size));
  const counter = state.builder.hold(unsigned(sub(state.get(Word.CX, size), 1), size));
  state.set(Word.CX, size, counter);
  return op === Op.Loop ? counter : and(ne(counter, 0), state.flags.holds(op === Op.Loope ? EQUAL : UNEQUAL));
}
