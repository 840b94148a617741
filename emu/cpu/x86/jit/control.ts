import { and, below, isZero, load, ne, or, shl, shr, sub, unsigned, type Value } from '../../../jit/wasm.ts';
import { Kind, Op } from '../instruction.ts';
import { Condition, Segment, Word } from '../registers.ts';
import { Slot } from './operands.ts';
import type { State } from './state.ts';

const CODE_SELECTOR = Word.Selectors + Segment.CS;

/** Jumps, calls and returns within the code segment. */
export function translateNear(state: State): boolean {
  const { builder } = state;
  const { op, size } = state.instruction;
  const pushReturn = (): void => {
    state.push(size, state.isGuarded ? builder.nextLocation : and(builder.nextLocation, 0xffff));
    builder.expectReturn(builder.nextLocation);
  };
  switch (op) {
    case Op.Jump:
    case Op.Call:
      if (op === Op.Call) pushReturn();
      builder.takeJump();
      break;
    case Op.JumpTo:
    case Op.CallTo: {
      const offset = state.target().read();
      state.checkLanding(offset);
      if (op === Op.CallTo) pushReturn();
      builder.jumpTo(state.near(offset));
      break;
    }
    case Op.Ret: {
      const [offset] = state.pop(size, 1, Word.SP, ([popped]) => state.checkLanding(popped));
      dropArguments(state);
      builder.returnTo(state.near(offset));
      break;
    }
    default:
      builder.takeJumpIf(isTaken(state), state.cpu.timing.taken);
  }
  return true;
}

export function translateFar(state: State): boolean {
  const { builder } = state;
  const { op, size, target } = state.instruction;
  if (op === Op.Retf) {
    popFar(state, 2, { finish: () => dropArguments(state) });
    return true;
  }
  const isDirect = target.kind === Kind.Immediate;
  const [offset, segment] = isDirect ? [builder.operand(Slot.Target), builder.operand(Slot.Source)] : farPointer(state);
  if (state.usesSelectors) {
    const jump = approach(state, segment, offset);
    if (op === Op.CallFar) state.push(size, load(4, state.addressOf(CODE_SELECTOR)), builder.nextLocation);
    jump();
    return true;
  }
  if (op === Op.CallFar) {
    state.push(size, ...returnAddress(state));
    builder.expectReturn(builder.nextLocation);
  }
  const location = enterSegment(state, segment, offset);
  if (isDirect) builder.takeJump();
  else builder.jumpTo(location);
  return true;
}

/** What RETF and IRET do between them. Both steps are given all that is popped, and only `check` may bail. */
interface Steps {
  check?(popped: Value[]): void;
  finish(popped: Value[]): void;
}

/** Pops `count` values, and returns to the address in the first two. */
export function popFar(state: State, count: number, { check, finish }: Steps): void {
  let jump!: () => void;
  const popped = state.pop(state.instruction.size, count, Word.SP, (values) => {
    const [offset, segment] = values;
    check?.(values);
    if (state.usesSelectors) jump = approach(state, segment, offset);
    else jump = () => state.builder.returnTo(enterSegment(state, segment, offset));
  });
  finish(popped);
  jump();
}

/** Bails unless a selector is of code at this level, which holds the offset. Gives what makes the jump. */
function approach(state: State, selector: Value, offset: Value): () => void {
  const location = state.builder.hold(unsigned(offset, state.instruction.size));
  const code = state.helpers.selectors.prove(state, Segment.CS, selector);
  state.builder.bailIf(below(code.limit, location));
  return () => state.jumpInMode(code.install(state.addressOf(CODE_SELECTOR)), location);
}

/** CS and the next instruction's IP. */
export function returnAddress({ builder }: State): [segment: Value, offset: Value] {
  const next = builder.hold(builder.nextLocation);
  return [shr(next, 16), and(next, 0xffff)];
}

/** From the memory operand. */
export function farPointer(state: State): [offset: Value, segment: Value] {
  const { builder, instruction, cpu } = state;
  const { size } = instruction;
  const offset = builder.hold(state.offset);
  if (state.addressSize === 2 && !cpu.is286) state.addresses.checkInRow(offset, size + 2);
  const address = state.reach(state.dataSegment, offset, size + 2, false);
  return [builder.hold(load(size, address)), builder.hold(load(2, address, size))];
}

/** Loads CS, and gives the location. */
export function enterSegment(state: State, segment: Value, offset: Value): Value {
  state.loadSelector(state.addressOf(CODE_SELECTOR), segment);
  return or(shl(segment, 16), unsigned(offset, 2));
}

function dropArguments(state: State): void {
  if (state.instruction.target.kind === Kind.None) return;
  state.dropFromStack(unsigned(state.builder.operand(Slot.Target), 2));
}

function isTaken(state: State): Value {
  const { op, condition } = state.instruction;
  const size = state.addressSize;
  if (op === Op.JumpIf) return state.flags.holds(condition);
  if (op === Op.Jcxz) return isZero(unsigned(state.get(Word.CX, size), size));
  const counter = state.builder.hold(unsigned(sub(state.get(Word.CX, size), 1), size));
  state.set(Word.CX, size, counter);
  if (op === Op.Loop) return counter;
  return and(ne(counter, 0), state.flags.holds(op === Op.Loope ? Condition.Zero : Condition.NotZero));
}
