import type { Builder } from '../../../jit/builder.ts';
import { add, and, bit, eq, isZero, less, load, ne, or, select, shl, shr, xor, type Value } from '../../../jit/wasm.ts';
import type { Arm2 } from '../cpu.ts';
import { Kind, type Instruction } from '../decode.ts';
import { PC, PC_MASK } from '../registers.ts';
import { jumpTicks } from '../timing.ts';
import type { Arm2FrontEnd } from './front-end.ts';
import { Slot, type Mode } from './operands.ts';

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
  /** As the processor's `control` and `lines`. */
  Control,
  Lines,
  /** Instructions that were counted, and not run. */
  Skipped,
  /** The cycles that the last call to a device took from the slice. */
  Shortening,
  Count,
}

/** The fields of an instruction that name a register. */
export type RegisterField = 'rd' | 'rn' | 'rm' | 'rs';
const SLOTS = { rd: Slot.Rd, rn: Slot.Rn, rm: Slot.Rm, rs: Slot.Rs };

/** The registers and flags, for one instruction that is being translated. */
export class State {
  constructor(
    readonly builder: Builder,
    readonly front: Arm2FrontEnd,
    /** Only its shape may be read. */
    readonly instruction: Instruction,
    readonly mode: Mode,
    /** It is a transfer that may call a device. */
    readonly reachesDevices: boolean,
  ) {}

  get cpu(): Arm2 {
    return this.front.processor;
  }

  get control(): Value {
    return load(4, this.statusAddress(Status.Control));
  }

  statusAddress(part: Status): number {
    return this.front.status.byteOffset + 4 * part;
  }

  addressOf(register: Value): Value {
    return add(shl(register, 2), this.cpu.r.byteOffset);
  }

  /** R15 reads as the address `ahead` of the instruction, without the status. */
  read(field: RegisterField, ahead = 8): Value {
    return this.instruction[field] === PC ? this.pc(ahead) : this.builder.read(this.builder.operand(SLOTS[field]));
  }

  /** As a second operand or a store sees a register. */
  readWithStatus(field: RegisterField, ahead: number): Value {
    return this.instruction[field] === PC ? this.r15(ahead) : this.read(field);
  }

  write(field: RegisterField, value: Value): void {
    this.builder.write(this.builder.operand(SLOTS[field]), value);
  }

  pc(ahead: number): Value {
    return and(add(this.builder.location, ahead), PC_MASK);
  }

  r15(ahead: number): Value {
    const top = (part: Status): Value => and(this.status(part), 1 << 31);
    const signAndZero = or(top(Status.Negative), shl(isZero(this.status(Status.NonZero)), 30));
    const carryAndOverflow = or(shl(this.status(Status.Carry), 29), shr(top(Status.Overflow), 3));
    return or(or(signAndZero, carryAndOverflow), or(this.control, this.pc(ahead)));
  }

  status(part: Status): Value {
    return this.builder.flag(this.statusAddress(part));
  }

  setFlag(part: Status, formula: Value): void {
    this.builder.setFlag(this.statusAddress(part), formula);
  }

  setSignAndZero(result: Value): void {
    this.setFlag(Status.Negative, result);
    this.setFlag(Status.NonZero, result);
  }

  /** From the top four bits of a held value. */
  setFlags(psr: Value): void {
    this.setFlag(Status.Negative, psr);
    this.setFlag(Status.NonZero, isZero(bit(psr, 30)));
    this.setFlag(Status.Carry, bit(psr, 29));
    this.setFlag(Status.Overflow, shl(psr, 3));
  }

  /** Whether the instruction's condition holds, which is neither AL nor NV. */
  passes(): Value {
    const { kind, condition } = this.instruction;
    const operand = this.builder.operand(Slot.Condition);
    if (kind === Kind.Branch || typeof operand === 'number') return this.test(condition);
    const signAndZero = or(shl(shr(this.status(Status.Negative), 31), 3), shl(isZero(this.status(Status.NonZero)), 2));
    const carryAndOverflow = or(shl(this.status(Status.Carry), 1), shr(this.status(Status.Overflow), 31));
    return bit(shr(operand, 4), or(signAndZero, carryAndOverflow));
  }

  /** Jumps to a held target. */
  branch(target: Value): void {
    this.refillPipeline(target);
    this.builder.returnTo(and(target, PC_MASK));
  }

  refillPipeline(target: Value): void {
    const [even, odd] = [jumpTicks(this.cpu.model, 0), jumpTicks(this.cpu.model, 8)];
    this.builder.spend(even === odd ? even : select(and(target, 8), odd, even), odd);
  }

  private test(condition: number): Value {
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
}
