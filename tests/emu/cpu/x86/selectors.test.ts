// Compiled code repeats the loads of segment registers that the interpreter has allowed, and only while they are allowed.
import { describe, expect, it, vi } from 'vitest';
import { captureState } from '../../../../emu/core/state.ts';
import { Segment } from '../../../../emu/cpu/x86/registers.ts';
import { assembleX86 } from '../../../support/assemble.ts';
import { hasCommand } from '../../../support/needs.ts';
import { runFor } from '../../../support/slices.ts';
import { CODE, DATA, flatX86 } from './flat-x86.ts';

const [GDT, PROGRAM, NARROW_BASE, COUNTERS] = [0x1000, 0x2000, 0x1800, 0x20000];
const [FLAT_CODE, FLAT_DATA, NARROW_CODE, COUNTER, NARROW_STACK] = [0x08, 0x10, 0x18, 0x20, 0x28];
const [BASE_BYTE, RIGHTS_BYTE] = [2, 5];
const CYCLES = 100_000;

const descriptor = (base, limit, rights) =>
  `dw ${limit & 0xffff}, ${base & 0xffff} / db ${base >> 16} / dw ${rights | ((limit >> 16) << 8)} / db 0`;
const TABLE = [
  'dq 0',
  descriptor(0, 0xfffff, 0xc09a),
  descriptor(0, 0xfffff, 0xc092),
  descriptor(NARROW_BASE, 0xffff, 0x9a),
  descriptor(COUNTERS, 0xff, 0x92),
  descriptor(0x30000, 0xffff, 0x92),
];

/** Much as an extender does on each interrupt: to 16-bit code, on to its stack, and back. */
const ROUND_TRIP = `
again: mov ax, ${COUNTER} / mov es, ax / inc dword [es:0]
  lar ebx, ax / push 0 / pop fs
  call ${NARROW_CODE}:narrow - ${NARROW_BASE}
  pushfd / push cs / push again / iretd
bits 16
narrow: mov dx, ss / mov ebp, esp / mov ax, ${NARROW_STACK} / mov ss, ax / mov esp, 0x78000
  pushf / popf / push dx / pop ss / mov esp, ebp / o32 retf`;

/** The same machine on both engines, which must stay alike. Any fault stops it, since it has no gates. */
function start(source) {
  const image = assembleX86(
    `org ${GDT} / ${TABLE.join(' / ')} / times ${PROGRAM - GDT} - ($ - $$) db 0 / bits 32 / ${source}`,
  );
  const [plain, fast] = ['interpreter', 'jit'].map((engine) => {
    const stop = vi.fn(() => (cpu.halted = cpu.attention = true));
    const cpu = flatX86(engine, { stop });
    const { protection } = cpu;
    cpu.memory.writeBytes(GDT, image);
    protection.gdt = { base: GDT, limit: 8 * TABLE.length - 1 };
    protection.idt = { base: 0, limit: 0 };
    for (let segment = Segment.ES; segment <= Segment.GS; segment++)
      protection.setSegment(segment, FLAT_DATA, 0, -1, DATA);
    protection.setSegment(Segment.CS, FLAT_CODE, 0, -1, CODE);
    protection.refresh();
    return Object.assign(cpu, { ip: PROGRAM, esp: 0x8000 });
  });
  const run = (change = () => {}) => {
    for (const cpu of [plain, fast]) {
      change(cpu);
      runFor(cpu, CYCLES, 3001);
    }
    expect(captureState(fast)).toEqual(captureState(plain));
    expect(Buffer.compare(fast.memory.bytes, plain.memory.bytes)).toBe(0);
  };
  run();
  return { cpu: fast, plain, run };
}

describe.skipIf(!hasCommand('nasm'))('loads of selectors', () => {
  it('stay in compiled code, across code and stacks of both widths', () => {
    const { cpu, run } = start(ROUND_TRIP);
    const interpreted = () => cpu.instructions - cpu.compiler.compiledInstructions;
    const [all, before] = [cpu.instructions, interpreted()];
    run();
    expect((interpreted() - before) / (cpu.instructions - all)).toBeLessThan(0.01);
    expect(cpu.compiler.counts.regions).toBeGreaterThan(0);
    expect(cpu.ebx, 'the rights that LAR gave').toBe(0x9300);
    expect(cpu.bus.stop).not.toHaveBeenCalled();
  });

  it('follow a descriptor that is changed', () => {
    const { cpu, run } = start(ROUND_TRIP);
    const counts = () => [0, 4].map((offset) => cpu.memory.view.getInt32(COUNTERS + offset, true));
    const [passes] = counts();
    run(({ memory }) => memory.write8(GDT + COUNTER + BASE_BYTE, 4));
    expect(counts()[0]).toBeLessThanOrEqual(passes + 1);
    expect(counts()[1]).toBeGreaterThan(passes / 2);
  });

  const withRights = (selector, rights) => (cpu) => cpu.memory.write8(GDT + selector + RIGHTS_BYTE, rights);
  it.each([
    ['data is no longer present', withRights(COUNTER, 0x13), 'not present'],
    ['a stack can no longer be written', withRights(NARROW_STACK, 0x91), 'general protection'],
    ['code has become data', withRights(NARROW_CODE, 0x93), 'general protection'],
    ['the table has been cut short', (cpu) => (cpu.protection.gdt = { base: GDT, limit: 0x2e }), 'general protection'],
  ])('fault once %s', (_, change, fault) => {
    const { cpu, run } = start(ROUND_TRIP);
    run(change);
    expect(cpu.bus.stop.mock.calls[0][0]).toMatch(new RegExp(`^triple fault: [^,]*${fault}`));
  });

  it('are refused to an outer level, though an inner one has made them', () => {
    const { cpu, run } = start(`again: mov ax, ${COUNTER} / mov fs, ax / jmp again`);
    run(({ protection }) => (protection.level = 3));
    expect(cpu.bus.stop.mock.calls[0][0]).toMatch(/^triple fault: [^,]*general protection/);
  });

  // A rewritten instruction makes compiled code stop just before it, and a compilation may then end the slice.
  it.each(['cli / sti', 'mov ss, dx'])('hold interrupts off after "%s", wherever a slice ends', (source) => {
    const program = `mov dx, ss / jmp $ / again: mov ecx, 50 / loop $ / xor byte [next], 1 / ${source} / next: inc eax / jmp again`;
    const { plain, cpu: fast } = start(program);
    for (const cpu of [plain, fast]) cpu.ip += 2;
    for (let slice = 0; slice < 20; slice++) {
      fast.clock.beginSlice(fast.clock.now + 10_000);
      fast.run();
      runFor(plain, fast.clock.now - plain.clock.now);
      expect(captureState(fast)).toEqual(captureState(plain));
    }
  });
});
