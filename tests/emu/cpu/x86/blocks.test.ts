// What is done to a whole block of memory at once, against the same a byte or an element at a time.
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Flag } from '../../../../emu/cpu/x86/registers.ts';
import { FarMemory } from '../../../../emu/dos/far-memory.ts';
import { bareX86, CODE_SEGMENT, DATA_SEGMENT } from './bare-x86.ts';

const DATA = 16 * DATA_SEGMENT;
const OPCODES = { movs: 0xa4, stos: 0xaa };

describe('a REP', () => {
  const start = fc.integer({ min: 100, max: 130 });
  const cases = fc.record({
    name: fc.constantFrom('movs', 'stos'),
    size: fc.constantFrom(1, 2, 4),
    isBackward: fc.boolean(),
    si: start,
    di: start,
    cx: fc.nat(24),
  });

  it('moves or stores as its elements would, however they overlap', () => {
    const cpu = bareX86('386');
    const check = ({ name, size, isBackward, si, di, cx }) => {
      const expected = Uint8Array.from({ length: 256 }, (_, index) => index);
      cpu.memory.writeBytes(DATA, expected);
      cpu.memory.writeBytes(16 * CODE_SEGMENT, [...(size === 4 ? [0x66] : []), 0xf3, OPCODES[name] + Number(size > 1)]);
      Object.assign(cpu, { ip: 0, eax: 0xd4c3b2a1, si, di, cx }).setFlag(Flag.Direction, isBackward);
      cpu.step();
      const step = isBackward ? -size : size;
      for (let done = 0; done < cx; done++) {
        const from = si + done * step;
        const element = name === 'movs' ? expected.slice(from, from + size) : [0xa1, 0xb2, 0xc3, 0xd4].slice(0, size);
        expected.set(element, di + done * step);
      }
      expect(cpu.memory.bytes.slice(DATA, DATA + 256)).toEqual(expected);
      expect([cpu.si, cpu.di, cpu.cx]).toEqual([name === 'movs' ? si + cx * step : si, di + cx * step, 0]);
    };
    fc.assert(fc.property(cases, check), { numRuns: 500 });
  });
});

describe("a service's block of bytes", () => {
  it('wraps within its segment', () => {
    const cpu = bareX86('386');
    const memory = new FarMemory(cpu);
    memory.setBytes(DATA_SEGMENT, 0xfffe, [1, 2, 3]);
    expect([cpu.memory.bytes[DATA], cpu.memory.bytes[DATA + 0x10000]]).toEqual([3, 0]);
    expect([...memory.bytes(DATA_SEGMENT, 0xfffe, 3)]).toEqual([1, 2, 3]);
  });

  it('leaves ROM as it is, and reaches a device through the bus', () => {
    const bus = { readDevice: () => 9, writeDevice: vi.fn() };
    const cpu = bareX86('386', [], bus);
    const memory = new FarMemory(cpu);
    cpu.mapRom(0x9fffe, 1);
    cpu.mapDevice(0xa0000, 16);
    memory.setBytes(0x9fff, 13, [1, 2, 3, 4]);
    expect([...memory.bytes(0x9fff, 13, 4)]).toEqual([1, 0, 3, 9]);
    expect(bus.writeDevice.mock.calls).toEqual([[0xa0000, 4]]);
  });

  it('keeps the code that it leaves as it was', () => {
    const code = Array(40).fill(0x40);
    const cpu = bareX86('386', code);
    for (let step = 0; step < code.length; step++) cpu.step();
    new FarMemory(cpu).setBytes(CODE_SEGMENT, 0, code.with(0, 0x48).with(3, 0x48).with(39, 0x48));
    const forgotten = [...code.keys()].filter((offset) => !cpu.code.cached(16 * CODE_SEGMENT + offset));
    expect(forgotten).toEqual([0, 1, 2, 3, 39]);
  });

  it('changes one of two instructions that were alike, and not the other', () => {
    // ADD AL,1 twice
    const cpu = bareX86('386', [0x04, 1, 0x04, 1]);
    const sum = () => {
      Object.assign(cpu, { ip: 0, al: 0 });
      cpu.step();
      cpu.step();
      return cpu.al;
    };
    const sumWith = (first) => {
      new FarMemory(cpu).setBytes(CODE_SEGMENT, 1, [first]);
      return sum();
    };
    expect([sum(), sumWith(5), sumWith(1), sumWith(7)]).toEqual([2, 6, 2, 8]);
  });

  it('replaces code that has run', () => {
    // INC AX, and then DEC AX twice
    const cpu = bareX86('386', [0x40]);
    cpu.step();
    new FarMemory(cpu).setBytes(CODE_SEGMENT, 0, [0x48, 0x48]);
    cpu.ip = 0;
    cpu.step();
    expect(cpu.ax).toBe(0);
  });
});
