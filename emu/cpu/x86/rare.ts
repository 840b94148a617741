import { add, shiftDouble, subtract } from './arithmetic.ts';
import { MARK_ROM, Shadow, type Core } from './core.ts';
import { adjustPacked, adjustUnpacked, joinDigits, splitDigits } from './decimal.ts';
import {
  INVALID_OPCODE,
  NEEDS_386,
  NO_CPUID,
  NO_DEBUG_REGISTERS,
  NO_SIMD,
  OUT_OF_BOUNDS,
  PROTECTED_MODE,
  TOO_LONG,
  type Fault,
} from './fault.ts';
import { Kind, Op, type Instruction, type Operand } from './instruction.ts';
import { readPorts, writePorts } from './ports.ts';
import { executeGuarded } from './protection/guarded-instructions.ts';
import { executeControl } from './protection/system-instructions.ts';
import { Flag, HighFlag, Segment, Word } from './registers.ts';
import { checkPops, enter, leave, maskOf, popAll, pushAll } from './stack.ts';
import { executeString } from './strings.ts';
import { Family, TRAITS } from './traits.ts';
import { executeX87 } from './x87/execute.ts';

const PROTECTION_ENABLE = 1;
/** Real mode, with an x87 on the 386. */
const MACHINE_STATUS = { 286: 0xfff0, 386: 0x0010 };

const REFUSALS: Partial<Record<Op, Fault>> = {
  [Op.TooLong]: TOO_LONG,
  [Op.Needs386]: NEEDS_386,
  [Op.ProtectedMode]: PROTECTED_MODE,
  [Op.NoCpuid]: NO_CPUID,
  [Op.MoveDebug]: NO_DEBUG_REGISTERS,
  [Op.Simd]: NO_SIMD,
};

/** The instructions that the interpreter's own loop leaves out. `left` and `right` are the operands' values. */
export function executeRare(
  cpu: Core,
  instruction: Instruction,
  left: number,
  right: number,
  offset: number,
): Fault | void {
  if (cpu.isGuarded && executeGuarded(cpu, instruction, left, right, offset)) return;
  switch (TRAITS[instruction.op].family) {
    case Family.X87Arithmetic:
    case Family.X87Function:
    case Family.X87Other:
      return executeX87(cpu, instruction, offset);
    case Family.String:
      return executeString(cpu, instruction);
    case Family.Near:
    case Family.Far:
    case Family.Interrupt:
      return transferControl(cpu, instruction, left, right, offset);
    case Family.Flags:
      return changeFlags(cpu, instruction);
    case Family.System:
      return executeSystem(cpu, instruction, left, offset);
    case Family.Control:
      return (cpu.hasProtection ? executeControl : executeUnprotected)(cpu, instruction, left, right, offset);
    case Family.Refused:
      return REFUSALS[instruction.op] ?? INVALID_OPCODE;
    default:
      return executeOnData(cpu, instruction, left, right, offset);
  }
}

