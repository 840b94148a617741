import { MARK_OPEN } from '../../core/memory.ts';
import type { Arm2 } from './cpu.ts';
import { shifted } from './data.ts';
import { blockStart, blockStep, isListed, Operand, type Instruction } from './decode.ts';
import { GRANULE_SHIFT } from './memory-map.ts';
import { PC, USR } from './registers.ts';

const ADDRESS_MASK = 0x03ffffff;

/** Reads the word that holds `address`, or gives `undefined` for an abort. */
function loadWord(cpu: Arm2, address: number, asUser = false): number | undefined {
  if (cpu.mayRead(address, asUser)) return cpu.words[address >>> 2];
  return address & ~ADDRESS_MASK ? undefined : cpu.readUnmapped(address & ~3);
}

/** Memory always gives a whole word, which is rotated to bring the addressed byte to the bottom. */
function align(word: number, address: number, byte: boolean): number {
  const bits = (address & 3) << 3;
  return byte ? (word >>> bits) & 0xff : (word >>> bits) | (word << -bits);
}

/** Returns false for an abort. A word goes to the aligned address. */
function store(cpu: Arm2, address: number, value: number, byte: boolean, asUser = false): boolean {
  const { memory } = cpu;
  const start = byte ? address : address & ~3;
  const size = byte ? 1 : 4;
  if (!cpu.mayWrite(address, asUser)) {
    if (address & ~ADDRESS_MASK) return false;
    return cpu.writeUnmapped(address, byte ? value & 0xff : value, size);
  }
  if (byte) memory.bytes[address] = value;
  else cpu.words[address >>> 2] = value;
  if (memory.marks[address >>> GRANULE_SHIFT] !== MARK_OPEN) memory.stored(start, size);
  return true;
}

function abort(cpu: Arm2, address: number): void {
  cpu.raise(address & ~ADDRESS_MASK ? 'address exception' : 'data abort', address);
}

/** A register as a store sees it: R15 is read a cycle late, and comes with the status. */
function storedValue(cpu: Arm2, register: number): number {
  return register === PC ? cpu.pcAhead(12) | cpu.psr : cpu.r[register];
}

function offsetOf(cpu: Arm2, { operand, value, rm, shift, amount }: Instruction): number {
  if (operand === Operand.Immediate) return value;
  const offset = rm === PC ? cpu.pcAhead(8) | cpu.psr : cpu.r[rm];
  return operand === Operand.Register ? offset : shifted(offset, shift, amount, (cpu.flags >> 1) & 1);
}

/** LDR and STR. An abort leaves every register as it was. */
export function executeTransfer(cpu: Arm2, instruction: Instruction): void {
  const { rd, rn, byte, translate } = instruction;
  const base = cpu.read(rn);
  const offset = offsetOf(cpu, instruction);
  const moved = (instruction.up ? base + offset : base - offset) | 0;
  const address = instruction.preIndexed ? moved : base;
  const writeBack = instruction.writeBack && rn !== PC;

  if (!instruction.load) {
    if (!store(cpu, address, storedValue(cpu, rd), byte, translate)) abort(cpu, address);
    else if (writeBack) cpu.r[rn] = moved;
    return;
  }
  const word = loadWord(cpu, address, translate);
  if (word === undefined) return abort(cpu, address);
  if (writeBack) cpu.r[rn] = moved;
  if (rd === PC) cpu.branch(align(word, address, byte));
  else cpu.r[rd] = align(word, address, byte);
}

export function executeSwap(cpu: Arm2, { rd, rn, rm, byte }: Instruction): void {
  const address = cpu.read(rn);
  const word = loadWord(cpu, address);
  if (word === undefined || !store(cpu, address, storedValue(cpu, rm), byte)) abort(cpu, address);
  else if (rd !== PC) cpu.r[rd] = align(word, address, byte);
}

/**
 * LDM and STM. Only the first address is checked against the 26-bit limit: the rest wrap round.
 * After an abort nothing more is transferred, but the base is still written back.
 */
export function executeBlock(cpu: Arm2, instruction: Instruction): void {
  const { rn, load } = instruction;
  const base = cpu.read(rn);
  const newBase = instruction.writeBack ? (base + blockStep(instruction)) | 0 : base;
  const restoresStatus = instruction.status && load && isListed(instruction, PC);
  const userBank = instruction.status && !restoresStatus;
  let address = (base + blockStart(instruction)) & ~3;

  for (let list = instruction.value; list !== 0; list &= list - 1) {
    const register = 31 - Math.clz32(list & -list);
    const word = load ? loadWord(cpu, address) : storeListed(cpu, address, register, userBank);
    if (word === undefined) {
      if (rn !== PC) cpu.r[rn] = newBase;
      return abort(cpu, address);
    }
    // The base is written back during the first transfer: after it is stored, and before it is loaded.
    if (list === instruction.value && rn !== PC) cpu.r[rn] = newBase;
    address = (address + 4) & ADDRESS_MASK;
    if (!load) continue;
    if (register === PC) {
      if (restoresStatus) cpu.writeStatus(word);
      cpu.branch(word);
    } else if (userBank) cpu.setBanked(USR, register, word);
    else cpu.r[register] = word;
  }
}

/** Gives the word stored, or `undefined` for an abort. */
function storeListed(cpu: Arm2, address: number, register: number, userBank: boolean): number | undefined {
  const word = userBank && register !== PC ? cpu.banked(USR, register) : storedValue(cpu, register);
  return store(cpu, address, word, false) ? word : undefined;
}
