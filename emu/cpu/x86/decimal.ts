import { add } from './arithmetic.ts';
import type { Core } from './core.ts';
import { DIVIDE_ERROR } from './fault.ts';
import { Flag, Word } from './registers.ts';

function lowDigitOverflowed({ words }: Core): boolean {
  return (words[Word.AX] & 15) > 9 || (words[Word.Adjust] & Flag.Adjust) !== 0;
}

function setFlags({ words }: Core, result: number, adjust: boolean, carry: boolean): void {
  words[Word.Result] = (result << 24) >> 24;
  words[Word.Adjust] = adjust ? Flag.Adjust : 0;
  words[Word.Carry] = carry ? 1 : 0;
  words[Word.Overflow] = 0;
}

/** DAA, with a direction of 1, and DAS, with -1. */
export function adjustPacked(cpu: Core, direction: number): void {
  const before = cpu.words[Word.AX] & 0xff;
  const low = lowDigitOverflowed(cpu);
  const high = before > 0x99 || cpu.carry;
  const result = before + direction * ((low ? 6 : 0) + (high ? 0x60 : 0));
  cpu.setBits(Word.AX, 0xff, result);
  setFlags(cpu, result, low, high || result < 0);
}

/** AAA, with a direction of 1, and AAS, with -1. */
export function adjustUnpacked(cpu: Core, direction: number): void {
  const overflowed = lowDigitOverflowed(cpu);
  const result = cpu.words[Word.AX] + (overflowed ? direction * 0x106 : 0);
  cpu.setBits(Word.AX, 0xffff, result & 0xff0f);
  setFlags(cpu, result, overflowed, overflowed);
}

/** AAM. */
export function splitDigits(cpu: Core, base: number): void {
  const value = cpu.words[Word.AX] & 0xff;
  if (base === 0) {
    // The 286 has begun the division by the time it notices.
    if (cpu.is286) setFlags(cpu, value >> 1, false, false);
    throw DIVIDE_ERROR;
  }
  cpu.setBits(Word.AX, 0xffff, ((value / base) << 8) | (value % base));
  setFlags(cpu, value % base, false, false);
}

/** AAD, which ends in an ordinary addition. */
export function joinDigits(cpu: Core, base: number): void {
  const digits = cpu.words[Word.AX];
  const tens = (((digits >> 8) & 0xff) * base) << 24;
  cpu.setBits(Word.AX, 0xffff, add(cpu.words, (digits << 24) >> 24, tens >> 24, 0, 24) & 0xff);
}
