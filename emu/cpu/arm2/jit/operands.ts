// An instruction as the compiler sees it: a shape, and the numbers that its translation reads at run time or folds in.
import { passingFlags } from '../conditions.ts';
import type { Arm2 } from '../cpu.ts';
import { ALWAYS, blockStart, blockStep, isListed, Kind, NEVER, Operand, type Instruction } from '../decode.ts';
import { LR, PC } from '../registers.ts';
import { baseTicks, fetchTicks, jumpTicks } from '../timing.ts';

/** The operands of a record. A register is given by its address in the buffer. */
export const enum Slot {
  /** What it costs in any case, and what it costs more if it has a condition and that holds. */
  Cycles,
  ExtraCycles,
  /** Its number, and above that the values of NZCV that pass it. */
  Condition,
  Rd,
  Rn,
  Rm,
  Rs,
  Value,
  Amount,

  /** In a block transfer: the registers' numbers, eight to a word, and the distances from the base. */
  List = Rm,
  Start = Value,
  Step = Amount,
}

export const enum Mode {
  User,
  Privileged,
}

/** Everything that a translation may read from the instruction itself, and from the mode. */
export function shapeOf(instruction: Instruction, mode: Mode, reachesDevices: boolean): string {
  const { kind, condition, operation, operand, shift, rd, rn, rm, rs, status, load } = instruction;
  const isPlainCondition = kind === Kind.Branch || condition === ALWAYS || condition === NEVER;
  const shape = (...parts: (number | boolean)[]): string =>
    String.fromCharCode(kind, isPlainCondition ? condition : 0, Number(reachesDevices), ...parts.map(Number));
  const second =
    operand === Operand.Immediate ? 0 : 1 + (rm === PC ? 1 : 0) + (operand === Operand.Register ? 0 : 2 + 2 * shift);
  switch (kind) {
    case Kind.Data: {
      const rotates = status && operand === Operand.Immediate && instruction.amount !== 0;
      const byPc = operand === Operand.ShiftedByRegister && rs === PC;
      const links = rd === LR && operand === Operand.Register && rm === PC;
      return shape(
        operation,
        operand,
        second,
        status,
        rotates,
        byPc,
        links,
        rn === PC,
        rd === PC ? 1 + mode : 0,
        !!instruction.later,
      );
    }
    case Kind.Multiply:
      return shape(status, instruction.accumulate, isOddMultiply(instruction));
    case Kind.Transfer: {
      const { byte, up, preIndexed, writeBack, translate } = instruction;
      return shape(load, byte, up, preIndexed, writeBack, second, rn === PC, rd === PC, translate ? Mode.User : mode);
    }
    case Kind.Block:
      return shape(load, status, instruction.writeBack, instruction.count, isListed(instruction, PC), rn === PC, mode);
    case Kind.Branch:
      return shape(instruction.link);
    default:
      return shape();
  }
}

/** It uses R15, or Rd is also its multiplicand. */
export function isOddMultiply({ rd, rn, rm, rs, accumulate }: Instruction): boolean {
  return rd === PC || rm === PC || rs === PC || (accumulate && rn === PC) || rd === rm;
}

export function operandsOf({ r, model }: Arm2, instruction: Instruction, address: number, target?: number): number[] {
  const { kind, condition, rd, rn, rm, rs, value, amount } = instruction;
  const executed = baseTicks(model, instruction, address) + (target === undefined ? 0 : jumpTicks(model, target));
  const cycles = condition === ALWAYS ? executed : fetchTicks(model, address);
  const at = r.byteOffset;
  const operands = [
    cycles,
    executed - cycles,
    condition | (passingFlags(condition) << 4),
    at + 4 * rd,
    at + 4 * rn,
    at + 4 * rm,
    at + 4 * rs,
    value,
    amount,
  ];
  if (kind !== Kind.Block) return operands;
  operands.fill(0, Slot.List, Slot.List + 2);
  for (let register = 0, index = 0; register <= PC; register++) {
    if (!isListed(instruction, register)) continue;
    operands[Slot.List + (index >> 3)] |= register << (4 * (index & 7));
    index++;
  }
  operands[Slot.Start] = blockStart(instruction);
  operands[Slot.Step] = blockStep(instruction);
  return operands;
}
