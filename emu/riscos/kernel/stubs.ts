import type { Archimedes } from '../archimedes.ts';
import { LR, SP, SVC } from '../../cpu/arm2/registers.ts';
import { SYSTEM_SPACE, type Memory } from '../memory.ts';

/** Where the kernel keeps what the guest is given pointers to. */
export const COMMAND_LINE = SYSTEM_SPACE + 0x2000;
export const START_TIME = SYSTEM_SPACE + 0x2400;
export const ERROR_BLOCK = SYSTEM_SPACE + 0x2500;
export const DEFAULT_BUFFER = SYSTEM_SPACE + 0x2600;
const STUBS = SYSTEM_SPACE + 0x4000;
const STUB_BYTES = 16;

/** A SWI number that no module has. At the start of a stub, it hands over to the emulated kernel. */
export const KERNEL_SWI = 0xdffc0;

/**
 * The kernel's entry points in guest memory. Whenever the kernel calls guest code, it leaves its progress on
 * the guest's stack and one of these as the return address. The first seven follow the hardware vectors.
 */
export const enum Stub {
  BranchThroughZero,
  Undefined,
  Swi,
  PrefetchAbort,
  DataAbort,
  AddressException,
  Irq,
  NextInterrupt,
  CallbackReturn,
  PassOn,
  DefaultOwner,
  VectorExit,
  SwiReturn,
  NextOutput,
  DefaultError,
  DefaultExit,
  Return,
  ProgramReturn,
  UtilityReturn,
}

const SWI = 0xef000000;
const KERNEL = SWI | KERNEL_SWI;

/** The stubs that are more than `SWI KERNEL_SWI`. */
const CODE: Partial<Record<Stub, number[]>> = {
  [Stub.DefaultOwner]: [KERNEL, 0xe8bd8000], // …; LDMIA R13!,{PC}
  [Stub.NextOutput]: [KERNEL, SWI | 0x20000, 0xeafffffc], // …; SWI XOS_WriteC; B back
  [Stub.Return]: [0xe1a0f00e], // MOV PC,R14
  [Stub.ProgramReturn]: [SWI | 0x11], // SWI OS_Exit
  [Stub.UtilityReturn]: [0x6f00002b, SWI | 0x11], // SWIVS OS_GenerateError; SWI OS_Exit
};

export function stubAddress(stub: Stub): number {
  return STUBS + stub * STUB_BYTES;
}

export function stubAt(location: number): Stub | undefined {
  const stub = (location - STUBS) / STUB_BYTES;
  return Number.isInteger(stub) && stub >= 0 && stub <= Stub.UtilityReturn ? stub : undefined;
}

export function installStubs(memory: Memory): void {
  for (let stub = 0; stub <= Stub.UtilityReturn; stub++) {
    memory.setWords(stubAddress(stub), CODE[stub as Stub] ?? [KERNEL]);
  }
}

/** Pushes words on the current mode's stack. The first ends up at the lowest address, as with STMFD. */
export function push({ cpu, memory }: Archimedes, ...words: number[]): void {
  memory.setWords(cpu.r[SP] - 4 * words.length, words);
  cpu.r[SP] -= 4 * words.length;
}

export function pull({ cpu, memory }: Archimedes, count: number): number[] {
  const words = Array.from({ length: count }, (_, index) => memory.word(cpu.r[SP] + 4 * index));
  cpu.r[SP] += 4 * count;
  return words;
}

/** Enters SVC mode, and pushes `words` below the R15 to come back to. */
export function enterKernel(os: Archimedes, ...words: number[]): void {
  const { r15 } = os.cpu;
  os.cpu.setMode(SVC);
  push(os, ...words, r15);
}

/** Calls a routine of the guest's, which comes back to a stub. */
export function callGuest({ cpu }: Archimedes, address: number, workspace: number, returnTo: Stub): void {
  cpu.r[12] = workspace;
  cpu.r[LR] = stubAddress(returnTo) | cpu.psr;
  cpu.jump(address);
}
