import type { MemoryMap } from './memory-map.ts';

export type Arm2Exception = 'undefined instruction' | 'prefetch abort' | 'data abort' | 'address exception';

/**
 * All that the processor sees of a machine.
 *
 * A hook runs between instructions, so it may change any register, the program counter, the mode,
 * memory and the map, spend cycles, drive the interrupt lines, or send the processor to sleep.
 */
export interface Arm2Bus {
  readonly map: MemoryMap;

  /**
   * Offers the machine a SWI, given its 24-bit number and its own address. `pc` is already at the next
   * instruction, and the mode is still the caller's. Return false to have the processor take the trap.
   */
  serveSwi(swi: number, location: number): boolean;

  /**
   * Offers the machine an exception raised by the instruction at `location`; `address` is what an abort
   * tried to reach. Return false to have the processor take the trap.
   */
  serveException(exception: Arm2Exception, location: number, address: number): boolean;

  /** Offers the machine an IRQ that is about to be taken. Return false to have the processor take the trap. */
  serveIrq?(): boolean;

  /** An instruction of a later ARM is about to be ignored or trapped, as this processor has it. */
  laterInstruction?(name: string, location: number): void;

  /** For the disassembler. */
  swiName(swi: number): string | undefined;

  /** Loads the word at an aligned address that the map refuses. `undefined`, or no such method, aborts. */
  readUnmapped?(address: number): number | undefined;

  /** Stores a byte or a word that the map refuses, with every bit of its address. False, or no such method, aborts. */
  writeUnmapped?(address: number, value: number, size: 1 | 4): boolean;

  /**
   * Unmapped addresses at which compiled code may call those two in the middle of its work. A privileged access there
   * never aborts, writes no memory, and needs nothing of the processor but its mode, `pc` and the clock.
   */
  devices?: { readonly start: number; readonly end: number };
}