function executeOnData(cpu: Core, instruction: Instruction, left: number, right: number, offset: number): void {
  const { words } = cpu;
  const { op, size, target, source, segment } = instruction;
  const unused = target.down;
  switch (op) {
    case Op.Cbw:
      return cpu.setBits(Word.AX, maskOf(size), (words[Word.AX] << (32 - 4 * size)) >> (32 - 4 * size));
    case Op.Cwd:
      return cpu.setBits(Word.DX, maskOf(size), (words[Word.AX] << (32 - 8 * size)) >> 31);
    case Op.Xlat: {
      const entry = (words[Word.BX] + (words[Word.AX] & 0xff)) & instruction.addressMask;
      return cpu.setBits(Word.AX, 0xff, cpu.read(segment, entry, 1));
    }
    case Op.Cmov:
      return cpu.setRegister(target, cpu.holds(instruction.condition) ? right : left);
    case Op.Set:
      return cpu.assign(instruction, target, offset, cpu.holds(instruction.condition) ? 1 : 0);
    case Op.Bswap:
      // Of a 16-bit register, it leaves zero.
      return cpu.setRegister(target, size === 2 ? 0 : swapBytes(left));
    case Op.Xadd:
      cpu.setRegister(source, left);
      return cpu.assign(instruction, target, offset, add(words, left, right, 0, unused));
    case Op.Cmpxchg:
      if (subtract(words, (words[Word.AX] << unused) >> unused, left, 0, unused) === 0) {
        return cpu.assign(instruction, target, offset, right);
      }
      return cpu.setBits(Word.AX, maskOf(size), left);
    case Op.Shld:
    case Op.Shrd: {
      const count = cpu.valueIn(instruction.extra) & 31;
      if (count !== 0) cpu.assign(instruction, target, offset, shiftDouble(words, op, left, right, count, size));
      return;
    }
    case Op.Bt:
    case Op.Bts:
    case Op.Btr:
    case Op.Btc:
      return testBit(cpu, instruction, left, right, offset);
    case Op.Bsf:
    case Op.Bsr:
      words[Word.Result] = right;
      if (right !== 0) cpu.setRegister(target, 31 - Math.clz32(op === Op.Bsf ? right & -right : right & maskOf(size)));
      return;

    case Op.Daa:
    case Op.Das:
      return adjustPacked(cpu, op === Op.Daa ? 1 : -1);
    case Op.Aaa:
    case Op.Aas:
      return adjustUnpacked(cpu, op === Op.Aaa ? 1 : -1);
    case Op.Aam:
      return splitDigits(cpu, left & 0xff);
    case Op.Aad:
      return joinDigits(cpu, left & 0xff);

    case Op.MovSegment:
      return loadSegment(cpu, target, right);
    case Op.PopSegment:
      return loadSegment(cpu, target, cpu.pop(size));
    case Op.LoadFar: {
      const pointer = cpu.read(segment, offset, size);
      cpu.loadSegment(instruction.extra.word - Word.Selectors, readSecond(cpu, instruction, offset, 2));
      return cpu.setRegister(target, pointer);
    }
    case Op.Pusha:
      return pushAll(cpu, size);
    case Op.Popa:
      return popAll(cpu, size);
    case Op.Enter:
      return enter(cpu, size, left & 0xffff, right & 31);
    case Op.Leave:
      return leave(cpu, size);

    case Op.In:
      return cpu.setRegister(target, readPorts(cpu.bus, right & source.mask, size));
    case Op.Out:
      return writePorts(cpu.bus, left & target.mask, source.size, right);
    case Op.Nop:
    case Op.Wait:
      return;
    default:
      throw unhandled(op);
  }
}

function transferControl(cpu: Core, instruction: Instruction, left: number, right: number, offset: number): void {
  const { op, size } = instruction;
  switch (op) {
    case Op.Jcxz:
      if (cpu.words[Word.CX] & instruction.addressMask) return;
      cpu.ip = (cpu.ip + left) & instruction.jumpMask;
      cpu.protection.memory.checkCodeOffset(cpu.ip);
      return cpu.clock.spend(cpu.timing.taken);
    case Op.JumpFar:
    case Op.CallFar:
      if (instruction.target.kind === Kind.Memory) {
        left = cpu.read(instruction.segment, offset, size);
        right = readSecond(cpu, instruction, offset, 2);
      }
      if (op === Op.CallFar) {
        cpu.push(cpu.words[Word.Selectors + Segment.CS], size);
        cpu.push(cpu.ip, size);
      }
      cpu.ip = left & 0xffff;
      return cpu.loadSegment(Segment.CS, right);
    case Op.Retf:
    case Op.Iret:
      checkPops(cpu, op === Op.Iret ? 3 : 2);
      cpu.ip = cpu.pop(size) & 0xffff;
      cpu.loadSegment(Segment.CS, cpu.pop(size));
      if (op === Op.Iret) popFlags(cpu, size);
      return cpu.dropFromStack(left & 0xffff);
    case Op.Int:
      return cpu.raise(left & 0xff);
    case Op.Into:
      if (cpu.overflow) cpu.raise(4);
      return;
    default:
      throw unhandled(op);
  }
}

function popFlags(cpu: Core, size: number): void {
  if (size === 2) cpu.flags = cpu.pop(size);
  else cpu.eflags = cpu.pop(size) & ~(HighFlag.Virtual8086 | HighFlag.Resume);
}

