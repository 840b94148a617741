import type { GuestMemory } from '../../core/memory.ts';

// The processor's state is an array of 32-bit words that compiled code shares. These are its indices.
export const AX = 0;
export const CX = 1;
export const DX = 2;
export const BX = 3;
export const SP = 4;
export const BP = 5;
export const SI = 6;
export const DI = 7;
/** Always zero: the base or index of an address that has none. */
export const NO_REGISTER = 8;
/** Add a segment's number to either of these. */
export const SELECTORS = 9;
export const BASES = 15;
/** CF, as 0 or 1. */
export const CARRY = 21;
/** OF, in bit 31. */
export const OVERFLOW = 22;
/** The last result, sign-extended. ZF, SF and PF are worked out from it when something asks. */
export const RESULT = 23;
/** AF in its own bit, and two bits that invert SF and PF, for the combinations that no result gives. */
export const ADJUST = 24;
/** The rest of EFLAGS. */
export const CONTROL = 25;
const WORD_COUNT = 26;

export const ES = 0;
export const CS = 1;
export const SS = 2;
export const DS = 3;
export const FS = 4;
export const GS = 5;

export const FLAG_CARRY = 0x0001;
export const FLAG_PARITY = 0x0004;
export const FLAG_ADJUST = 0x0010;
export const FLAG_ZERO = 0x0040;
export const FLAG_SIGN = 0x0080;
export const FLAG_TRAP = 0x0100;
export const FLAG_INTERRUPT = 0x0200;
export const FLAG_DIRECTION = 0x0400;
export const FLAG_OVERFLOW = 0x0800;
const FLAG_ALWAYS_SET = 0x0002;
/** IOPL and NT. A 286 in real mode holds them at zero, which is how programs tell it from a 386. */
const FLAGS_OF_THE_386 = 0x7000;

/** In `ADJUST`. */
export const INVERT_PARITY = 0x100;
const INVERT_SIGN = 1 << 31;

export const BYTE_REGISTERS = ['al', 'cl', 'dl', 'bl', 'ah', 'ch', 'dh', 'bh'];
export const WORD_REGISTERS = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
export const SEGMENT_REGISTERS = ['es', 'cs', 'ss', 'ds', 'fs', 'gs'];

/** The registers and flags. Each register can be used by name: it reads as unsigned, and a write is truncated to fit. */
export class Registers {
  declare al: number;
  declare cl: number;
  declare dl: number;
  declare bl: number;
  declare ah: number;
  declare ch: number;
  declare dh: number;
  declare bh: number;
  declare ax: number;
  declare cx: number;
  declare dx: number;
  declare bx: number;
  declare sp: number;
  declare bp: number;
  declare si: number;
  declare di: number;
  declare eax: number;
  declare ecx: number;
  declare edx: number;
  declare ebx: number;
  declare esp: number;
  declare ebp: number;
  declare esi: number;
  declare edi: number;
  declare es: number;
  declare cs: number;
  declare ss: number;
  declare ds: number;
  declare fs: number;
  declare gs: number;

  static {
    const define = (name: string, get: (this: Registers) => number, set: (this: Registers, value: number) => void) =>
      Object.defineProperty(Registers.prototype, name, { get, set });
    const definePart = (name: string, index: number, shift: number, mask: number) =>
      define(
        name,
        function () {
          return ((this.words[index] >> shift) & mask) >>> 0;
        },
        function (value) {
          this.words[index] = (this.words[index] & ~(mask << shift)) | ((value & mask) << shift);
        },
      );
    BYTE_REGISTERS.forEach((name, number) => definePart(name, number & 3, number & 4 ? 8 : 0, 0xff));
    WORD_REGISTERS.forEach((name, index) => definePart(name, index, 0, 0xffff));
    WORD_REGISTERS.forEach((name, index) => definePart(`e${name}`, index, 0, -1));
    SEGMENT_REGISTERS.forEach((name, segment) =>
      define(
        name,
        function () {
          return this.words[SELECTORS + segment];
        },
        function (value) {
          this.loadSegment(segment, value);
        },
      ),
    );
  }

  readonly words: Int32Array;
  ip = 0;
  /** Something has happened that may need more than the next instruction: an interrupt, a halt or a trap. */
  attention = true;
  private readonly controlMask: number;

  constructor(
    memory: GuestMemory,
    readonly is286: boolean,
  ) {
    this.words = new Int32Array(memory.buffer, memory.reserve(4 * WORD_COUNT), WORD_COUNT);
    this.controlMask = FLAG_TRAP | FLAG_INTERRUPT | FLAG_DIRECTION | (is286 ? 0 : FLAGS_OF_THE_386);
    this.flags = 0;
  }

  loadSegment(segment: number, selector: number): void {
    this.words[SELECTORS + segment] = selector & 0xffff;
    this.words[BASES + segment] = (selector & 0xffff) << 4;
  }

  get carry(): boolean {
    return this.words[CARRY] !== 0;
  }

  get zero(): boolean {
    return this.words[RESULT] === 0;
  }

  get sign(): boolean {
    return (this.words[RESULT] ^ this.words[ADJUST]) < 0;
  }

  get overflow(): boolean {
    return this.words[OVERFLOW] < 0;
  }

  get parity(): boolean {
    const result = this.words[RESULT];
    const evenNibbles = 0x9669;
    return ((evenNibbles >> ((result ^ (result >> 4)) & 15)) & 1) !== (this.words[ADJUST] & INVERT_PARITY) >> 8;
  }

  get flags(): number {
    const { words } = this;
    return (
      words[CONTROL] |
      FLAG_ALWAYS_SET |
      words[CARRY] |
      (words[ADJUST] & FLAG_ADJUST) |
      (this.parity ? FLAG_PARITY : 0) |
      (this.zero ? FLAG_ZERO : 0) |
      (this.sign ? FLAG_SIGN : 0) |
      (this.overflow ? FLAG_OVERFLOW : 0)
    );
  }

  set flags(flags: number) {
    const { words } = this;
    words[CONTROL] = flags & this.controlMask;
    words[CARRY] = flags & FLAG_CARRY;
    words[OVERFLOW] = flags & FLAG_OVERFLOW ? -1 : 0;
    // Both of these results are positive and of even parity.
    words[RESULT] = flags & FLAG_ZERO ? 0 : 0x100;
    words[ADJUST] =
      (flags & FLAG_ADJUST) | (flags & FLAG_SIGN ? INVERT_SIGN : 0) | (flags & FLAG_PARITY ? 0 : INVERT_PARITY);
    this.attention = true;
  }

  /** Sets or clears the flags in `mask`, which is made of the `FLAG_` constants. */
  setFlag(mask: number, on: boolean): void {
    this.flags = on ? this.flags | mask : this.flags & ~mask;
  }
}
