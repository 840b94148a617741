import { Kind, Operand, type Instruction } from './decode.ts';
import type { Model } from './models.ts';

export const LONGEST_MULTIPLY = 16;

/** 1S: an instruction whose condition fails, or the simplest kind. It fetches the word 8 bytes on. */
export function fetchTicks(model: Model, address: number): number {
  return (address & 15) === 8 ? 1 + model.boundaryTicks : 1;
}

/** 1N + 1S more for any write to the program counter. One of the two fetches after the target's may meet a boundary. */
export function jumpTicks(model: Model, target: number): number {
  return model.readTicks + 1 + ((target >>> 3) & model.boundaryTicks);
}

/** Booth's algorithm takes one I cycle for each two bits of the multiplier, and stops when the rest are zero. */
export function multiplyTicks(multiplier: number): number {
  return Math.min(LONGEST_MULTIPLY, (34 - Math.clz32(multiplier)) >> 1);
}

/** What an executed instruction costs, apart from `jumpTicks` and `multiplyTicks`. */
export function baseTicks(model: Model, instruction: Instruction, address: number): number {
  const { readTicks, writeTicks } = model;
  switch (instruction.kind) {
    case Kind.Data:
      return instruction.operand === Operand.ShiftedByRegister ? 2 : fetchTicks(model, address);
    case Kind.Transfer:
      return instruction.load ? readTicks + 2 : readTicks + writeTicks;
    case Kind.Block: {
      const burst = instruction.count - 1 + (instruction.count >> 2) * model.boundaryTicks;
      return burst + (instruction.load ? readTicks + 2 : readTicks + writeTicks);
    }
    case Kind.Swap:
      return readTicks + writeTicks + 2;
    default:
      return 1;
  }
}
