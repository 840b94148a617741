import type { Builder } from '../../../jit/builder.ts';
import type { Register } from '../../../jit/parts.ts';
import { and, bit, eq, isZero, less, ne, or, select, shl, shr, xor, type Value } from '../../../jit/wasm.ts';
import type { Arm2 } from '../cpu.ts';
import { MODE_MASK, PC, PC_MASK } from '../registers.ts';
import { jumpTicks } from '../timing.ts';

/** The status as compiled code keeps it, in the forms that are cheapest to make. */
export const enum Status {
  /** N, in bit 31. */
  Negative,
  /** Z is set if this is zero. */
  NonZero,
  /** C, as 0 or 1. */
  Carry,
  /** V, in bit 31. */
  Overflow,
  Control,
  Count,
}

/** The registers and flags of a region that is being compiled. */
export class State {
  /** Of the instruction that is being translated. */
  address = 0;

  constructor(
    readonly builder: Builder,
    readonly cpu: Arm2,
    private readonly statusAddress: number,
  ) {}

  /** R15 reads as the address `ahead` of the instruction, without the status. */
  read(register: number, ahead = 8): Value {
    return register === PC ? (this.address + ahead) & PC_MASK : this.builder.get(this.general(register));
  }

  /** As a second operand or a store sees a register. */
  readWithStatus(register: number, ahead: number): Value {
    if (register !== PC) return this.read(register);
    const top = (part: Status): Value => and(this.status(part), 1 << 31);
    const signAndZero = or(top(Status.Negative), shl(isZero(this.status(Status.NonZero)), 30));
    const carryAndOverflow = or(shl(this.status(Status.Carry), 29), shr(top(Status.Overflow), 3));
    return or(or(signAndZero, carryAndOverflow), or(this.status(Status.Control), this.read(PC, ahead)));
  }

  write(register: number, value: Value): void {
    this.builder.set(this.general(register), value);
  }

  status(part: Status): Value {
    return this.builder.get(this.statusRegister(part));
  }

  setFlag(part: Status, formula: Value): void {
    this.builder.defer(this.statusRegister(part), formula);
  }

  setSignAndZero(result: Value): void {
    this.setFlag(Status.Negative, result);
    this.setFlag(Status.NonZero, result);
  }

  /** Only user mode is sure not to change mode when it writes the status. */
  bailIfPrivileged(): void {
    this.builder.bailIf(and(this.status(Status.Control), MODE_MASK));
  }

  /** From the top four bits of a held value. */
  setFlags(psr: Value): void {
    this.setFlag(Status.Negative, psr);
    this.setFlag(Status.NonZero, isZero(bit(psr, 30)));
    this.setFlag(Status.Carry, bit(psr, 29));
    this.setFlag(Status.Overflow, shl(psr, 3));
  }

  /** For any condition but AL and NV. */
  passes(condition: number): Value {
    const isSet = (part: Status): Value => less(this.status(part), 0);
    const nonZero = (): Value => ne(this.status(Status.NonZero), 0);
    const atLeast = (): Value => less(-1, xor(this.status(Status.Negative), this.status(Status.Overflow)));
    const tests = [
      () => eq(this.status(Status.NonZero), 0),
      () => this.status(Status.Carry),
      () => isSet(Status.Negative),
      () => isSet(Status.Overflow),
      () => and(this.status(Status.Carry), nonZero()),
      atLeast,
      () => and(atLeast(), nonZero()),
    ];
    const holds = tests[condition >> 1]();
    return condition & 1 ? isZero(holds) : holds;
  }

  /** Jumps to a constant or held target, and pays for refilling the pipeline. */
  branch(target: Value): void {
    const [even, odd] = [jumpTicks(this.cpu.model, 0), jumpTicks(this.cpu.model, 8)];
    this.builder.spend(even === odd ? even : select(and(target, 8), odd, even), odd);
    if (typeof target === 'number') this.builder.jump(target & PC_MASK);
    else this.builder.returnTo(and(target, PC_MASK));
  }

  private general(register: number): Register {
    return this.builder.register(this.cpu.r.byteOffset + 4 * register);
  }

  private statusRegister(part: Status): Register {
    return this.builder.register(this.statusAddress + 4 * part);
  }
}
