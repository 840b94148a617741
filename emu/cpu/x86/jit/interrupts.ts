import { and, load, or, shl, type Value } from '../../../jit/wasm.ts';
import { Op, type Instruction } from '../instruction.ts';
import { Flag, Word } from '../registers.ts';
import { enterSegment } from './control.ts';
import type { State } from './state.ts';

export const INTERRUPT_OPS = [Op.Int, Op.Iret, Op.Pushf, Op.Popf, Op.Cli, Op.Sti];

/** INT, and what else saves or changes IF and TF. The interpreter takes any that could let an interrupt or trap in. */
export function translateInterrupts(state: State, { op, size, target, length }: Instruction): void {
  const { builder, flags, cpu } = state;
  const clear = (mask: number): void => flags.set(Word.Control, and(flags.get(Word.Control), ~mask));
  const all = (): Value => or(or(flags.lowByte, flags.get(Word.Control)), shl(flags.holds(0), 11));
  const isRequested = load(4, cpu.words.byteOffset + 4 * Word.InterruptLine);
  switch (op) {
    case Op.Cli:
      return clear(Flag.Interrupt);
    case Op.Sti:
      // No request can come before the next instruction, so there is nothing for STI to hold off.
      builder.bailIf(isRequested);
      return flags.set(Word.Control, or(flags.get(Word.Control), Flag.Interrupt));
    case Op.Pushf:
      return state.push(size, all());
    case Op.Int: {
      state.push(2, all(), state.location >>> 16, (state.location + length) & 0xffff);
      clear(Flag.Interrupt);
      builder.spend(cpu.timing.interrupt);
      builder.expectReturn(state.location + length);
      const [offset, segment] = [0, 2].map((part) => builder.hold(load(2, 4 * (target.value & 0xff) + part)));
      return builder.jumpTo(enterSegment(state, segment, offset));
    }
    default: {
      const popped = state.pop(size, op === Op.Iret ? 3 : 1, Word.SP, (values) =>
        builder.bailIf(or(isRequested, and(values.at(-1)!, Flag.Trap))),
      );
      const value = popped.at(-1)!;
      flags.lowByte = value;
      flags.set(Word.Overflow, shl(value, 31 - 11));
      flags.set(Word.Control, and(value, cpu.controlMask));
      if (op === Op.Iret) builder.returnTo(enterSegment(state, popped[1], popped[0]));
    }
  }
}
