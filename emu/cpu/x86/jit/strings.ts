import { add, and, less, load, mul, select, store, sub, unsigned, type Value } from '../../../jit/wasm.ts';
import { Op, Repeat, type Instruction } from '../instruction.ts';
import { Flag, Segment, Word } from '../registers.ts';
import type { State } from './state.ts';

/**
 * MOVS to SCAS. A REP is compiled only where all of it fits in the slice. Between two elements its state is just what
 * the interpreter starts from, so it can be handed over at any element.
 */
export function translateString(state: State, instruction: Instruction): boolean {
  const { builder, flags } = state;
  const { op, repeat } = instruction;
  if (instruction.addressMask < 0) return false;
  if (repeat === Repeat.None) {
    transfer(state, instruction);
    return true;
  }
  const cost = state.cpu.timing.repetition[op - Op.Movs];
  const count = unsigned(state.get(Word.CX, 2), 2);
  builder.bailIf(less(builder.remaining, add(mul(count, cost), 1)));
  builder.repeatWhile(count, () => {
    transfer(state, instruction);
    state.set(Word.CX, 2, sub(count, 1));
    builder.spend(cost);
    return op === Op.Cmps || op === Op.Scas ? flags.holds(repeat === Repeat.WhileEqual ? 4 : 5) : 1;
  });
  // What follows must look at the clock again.
  builder.jumpTo(state.near(state.location + instruction.length));
  return true;
}

function transfer(state: State, { op, size, segment }: Instruction): void {
  const { builder, flags } = state;
  const reach = (within: Segment, pointer: Word, isWrite: boolean): Value =>
    state.reach(within, unsigned(state.get(pointer, 2), 2), size, isWrite, true);
  const hasSource = op !== Op.Stos && op !== Op.Scas;
  const writes = op === Op.Movs || op === Op.Stos;
  const value = builder.hold(hasSource ? load(size, reach(segment, Word.SI, false)) : state.get(Word.AX, size));
  if (op === Op.Lods) state.set(Word.AX, size, value);
  else if (writes) builder.emit(store(size, reach(Segment.ES, Word.DI, true), 0, value));
  else flags.subtract(value, builder.hold(load(size, reach(Segment.ES, Word.DI, false))), size);
  const step = select(and(flags.get(Word.Control), Flag.Direction), -size, size);
  if (hasSource) state.set(Word.SI, 2, add(state.get(Word.SI, 2), step));
  if (op !== Op.Lods) state.set(Word.DI, 2, add(state.get(Word.DI, 2), step));
}
