import type { GuestMemory } from '../../core/memory.ts';
import { BITS_32 } from '../../core/shapes.ts';
import type { StateFields } from '../../core/state.ts';

export const USR = 0;
export const FIQ = 1;
export const IRQ = 2;
export const SVC = 3;

export const SP = 13;
export const LR = 14;
export const PC = 15;

/** The parts of R15. */
const FLAGS_SHIFT = 28;
export const IRQ_DISABLE = 1 << 27;
export const FIQ_DISABLE = 1 << 26;
export const PC_MASK = 0x03fffffc;
export const MODE_MASK = 3;
export const CONTROL_MASK = IRQ_DISABLE | FIQ_DISABLE | MODE_MASK;

/** The bits of `flags`. */
export const N = 8;
export const Z = 4;
export const C = 2;
export const V = 1;

export const FIRST_BANKED = 8;
export const BANK_SIZE = PC - FIRST_BANKED;

/** FIQ mode has its own R8 to R14; IRQ and SVC modes have their own R13 and R14. */
function bankSlot(mode: number, register: number): number {
  const owner = mode === FIQ || register >= SP ? mode : USR;
  return owner * BANK_SIZE + register - FIRST_BANKED;
}

/** The register file, with R15 held as its three parts. */
export class Registers {
  /** R0 to R14 of the current mode. They lie in guest memory's buffer, where compiled code finds them. */
  readonly r: Int32Array;
  /** The address of the next instruction: always within `PC_MASK`. Set it with `jump`. */
  pc = 0;
  /** `N`, `Z`, `C` and `V`. */
  flags = 0;
  /** The mode and the interrupt masks, at their places in R15. */
  control = IRQ_DISABLE | FIQ_DISABLE | SVC;
  /** Banked registers while they are out of view, by mode. The slots of those in view mean nothing. */
  readonly banks: Int32Array;

  constructor(memory: GuestMemory) {
    this.r = new Int32Array(memory.buffer, memory.reserve(4 * PC), PC);
    this.banks = memory.reserveWords(4 * BANK_SIZE);
  }

  get mode(): number {
    return this.control & MODE_MASK;
  }

  /** R15 without the program counter. Setting it changes mode, whatever the present privilege. */
  get psr(): number {
    return (this.flags << FLAGS_SHIFT) | this.control;
  }

  set psr(value: number) {
    const from = this.mode;
    const to = value & MODE_MASK;
    if (from !== to) this.switchBanks(from, to);
    this.flags = value >>> FLAGS_SHIFT;
    this.control = value & CONTROL_MASK;
  }

  /** The next instruction's address with the status, as a link register holds them. */
  get r15(): number {
    return this.pc | this.psr;
  }

  set r15(value: number) {
    this.psr = value;
    this.jump(value);
  }

  jump(address: number): void {
    this.pc = address & PC_MASK;
  }

  setMode(mode: number): void {
    this.psr = (this.psr & ~MODE_MASK) | mode;
  }

  setFlag(flag: number, on: boolean): void {
    this.flags = on ? this.flags | flag : this.flags & ~flag;
  }

  /** Writes the status as an instruction does: user mode can change only the flags. */
  writeStatus(value: number): void {
    if (this.mode === USR) this.flags = value >>> FLAGS_SHIFT;
    else this.psr = value;
  }

  /** The values of the first few registers. */
  firstRegisters(count: number): number[] {
    const values: number[] = [];
    for (let register = 0; register < count; register++) values.push(this.r[register]);
    return values;
  }

  /** One of R0 to R14, as `mode` sees it. */
  banked(mode: number, register: number): number {
    return this.inView(mode, register) ? this.r[register] : this.banks[bankSlot(mode, register)];
  }

  setBanked(mode: number, register: number, value: number): void {
    if (this.inView(mode, register)) this.r[register] = value;
    else this.banks[bankSlot(mode, register)] = value;
  }

  syncState(state: StateFields): void {
    state.array('registers', this.r);
    for (let register = FIRST_BANKED; register < PC; register++) this.banks[bankSlot(this.mode, register)] = 0;
    state.array('banks', this.banks);
    const r15 = state.number('r15', this.r15, BITS_32);
    this.pc = r15 & PC_MASK;
    this.flags = r15 >>> FLAGS_SHIFT;
    this.control = r15 & CONTROL_MASK;
  }

  private inView(mode: number, register: number): boolean {
    return register < FIRST_BANKED || bankSlot(mode, register) === bankSlot(this.mode, register);
  }

  private switchBanks(from: number, to: number): void {
    for (let register = from === FIQ || to === FIQ ? FIRST_BANKED : SP; register < PC; register++) {
      this.banks[bankSlot(from, register)] = this.r[register];
      this.r[register] = this.banks[bankSlot(to, register)];
    }
  }
}
