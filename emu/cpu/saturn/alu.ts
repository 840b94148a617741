import { Span } from './fields.ts';
import { STICKY_BIT, type Registers } from './registers.ts';

/** The carry out of a one-nibble field goes all round the register, and into that nibble once more. */
const RUNAWAY_NIBBLES = 17;

/**
 * Arithmetic on fields. A register is two 32-bit halves, and a field a mask over each, so that no operation loops
 * over nibbles except in decimal mode. `x` and `y` are registers, and `span` comes from `spanOf`.
 */
export class Alu {
  private readonly words: Int32Array;

  constructor(
    private readonly registers: Registers,
    private readonly spans: Int32Array,
  ) {
    this.words = registers.words;
  }

  /** Replaces a field of x with the same field of a value. */
  put(x: number, span: number, low: number, high: number): void {
    const { words, spans } = this;
    words[x] ^= (words[x] ^ low) & spans[span + Span.LowMask];
    words[x + 1] ^= (words[x + 1] ^ high) & spans[span + Span.HighMask];
  }

  exchange(x: number, y: number, span: number): void {
    const { words, spans } = this;
    const low = (words[x] ^ words[y]) & spans[span + Span.LowMask];
    const high = (words[x + 1] ^ words[y + 1]) & spans[span + Span.HighMask];
    words[x] ^= low;
    words[y] ^= low;
    words[x + 1] ^= high;
    words[y + 1] ^= high;
  }

  /** Adds a value to a field of x. */
  add(x: number, span: number, low: number, high: number, decimal: boolean): void {
    if (decimal) return this.addDecimal(x, span, low, high, 1);
    const { words, spans } = this;
    const lowMask = spans[span + Span.LowMask];
    const highMask = spans[span + Span.HighMask];
    // With ones outside the field, its carry runs on to the top of the register.
    const oldLow = words[x] | ~lowMask;
    const oldHigh = words[x + 1] | ~highMask;
    low &= lowMask;
    high &= highMask;
    const newLow = (oldLow + low) | 0;
    const newHigh = (oldHigh + high + (carries(oldLow, low, newLow) >>> 31)) | 0;
    this.registers.carry = carries(oldHigh, high, newHigh) < 0;
    words[x] ^= (words[x] ^ newLow) & lowMask;
    words[x + 1] ^= (words[x + 1] ^ newHigh) & highMask;
  }

  /** Takes a value from a field of x. */
  subtract(x: number, span: number, low: number, high: number, decimal: boolean): void {
    if (decimal) return this.addDecimal(x, span, low, high, -1);
    const { words, spans } = this;
    const lowMask = spans[span + Span.LowMask];
    const highMask = spans[span + Span.HighMask];
    const oldLow = words[x] & lowMask;
    const oldHigh = words[x + 1] & highMask;
    low &= lowMask;
    high &= highMask;
    const newLow = (oldLow - low) | 0;
    const newHigh = (oldHigh - high - (carries(newLow, low, oldLow) >>> 31)) | 0;
    this.registers.carry = carries(newHigh, high, oldHigh) < 0;
    words[x] ^= (words[x] ^ newLow) & lowMask;
    words[x + 1] ^= (words[x + 1] ^ newHigh) & highMask;
  }

  /** Replaces a field of x with a value less that field. */
  subtractFrom(x: number, span: number, low: number, high: number): void {
    const oldLow = this.words[x];
    const oldHigh = this.words[x + 1];
    this.put(x, span, low, high);
    this.subtract(x, span, oldLow, oldHigh, this.registers.decimal);
  }

  /** Adds 1 to 16 to a field, or -1 to -16. */
  addSmall(x: number, span: number, amount: number, decimal: boolean): void {
    const shift = this.spans[span + Span.First] * 4;
    // JavaScript counts shifts modulo 32, so the same word serves in either half.
    const word = Math.abs(amount) << shift;
    if (amount < 0) this.subtract(x, span, shift < 32 ? word : 0, shift < 32 ? 0 : word, decimal);
    else this.add(x, span, shift < 32 ? word : 0, shift < 32 ? 0 : word, decimal);
  }

