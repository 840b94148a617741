import { Shadow, type Core } from '../core.ts';
import { INVALID_OPCODE } from '../fault.ts';
import { Kind, Op, type Instruction, type Operand } from '../instruction.ts';
import { HighFlag, Segment, Word } from '../registers.ts';
import { maskOf } from '../stack.ts';
import { TRAITS } from '../traits.ts';
import { USER_LEVEL } from './descriptors.ts';
import { NO_COPROCESSOR, PROTECTION_FAULT, Vector } from './exceptions.ts';
import { jumpFar, returnFar } from './far-transfers.ts';
import { callHandler, deliver, leaveHandler, permittedFlags } from './interrupts.ts';
import { Cr0 } from './protection.ts';
import { loadSelector } from './segments.ts';
import { checkPorts } from './tasks.ts';

export const DESCRIPTOR_CYCLES = 6;

/**
 * What protection changes in the instructions that real mode has too. Gives false for one that has passed its checks,
 * and is to be executed as in real mode.
 */
export function executeGuarded(
  cpu: Core,
  instruction: Instruction,
  left: number,
  right: number,
  offset: number,
): boolean {
  const { op, size } = instruction;
  checkPrivilege(cpu, instruction, left, right);
  switch (op) {
    case Op.Int:
      if (instruction.mnemonic === 'int1') deliver(cpu, Vector.Debug);
      else callHandler(cpu, left & 0xff);
      return true;
    case Op.Into:
      if (cpu.overflow) callHandler(cpu, Vector.Overflow);
      return true;
    case Op.Iret:
      leaveHandler(cpu, size);
      return true;
    case Op.Popf:
      cpu.eflags = permittedFlags(cpu, cpu.pop(size), size) & ~HighFlag.Resume;
      return true;
    default:
      return cpu.protection.usesSelectors && executeBySelector(cpu, instruction, left, right, offset);
  }
}

function checkPrivilege(
  cpu: Core,
  { op, size, target, source, mnemonic }: Instruction,
  left: number,
  right: number,
): void {
  const { protection } = cpu;
  switch (op) {
    case Op.Hlt:
      return allowIf(protection.level === 0);
    case Op.Cli:
    case Op.Sti:
      return allowIf(protection.level <= protection.ioLevel);
    case Op.Int:
    case Op.Iret:
    case Op.Pushf:
    case Op.Popf: {
      const isBreakpoint = op === Op.Int && mnemonic !== 'int';
      return allowIf(!protection.isVirtual8086 || protection.ioLevel === USER_LEVEL || isBreakpoint);
    }
    case Op.In:
      return checkPorts(cpu, right & source.mask, size);
    case Op.Out:
      return checkPorts(cpu, left & target.mask, source.size);
    case Op.Ins:
    case Op.Outs:
      return checkPorts(cpu, cpu.dx, size);
    case Op.Service:
      if (protection.usesSelectors) throw INVALID_OPCODE;
      return;
    case Op.Wait:
      if (protection.cr0 & Cr0.MonitorX87 && protection.cr0 & Cr0.TaskSwitched) throw NO_COPROCESSOR;
      return;
    default:
      if (TRAITS[op].isX87 && protection.cr0 & (Cr0.EmulateX87 | Cr0.TaskSwitched)) throw NO_COPROCESSOR;
  }
}

export function allowIf(isAllowed: boolean): void {
  if (!isAllowed) throw PROTECTION_FAULT;
}

function executeBySelector(cpu: Core, instruction: Instruction, left: number, right: number, offset: number): boolean {
  const { op, size, target, extra } = instruction;
  switch (op) {
    case Op.MovSegment:
    case Op.PopSegment:
      load(cpu, target, op === Op.MovSegment ? right : popSelector(cpu, size));
      return true;
    case Op.LoadFar: {
      const [pointer, selector] = readFarPointer(cpu, instruction, offset);
      loadSelector(cpu, extra.word - Word.Selectors, selector & 0xffff);
      cpu.setRegister(target, pointer);
      cpu.clock.spend(DESCRIPTOR_CYCLES);
      return true;
    }
    case Op.JumpFar:
    case Op.CallFar: {
      const [pointer, selector] =
        target.kind === Kind.Memory ? readFarPointer(cpu, instruction, offset) : [left, right];
      jumpFar(cpu, selector & 0xffff, pointer & maskOf(size), size, op === Op.CallFar);
      return true;
    }
    case Op.Retf: {
      const pointer = cpu.pop(size) & maskOf(size);
      returnFar(cpu, cpu.pop(size) & 0xffff, pointer, size, left & 0xffff);
      return true;
    }
    default:
      return false;
  }
}

/** Whatever the size, only a word is read. */
function popSelector(cpu: Core, size: number): number {
  const selector = cpu.pop(2);
  cpu.dropFromStack(size - 2);
  return selector;
}

function readFarPointer(cpu: Core, { segment, size, addressMask }: Instruction, offset: number): [number, number] {
  return [cpu.read(segment, offset, size), cpu.read(segment, (offset + size) & addressMask, 2)];
}

function load(cpu: Core, register: Operand, selector: number): void {
  const segment: Segment = register.word - Word.Selectors;
  loadSelector(cpu, segment, selector & 0xffff);
  cpu.clock.spend(DESCRIPTOR_CYCLES);
  if (segment !== Segment.SS) return;
  cpu.shadow = Shadow.Everything;
  cpu.attention = true;
}
