import type { RegisterInfo } from '../../core/processor.ts';
import { ADDRESS_MASK } from './bus.ts';
import { RETURN_LEVELS, WIDE_REGISTER_NAMES, type Registers } from './registers.ts';

/** The registers as traces and debuggers see them. */
export const REGISTER_INFO: readonly RegisterInfo[] = [
  ...WIDE_REGISTER_NAMES.map((name) => ({ name, digits: 16 })),
  { name: 'D0', digits: 5 },
  { name: 'D1', digits: 5 },
  { name: 'P', digits: 1 },
  { name: 'ST', digits: 4 },
  { name: 'HST', digits: 1, flags: { 0: 'XM', 1: 'SB', 2: 'SR', 3: 'MP' } },
  { name: 'FLAGS', digits: 1, flags: { 0: 'CARRY', 1: 'DEC' } },
  { name: 'OUT', digits: 3 },
  ...Array.from({ length: RETURN_LEVELS }, (_, level) => ({ name: `RSTK${level}`, digits: 5 })),
];

const WIDE_COUNT = WIDE_REGISTER_NAMES.length;
const FIRST_RETURN_LEVEL = REGISTER_INFO.length - RETURN_LEVELS;

export function readRegisters(registers: Registers, words: Uint32Array): void {
  let at = 0;
  for (; at < 2 * WIDE_COUNT; at++) words[at] = registers.words[at];
  words[at++] = registers.d0;
  words[at++] = registers.d1;
  words[at++] = registers.p;
  words[at++] = registers.st;
  words[at++] = registers.hst;
  words[at++] = (registers.carry ? 1 : 0) | (registers.decimal ? 2 : 0);
  words[at++] = registers.out;
  for (let level = 0; level < RETURN_LEVELS; level++) words[at++] = registers.returnStack[level];
}

/** `words` holds the one register's new value. */
export function writeRegister(registers: Registers, index: number, words: Uint32Array): void {
  const { name, digits } = REGISTER_INFO[index];
  if (index < WIDE_COUNT) return registers.words.set(words.subarray(0, 2), 2 * index);
  const value = words[0] & (ADDRESS_MASK >> (4 * (5 - digits)));
  if (index >= FIRST_RETURN_LEVEL) registers.returnStack[index - FIRST_RETURN_LEVEL] = value;
  else if (name !== 'FLAGS') registers[name.toLowerCase() as 'd0' | 'd1' | 'p' | 'st' | 'hst' | 'out'] = value;
  else [registers.carry, registers.decimal] = [(value & 1) !== 0, (value & 2) !== 0];
}
