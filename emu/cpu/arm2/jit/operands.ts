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

/** Gives a number from a list of small ones, each with how many values it can take. */
class Digits {
  value = 0;

  add(digit: number, range: number): this {
    this.value = this.value * range + digit;
    return this;
  }

  flag(isSet: boolean): this {
    return this.add(isSet ? 1 : 0, 2);
  }
}

/** Everything that a translation may read from the instruction itself, and from the mode. */
export function shapeOf(instruction: Instruction, mode: Mode, reachesDevices: boolean): number {
  const { kind, condition, operand, shift, rd, rn, rm, status, load, writeBack } = instruction;
  const shape = new Digits();
  const second =
    operand === Operand.Immediate ? 0 : 1 + (rm === PC ? 1 : 0) + (operand === Operand.Register ? 0 : 2 + 2 * shift);
  switch (kind) {
    case Kind.Data: {
      const rotates = status && operand === Operand.Immediate && instruction.amount !== 0;
      const byPc = operand === Operand.ShiftedByRegister && instruction.rs === PC;
      const links = rd === LR && operand === Operand.Register && rm === PC;
      shape
        .add(instruction.operation, 16)
        .add(operand, 4)
        .add(second, 16)
        .add(rd === PC ? 1 + mode : 0, 3);
      shape
        .flag(status)
        .flag(rotates)
        .flag(byPc)
        .flag(links)
        .flag(rn === PC)
        .flag(instruction.later !== undefined);
      break;
    }
    case Kind.Multiply:
      shape.flag(status).flag(instruction.accumulate).flag(isOddMultiply(instruction));
      break;
    case Kind.Transfer:
      shape
        .add(second, 16)
        .add(instruction.translate ? Mode.User : mode, 2)
        .flag(rn === PC)
        .flag(rd === PC);
      shape.flag(load).flag(instruction.byte).flag(instruction.up).flag(instruction.preIndexed).flag(writeBack);
      break;
    case Kind.Block:
      shape
        .add(instruction.count, 17)
        .add(mode, 2)
        .flag(isListed(instruction, PC))
        .flag(rn === PC);
      shape.flag(load).flag(status).flag(writeBack);
      break;
    case Kind.Branch:
      shape.flag(instruction.link);
  }
  const isPlainCondition = kind === Kind.Branch || condition === ALWAYS || condition === NEVER;
  return shape
    .flag(reachesDevices)
    .add(isPlainCondition ? condition : 0, 16)
    .add(kind, 16).value;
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