function changeFlags(cpu: Core, { op, size }: Instruction): void {
  const { words } = cpu;
  switch (op) {
    case Op.Pushf:
      return cpu.push(cpu.eflags & ~(HighFlag.Virtual8086 | HighFlag.Resume), size);
    case Op.Popf:
      return popFlags(cpu, size);
    case Op.Sahf:
      cpu.flags = (cpu.flags & ~0xff) | ((words[Word.AX] >> 8) & 0xff);
      return;
    case Op.Lahf:
      return cpu.setBits(Word.AX, 0xff00, cpu.flags << 8);
    case Op.Salc:
      return cpu.setBits(Word.AX, 0xff, -words[Word.Carry] | 0);
    case Op.Cmc:
      return cpu.setBits(Word.Carry, 1, ~words[Word.Carry]);
    case Op.Clc:
    case Op.Stc:
      return cpu.setBits(Word.Carry, 1, op === Op.Stc ? 1 : 0);
    case Op.Cld:
    case Op.Std:
      return cpu.setBits(Word.Control, Flag.Direction, op === Op.Std ? -1 : 0);
    case Op.Cli:
      return cpu.setBits(Word.Control, Flag.Interrupt, 0);
    case Op.Sti:
      if (words[Word.Control] & Flag.Interrupt) return;
      words[Word.Control] |= Flag.Interrupt;
      cpu.shadow = Shadow.Interrupts;
      cpu.attention = true;
      return;
    default:
      throw unhandled(op);
  }
}

function executeSystem(cpu: Core, instruction: Instruction, left: number, offset: number): Fault | void {
  const { op, size, segment } = instruction;
  switch (op) {
    case Op.Bound:
      if (left < cpu.read(segment, offset, size) || left > readSecond(cpu, instruction, offset, size))
        return OUT_OF_BOUNDS;
      return;
    case Op.Service:
      if (!(cpu.memory.marks[cpu.startAddress] & MARK_ROM)) throw INVALID_OPCODE;
      cpu.attention = true;
      return cpu.bus.service(left & 0xffff);
    case Op.Hlt:
      cpu.halted = cpu.attention = true;
      return;
    case Op.Rdtsc:
      cpu.eax = cpu.clock.now % 0x1_0000_0000;
      cpu.edx = cpu.clock.now / 0x1_0000_0000;
      return;
    default:
      throw unhandled(op);
  }
}

/** What a processor with no protected mode makes of the instructions that lead to it. */
function executeUnprotected(cpu: Core, instruction: Instruction, left: number, right: number, offset: number): void {
  const { op, target, source, segment } = instruction;
  switch (op) {
    case Op.Sgdt:
    case Op.Sidt:
      cpu.write(segment, offset, 2, op === Op.Sidt ? 0x3ff : 0xffff);
      return cpu.write(segment, (offset + 2) & instruction.addressMask, 4, cpu.is286 ? 0xff << 24 : 0);
    case Op.Smsw:
      return cpu.assign(instruction, target, offset, MACHINE_STATUS[cpu.model]);
    case Op.ReadControl:
      return cpu.setRegister(target, source.value === 0 ? MACHINE_STATUS[cpu.model] : 0);
    case Op.Lmsw:
      if (left & PROTECTION_ENABLE) throw PROTECTED_MODE;
      return;
    case Op.WriteControl:
      if (target.value === 0 && right & PROTECTION_ENABLE) throw PROTECTED_MODE;
      return;
    default:
      throw unhandled(op);
  }
}

function unhandled(op: Op): Error {
  return new Error(`${Op[op]} has no case in the code of its family`);
}

/** The second part of a far pointer or of a pair of bounds. */
function readSecond(cpu: Core, instruction: Instruction, offset: number, size: number): number {
  return cpu.read(instruction.segment, (offset + instruction.size) & instruction.addressMask, size);
}

function loadSegment(cpu: Core, register: Operand, selector: number): void {
  cpu.loadSegment(register.word - Word.Selectors, selector);
  if (register.word !== Word.Selectors + Segment.SS) return;
  cpu.shadow = Shadow.Everything;
  cpu.attention = true;
}

/** A bit number in a register reaches beyond the memory operand, either way. */
function testBit(cpu: Core, instruction: Instruction, value: number, number: number, offset: number): void {
  const { op, size, target } = instruction;
  if (target.kind === Kind.Memory) {
    const distance = instruction.source.kind === Kind.Register ? (number >> 3) & -size : 0;
    offset = (offset + distance) & instruction.addressMask;
    value =
      op === Op.Bt ? cpu.read(instruction.segment, offset, size) : cpu.readToUpdate(instruction.segment, offset, size);
  }
  const bit = 1 << (number & (8 * size - 1));
  cpu.words[Word.Carry] = value & bit ? 1 : 0;
  if (op === Op.Bt) return;
  cpu.assign(instruction, target, offset, op === Op.Bts ? value | bit : op === Op.Btr ? value & ~bit : value ^ bit);
}

function swapBytes(value: number): number {
  return (value << 24) | ((value & 0xff00) << 8) | ((value >> 8) & 0xff00) | (value >>> 24);
}
