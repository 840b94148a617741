import type { Arm2 } from './cpu.ts';
import { isComparison, Operand, Operation, Shift, type Instruction } from './decode.ts';
import { C, N, PC, V, Z } from './registers.ts';
import { multiplyTicks } from './timing.ts';

/** The barrel shifter, for amounts from 1 to 255. */
export function shifted(value: number, shift: Shift, amount: number, carry: number): number {
  switch (shift) {
    case Shift.Lsl:
      return amount < 32 ? value << amount : 0;
    case Shift.Lsr:
      return amount < 32 ? (value >>> amount) | 0 : 0;
    case Shift.Asr:
      return value >> (amount < 32 ? amount : 31);
    case Shift.Ror:
      return (value >>> amount) | (value << -amount);
    case Shift.Rrx:
      return (value >>> 1) | (carry << 31);
  }
}

/** The last bit shifted out, for amounts from 1 to 255. */
function shiftedOut(value: number, shift: Shift, amount: number): number {
  if (amount > 32 && shift !== Shift.Ror) return shift === Shift.Asr ? value >>> 31 : 0;
  return (value >>> (shift === Shift.Lsl ? 32 - amount : amount - 1)) & 1;
}

function signAndZero(result: number): number {
  return result < 0 ? N : result === 0 ? Z : 0;
}

/** Adds with a carry in, and sets all four flags. A subtraction adds the complement. */
function add(cpu: Arm2, a: number, b: number, carry: number, setFlags: boolean): number {
  const sum = (a + b + carry) | 0;
  if (setFlags) {
    const carried = ((a & b) | ((a | b) & ~sum)) < 0;
    const overflowed = ((a ^ sum) & (b ^ sum)) < 0;
    cpu.flags = signAndZero(sum) | (carried ? C : 0) | (overflowed ? V : 0);
  }
  return sum;
}

export function executeData(cpu: Arm2, instruction: Instruction): void {
  const { r } = cpu;
  const { operand, operation, rd, rn, rm } = instruction;
  const carry = (cpu.flags >> 1) & 1;
  const setFlags = instruction.status && rd !== PC;
  // A shift by a register takes a cycle, during which the program counter moves on.
  const ahead = operand === Operand.ShiftedByRegister ? 12 : 8;
  const a = rn === PC ? cpu.pcAhead(ahead) : r[rn];

  let b = instruction.value;
  let carryOut = carry;
  if (operand === Operand.Immediate) {
    if (instruction.amount !== 0) carryOut = b >>> 31;
  } else {
    b = rm === PC ? cpu.pcAhead(ahead) | cpu.psr : r[rm];
    const amount = operand === Operand.ShiftedByRegister ? cpu.read(instruction.rs) & 0xff : instruction.amount;
    if (amount !== 0) {
      if (setFlags) carryOut = shiftedOut(b, instruction.shift, amount);
      b = shifted(b, instruction.shift, amount, carry);
    }
  }

  let result: number;
  let logical = false;
  switch (operation) {
    case Operation.Sub:
    case Operation.Cmp:
      result = add(cpu, a, ~b, 1, setFlags);
      break;
    case Operation.Add:
    case Operation.Cmn:
      result = add(cpu, a, b, 0, setFlags);
      break;
    case Operation.Rsb:
      result = add(cpu, b, ~a, 1, setFlags);
      break;
    case Operation.Adc:
      result = add(cpu, a, b, carry, setFlags);
      break;
    case Operation.Sbc:
      result = add(cpu, a, ~b, carry, setFlags);
      break;
    case Operation.Rsc:
      result = add(cpu, b, ~a, carry, setFlags);
      break;
    default:
      result = combine(operation, a, b);
      logical = true;
  }
  if (logical && setFlags) cpu.flags = signAndZero(result) | (carryOut << 1) | (cpu.flags & V);

  if (rd !== PC) {
    if (!isComparison(operation)) r[rd] = result;
    return;
  }
  if (instruction.status) cpu.writeStatus(result);
  if (!isComparison(operation)) cpu.branch(result);
}

function combine(operation: Operation, a: number, b: number): number {
  switch (operation) {
    case Operation.Mov:
      return b;
    case Operation.Mvn:
      return ~b;
    case Operation.Orr:
      return a | b;
    case Operation.Bic:
      return a & ~b;
    case Operation.Eor:
    case Operation.Teq:
      return a ^ b;
    default:
      return a & b;
  }
}

/** The architecture leaves C meaningless after a multiply; here it is kept. R15 cannot be the destination. */
export function executeMultiply(cpu: Arm2, instruction: Instruction): void {
  const { rd, rm } = instruction;
  const multiplier = cpu.read(instruction.rs);
  const addend = instruction.accumulate ? cpu.read(instruction.rn) : 0;
  const result = rd === rm ? multiplyInPlace(addend, multiplier) : (Math.imul(cpu.read(rm), multiplier) + addend) | 0;
  cpu.clock.remaining -= multiplyTicks(multiplier);
  if (rd === PC) return;
  cpu.r[rd] = result;
  if (instruction.status) cpu.flags = signAndZero(result) | (cpu.flags & (C | V));
}

/**
 * Rd holds the running total of Booth's algorithm, so when Rm is the same register each step reads that
 * total as its multiplicand. MUL then gives zero, and MLA nothing useful.
 */
function multiplyInPlace(addend: number, multiplier: number): number {
  let total = addend;
  let borrow = 0;
  for (let position = 0; position < 32; position += 2) {
    const digit = ((multiplier >>> position) & 3) + borrow;
    borrow = digit >= 2 ? 1 : 0;
    total = (total + Math.imul(total << position, digit - 4 * borrow)) | 0;
  }
  return total;
}
