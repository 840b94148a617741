// One handler serves every instruction of a shape, so a translation that reads more than its shape says goes wrong
// only on the second instruction. Here thousands share one compiler.
import { expect, it } from 'vitest';
import { Clock } from '../../../emu/core/clock.ts';
import { GuestMemory } from '../../../emu/core/memory.ts';
import { MEMORY_SIZE } from '../../../emu/cpu/x86/bus.ts';
import { X86 } from '../../../emu/cpu/x86/processor.ts';
import { BARE_BUS } from '../../../tools/conformance/80286.ts';
import { isPlainX86, randomX86Instruction } from '../../support/random-programs.ts';
import { Random } from '../../support/random.ts';
import { quickOrFull } from '../../support/sweep.ts';

const CODE = 0x70000;
const DATA = 0x10000;

it("the 386's handlers and regions do as its interpreter does", { timeout: 0 }, () => {
  const random = new Random(1);
  const data = random.bytes(0x10010);
  const [plain, fast] = ['interpreter', 'jit'].map((engine) => {
    const cpu = new X86(new GuestMemory(MEMORY_SIZE), new Clock(1e6), { ...BARE_BUS, stop: () => {} }, '386', engine);
    cpu.memory.writeBytes(DATA, data);
    return cpu;
  });
  const stateOf = (cpu) => {
    const registers = new Uint32Array(cpu.registerInfo.length);
    cpu.readRegisters(registers);
    return { registers: [...registers], ip: cpu.ip, x87: [...cpu.x87.values, ...cpu.x87.words], now: cpu.clock.now };
  };
  let compiled = 0;
  const count = quickOrFull(600, 12_000);
  for (let trial = 0; trial < count; trial++) {
    const { bytes } = randomX86Instruction(random, '386', isPlainX86);
    const words = Array.from({ length: 8 }, () => (random.below(2) ? random.operand() : random.below(40)));
    const flags = random.word() & 0xcd5;
    for (const cpu of [plain, fast]) {
      // Each has a place of its own, and is rewritten once, so that some have live operands.
      const start = 32 * (trial % 2000);
      cpu.memory.writeBytes(CODE + start, bytes);
      if (trial % 3 === 0) cpu.code.at(CODE + start);
      cpu.memory.write8(CODE + start + bytes.length - 1, bytes.at(-1));
      cpu.words.set(words);
      const segment = DATA >> 4;
      Object.assign(cpu, {
        cs: CODE >> 4,
        ip: start,
        ds: segment,
        es: segment,
        ss: segment,
        fs: segment,
        gs: segment,
        flags,
      });
      cpu.shadow = 0;
      if (trial % 16 === 0) cpu.x87.reset();
    }
    plain.clock.beginSlice(Infinity);
    plain.step();
    if (fast.compiler.runOne(trial % 8 ? 'handler' : 'region')) compiled++;
    expect(stateOf(fast), Buffer.from(bytes).toString('hex')).toEqual(stateOf(plain));
  }
  expect(Buffer.compare(fast.memory.bytes, plain.memory.bytes)).toBe(0);
  expect(compiled / count).toBeGreaterThan(0.6);
});
