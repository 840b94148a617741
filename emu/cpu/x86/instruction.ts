import type { Size } from './bus.ts';
import { Segment, Word } from './registers.ts';

/** What an instruction does. The opcode tables name these, and `TRAITS` describes them. */
// prettier-ignore
export enum Op {
  Add, Or, Adc, Sbb, And, Sub, Xor, Cmp, Test, Inc, Dec, Not, Neg,
  Rol, Ror, Rcl, Rcr, Shl, Shr, Sar, Shld, Shrd,
  Mul, Imul, ImulInto, Div, Idiv,
  Xchg, Xadd, Cmpxchg, Bsf, Bsr, Push, JumpTo, CallTo, Lmsw,
  Mov, Movzx, Movsx, Cmov, MovSegment, Set, Pop, Smsw,
  Lea, Xlat, LoadFar, Bound, Bt, Bts, Btr, Btc, Bswap, Cbw, Cwd,
  PopSegment, Pusha, Popa, Pushf, Popf, Enter, Leave,
  Jump, JumpIf, Loop, Loope, Loopne, Jcxz, Call, Ret, JumpFar, CallFar, Retf, Int, Into, Iret,
  Daa, Das, Aaa, Aas, Aam, Aad, Salc, Sahf, Lahf, Cmc, Clc, Stc, Cli, Sti, Cld, Std,
  In, Out, Nop, Wait, Hlt, Rdtsc, Service,
  Sgdt, Sidt, Lgdt, Lidt, Sldt, Str, Lldt, Ltr, Verr, Verw, Lar, Lsl, Arpl,
  ReadControl, WriteControl, ReadDebug, WriteDebug, Clts, Invalidate, Cpuid,
  Invalid, TooLong, Needs386, ProtectedMode, NoCpuid, MoveDebug, Simd,
  Movs, Cmps, Stos, Lods, Scas, Ins, Outs,
  Fadd, Fmul, Fsub, Fsubr, Fdiv, Fdivr, Fcom, Fcomi, Ftst, Fxam,
  Fld, Fst, Fisttp, Fbld, Fbstp, Fxch, Fcmov, Ffree, Fconstant,
  Fchs, Fabs, Fsqrt, Frndint, Fscale, Fxtract, Fprem, Fprem1,
  Fsin, Fcos, Fsincos, Fptan, Fpatan, F2xm1, Fyl2x, Fyl2xp1,
  Fnop, Fdecstp, Fincstp, Fninit, Fnclex, Fldcw, Fnstcw, Fnstsw, Fldenv, Fnstenv, Frstor, Fnsave,
}

export const enum Kind {
  None,
  Register,
  Segment,
  Immediate,
  /** Part of an instruction that the program keeps rewriting: `value` is its address, and it is read each time. */
  Live,
  /** `value` is the distance from the next instruction. */
  Relative,
  /** ST(`value`) of the x87. */
  Stack,
  /** A control or debug register. */
  Control,
  /** At the instruction's effective address. To the x87, an integer. */
  Memory,
  /** The same, but holding a floating-point number. */
  Real,
}

/**
 * Values are handled sign-extended to 32 bits, which keeps both their signed and their unsigned order.
 * Any operand outside memory has the value `((words[word] << up) >> down) + value`.
 */
export class Operand {
  readonly up: number;
  /** The bits that its size leaves unused. */
  readonly down: number;
  /** The bits of its word that a register takes. */
  readonly mask: number;

  constructor(
    readonly kind: Kind,
    /** In bytes; 0 for memory that has no one size. */
    readonly size: number,
    readonly value: number = 0,
    readonly word: number = Word.Zero,
    /** 8 for AH, CH, DH and BH. */
    readonly shift: number = 0,
  ) {
    this.down = (32 - 8 * size) & 31;
    this.up = this.down - shift;
    this.mask = (-1 >>> this.down) << shift;
  }
}

export const NO_OPERAND = new Operand(Kind.None, 0);

export const enum Repeat {
  None,
  WhileEqual = 0xf3,
  WhileUnequal = 0xf2,
}

/** Which operand is fetched from memory before the operation runs. */
export const enum Access {
  /** There is no effective address. */
  None,
  AddressOnly,
  Target,
  /** The target, which is then written. */
  Update,
  Source,
}

export const enum DeviceUse {
  None,
  /** Only stores through an open `PlaneWindow`. */
  Planes,
  Bus,
}

/** What the compiler has made of an instruction in one mode. */
export interface Description {
  readonly mode: number;
  readonly shape: string;
  readonly operands: readonly number[];
}

/** A decoded instruction. It does not depend on where it lies, so many addresses may share one. */
export class Instruction {
  op = Op.Invalid;
  length = 1;
  /** The fixed part of its cost. `Timing` has the rest. */
  cycles = 1;
  /** The operand size. */
  size: Size = 2;
  /** FFFFh, or -1 in 32-bit code: the bits that the next instruction's offset keeps, and those that a jump's does. */
  codeMask = 0xffff;
  jumpMask = 0xffff;
  /** In the order that Intel writes them. */
  target = NO_OPERAND;
  source = NO_OPERAND;
  extra = NO_OPERAND;

  access = Access.None;
  /** The effective address is `(words[base] + (words[index] << scale) + displacement) & addressMask`. */
  segment = Segment.DS;
  base = Word.Zero;
  index = Word.Zero;
  scale = 0;
  displacement = 0;
  /** A `Live` operand that stands in for `displacement`, where the program keeps rewriting that. */
  liveDisplacement: Operand | undefined = undefined;
  /** FFFFh, or -1 with 32-bit addressing. It also applies to the registers of LOOP and the string instructions. */
  addressMask = 0xffff;

  /** The low four bits of the opcode: a condition, for those that have one. */
  condition = 0;
  repeat = Repeat.None;
  /** How many x87 registers it pops. */
  pops = 0;
  /** How many bytes at its end are an immediate or a displacement that could be read afresh each time. */
  tailLength = 0;
  /** The most that the interpreter has seen it do with a device's memory, which compiled code should expect. */
  deviceUse = DeviceUse.None;
  description: Description | undefined = undefined;

  // For the disassembler.
  mnemonic = '';
  hasOverride = false;
  locked = false;
}
