// An instruction as the compiler sees it: a shape, and the numbers that its translation reads at run time or folds in.
import type { Core } from '../core.ts';
import { Kind, Op, type Instruction, type Operand } from '../instruction.ts';
import { Word } from '../registers.ts';
import { habitsOf } from './modes.ts';

/** The operands of a record. A register is given by its address in the buffer, and a segment by that of its base. */
export const enum Slot {
  Cycles,
  /** These three hold a register, a selector's address, a constant or the address of a `Live` one. */
  Target,
  Source,
  Extra,
  Base,
  Index,
  Scale,
  /** Or the address of a `Live` one. */
  Displacement,
  Segment,
}

/** In any other, `condition` holds only stray bits of the opcode. */
const WITH_CONDITION = new Set([Op.JumpIf, Op.Set, Op.Cmov, Op.Fcmov, Op.Fconstant]);

/** Everything that a translation may read from the instruction itself. */
export function shapeOf(instruction: Instruction, mode: number): string {
  const { op, size, target, source, extra, addressMask, repeat, pops, liveDisplacement, deviceUse } = instruction;
  const condition = WITH_CONDITION.has(op) ? instruction.condition : 0;
  const habits = (addressMask < 0 ? 1 : 0) | (deviceUse << 1) | ((liveDisplacement?.size ?? 0) << 3);
  return String.fromCharCode(
    op,
    size,
    formOf(target),
    formOf(source),
    formOf(extra),
    condition,
    repeat,
    pops,
    habits,
    habitsOf(mode, instruction),
  );
}

export function operandsOf({ words }: Core, instruction: Instruction): number[] {
  const { cycles, target, source, extra, base, index, scale, liveDisplacement, segment } = instruction;
  const start = words.byteOffset;
  return [
    cycles,
    numberFor(target, start),
    numberFor(source, start),
    numberFor(extra, start),
    start + 4 * base,
    start + 4 * index,
    scale,
    liveDisplacement ? liveDisplacement.value : instruction.displacement,
    start + 4 * (Word.Bases + segment),
  ];
}

/** Which register of the x87 it is belongs to the shape, and so does whether a segment register is SS. */
function formOf({ kind, size, value, word }: Operand): number {
  const detail = kind === Kind.Stack ? value : kind === Kind.Segment && word === Word.StackSelector ? 1 : 0;
  return kind | (size << 4) | (detail << 8);
}

function numberFor({ kind, word, shift, value }: Operand, wordsAddress: number): number {
  return kind === Kind.Register || kind === Kind.Segment ? wordsAddress + 4 * word + shift / 8 : value;
}