  /** A=A+CON and its kin, which are always hexadecimal, and which the chip gets wrong on a field of one nibble. */
  addConstant(x: number, span: number, amount: number): void {
    if (this.spans[span + Span.Count] > 1) return this.addSmall(x, span, amount, false);
    const { registers } = this;
    for (let step = 0; step < RUNAWAY_NIBBLES && amount !== 0; step++) {
      const index = (this.spans[span + Span.First] + step) & 15;
      const sum = registers.nibble(x, index) + amount;
      registers.setNibble(x, index, sum);
      amount = sum >> 4;
    }
    registers.carry = amount !== 0;
  }

  complement(x: number, span: number): void {
    const largest = this.registers.decimal ? 0x99999999 | 0 : -1;
    this.subtractFrom(x, span, largest, largest);
    this.registers.carry = false;
  }

  shiftLeft(x: number, span: number): void {
    const low = this.words[x] & this.spans[span + Span.LowMask];
    const high = this.words[x + 1] & this.spans[span + Span.HighMask];
    this.put(x, span, low << 4, (high << 4) | (low >>> 28));
  }

  /** By a nibble or by a bit. Whatever falls off sets the sticky bit. */
  shiftRight(x: number, span: number, bits: number): void {
    const { words, spans } = this;
    const lowMask = spans[span + Span.LowMask];
    const highMask = spans[span + Span.HighMask];
    const low = words[x] & lowMask;
    const high = words[x + 1] & highMask;
    const shift = spans[span + Span.First] * 4;
    const lost = ((shift < 32 ? low : high) >>> shift) & ((1 << bits) - 1);
    this.registers.hst |= Math.min(lost, 1) * STICKY_BIT;
    words[x] ^= (words[x] ^ ((low >>> bits) | (high << (32 - bits)))) & lowMask;
    words[x + 1] ^= (words[x + 1] ^ (high >>> bits)) & highMask;
  }

  rotateLeft(x: number): void {
    const low = this.words[x];
    const high = this.words[x + 1];
    this.words[x] = (low << 4) | (high >>> 28);
    this.words[x + 1] = (high << 4) | (low >>> 28);
  }

  rotateRight(x: number): void {
    const low = this.words[x];
    const high = this.words[x + 1];
    if (low & 15) this.registers.hst |= STICKY_BIT;
    this.words[x] = (low >>> 4) | (high << 28);
    this.words[x + 1] = (high >>> 4) | (low << 28);
  }

  /** Loads a constant as wide as the field from nibble P upwards, wrapping from nibble 15 to 0. */
  loadConstant(x: number, span: number, low: number, high: number): void {
    const { registers } = this;
    if (registers.p === 0) return this.put(x, span, low, high);
    for (let index = 0; index < this.spans[span + Span.Count]; index++) {
      registers.setNibble(x, (registers.p + index) & 15, nibbleOf(low, high, index));
    }
  }

  isZero(x: number, span: number): boolean {
    const { words, spans } = this;
    return ((words[x] & spans[span + Span.LowMask]) | (words[x + 1] & spans[span + Span.HighMask])) === 0;
  }

  isEqual(x: number, y: number, span: number): boolean {
    const { words, spans } = this;
    const low = (words[x] ^ words[y]) & spans[span + Span.LowMask];
    return (low | ((words[x + 1] ^ words[y + 1]) & spans[span + Span.HighMask])) === 0;
  }

  isLess(x: number, y: number, span: number): boolean {
    const { words, spans } = this;
    const half = (words[x + 1] ^ words[y + 1]) & spans[span + Span.HighMask] ? 1 : 0;
    const mask = spans[span + Span.LowMask + half];
    return (words[x + half] & mask) >>> 0 < (words[y + half] & mask) >>> 0;
  }

  private addDecimal(x: number, span: number, low: number, high: number, sign: number): void {
    const { registers } = this;
    const first = this.spans[span + Span.First];
    let carry = 0;
    for (let index = first; index < first + this.spans[span + Span.Count]; index++) {
      const digit = registers.nibble(x, index) + sign * (nibbleOf(low, high, index) + carry);
      carry = (sign > 0 ? digit > 9 : digit < 0) ? 1 : 0;
      registers.setNibble(x, index, digit - sign * carry * 10);
    }
    registers.carry = carry === 1;
  }
}

/** The carry out of each bit of an addition, given its sum. */
function carries(left: number, right: number, sum: number): number {
  return (left & right) | ((left | right) & ~sum);
}

function nibbleOf(low: number, high: number, index: number): number {
  return ((index < 8 ? low : high) >>> (index * 4)) & 15;
}
