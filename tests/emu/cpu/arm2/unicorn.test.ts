import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pythonWithUnicorn } from '../../../support/needs.ts';
import { bareArm } from './bare-arm.ts';

const python = pythonWithUnicorn();

const below = (limit) => fc.noBias(fc.integer({ min: 0, max: limit - 1 }));
// R15 and the condition NV mean other things on the 32-bit processors that Unicorn models.
const [register, condition] = [below(15), below(15)];

const operand = fc.oneof(
  below(0x1000).map((immediate) => (1 << 25) | immediate),
  fc.tuple(below(32), below(4), register).map(([amount, shift, rm]) => (amount << 7) | (shift << 5) | rm),
  fc.tuple(register, below(4), register).map(([rs, shift, rm]) => (rs << 8) | (shift << 5) | 0x10 | rm),
);

const dataProcessing = fc
  .tuple(condition, below(16), below(2), register, register, operand)
  .map(([condition, operation, status, rn, rd, operand]) => {
    const [compares, moves] = [operation >> 2 === 2, operation === 13 || operation === 15];
    const registers = (moves ? 0 : rn << 16) | (compares ? 0 : rd << 12);
    return (condition << 28) | (operation << 21) | ((compares ? 1 : status) << 20) | registers | operand;
  });

const multiply = fc
  .tuple(condition, below(4), register, register, register, register)
  .filter(([, , rd, , , rm]) => rd !== rm)
  .map(([condition, kind, rd, rn, rs, rm]) => {
    return (condition << 28) | (kind << 20) | (rd << 16) | (kind & 2 ? rn << 12 : 0) | (rs << 8) | 0x90 | rm;
  });

const value = fc.oneof(below(2 ** 32), fc.constantFrom(0, 1, 31, 32, 33, 0x7fffffff, 0x80000000, 0xffffffff));
const sequence = fc.record({
  words: fc.array(
    fc.oneof({ arbitrary: dataProcessing, weight: 9 }, multiply).map((word) => word >>> 0),
    { minLength: 16, maxLength: 16 },
  ),
  registers: fc.array(value, { minLength: 15, maxLength: 15 }),
  flags: below(16),
});

describe.skipIf(!python)('Unicorn', () => {
  it('agrees on 2,000 random sequences of data processing', () => {
    const cases = fc.sample(sequence, { seed: 1987, numRuns: 2000 });
    const script = join(import.meta.dirname, 'oracle.py');
    const expected = JSON.parse(execFileSync(python, [script], { input: JSON.stringify(cases) }));
    const cpu = bareArm([]);
    const start = cpu.pc;
    cases.forEach(({ words, registers, flags }, index) => {
      cpu.words.set(words, start >> 2);
      cpu.r.set(registers);
      cpu.r15 = (flags << 28) | start;
      words.forEach(() => cpu.step());
      expect([...Uint32Array.from(cpu.r), cpu.flags], `sequence ${index}`).toEqual(expected[index]);
    });
  });
});
