import { describe, expect, it } from 'vitest';
import { bareX86, CODE_SEGMENT } from './bare-x86.ts';

const hexBytes = (text) => [...Buffer.from(text.replaceAll(' ', ''), 'hex')];

function run(model, code, registers = {}, bus = {}) {
  const bytes = hexBytes(code);
  const cpu = Object.assign(bareX86(model, bytes, bus), registers);
  while (cpu.cs === CODE_SEGMENT && cpu.ip < bytes.length) cpu.step();
  return cpu;
}

describe('the x86', () => {
  it.each([
    ['ADD overflows', '01D8', { ax: 0x7fff, bx: 1 }, { ax: 0x8000, flags: 0x896 }],
    ['SBB borrows', 'F9 18D8', { ax: 0, bx: 0 }, { ax: 0xff, flags: 0x97 }],
    ['DAA carries', '0401 27', { ax: 0x99 }, { ax: 0, carry: true }],
    ['IDIV rounds to zero', '99 F7FB', { ax: -7, bx: 2 }, { ax: 0xfffd, dx: 0xffff }],
    ['a shift count is taken modulo 32', 'D3E0', { ax: 1, cx: 33 }, { ax: 2 }],
    ['PUSH SP pushes the old value', '54 58', {}, { ax: 0x8000 }],
    ['ENTER copies outer frames', 'C8 0400 02', { bp: 0x100 }, { bp: 0x7ffe, sp: 0x7ff6 }],
    ['FLAGS bits 12 to 15 stay clear', '68FFF0 9D 9C 58', {}, { ax: 0xd7 }],
  ])('as a 286: %s', (_, code, before, after) => {
    const cpu = run('286', code, before);
    for (const [name, value] of Object.entries(after)) expect(cpu[name], name).toBe(value);
  });

  it.each([
    ['286', '66 31C0', '--cpu 386'],
    ['286', 'A1 FFFF', 'past the end of a segment'],
    ['386', '0F20C0 0C01 0F22C0', 'protected mode'],
    ['386', '0F58C1', 'SSE'],
    ['386', 'F6F3', 'divide error'],
  ])('as a %s stops at %s', (model, code, message) => {
    expect(() => run(model, code)).toThrow(message);
  });

  it('moves a selector into the whole of a 32-bit register', () => {
    expect(run('386', '66 8CD8', { eax: -1, ds: 0x9000 }).eax).toBe(0x9000);
  });

  it('rounds the quotient of FPREM1 to nearest', () => {
    // 7 less one ten: FILD twice, FPREM1, FISTP and a load.
    expect(run('386', 'C7070A00 DF07 C7070700 DF07 D9F5 DF1F 8B07').ax).toBe(0xfffd);
  });

  it('stores the root of a negative number as the indefinite integer', () => {
    // FILD of -5, FSQRT, FISTP and a load.
    expect(run('386', 'C707FBFF DF07 D9FA DF1F 8B07').ax).toBe(0x8000);
  });

  it("takes Intel's cycles on the 286", () => {
    const cycles = (code, registers) => run('286', code, registers).clock.now;
    expect([cycles('01D8'), cycles('0107'), cycles('014001'), cycles('F7E3'), cycles('D3E0', { cx: 4 })]).toEqual([
      2, 7, 8, 21, 9,
    ]);
    expect([cycles('7400'), cycles('7500'), cycles('F3A5', { cx: 10 })]).toEqual([3, 9, 45]);
  });

  it('traps after each instruction with TF set, but not after a load of SS', () => {
    const cpu = run('286', '8ED0 40 40', { ax: 0x2000, flags: 0x100 });
    expect([cpu.ax, cpu.pop(2), cpu.flags & 0x100]).toEqual([0x2001, 3, 0]);
  });

  it('lets an interrupt into a REP, and comes back to its prefix', () => {
    const cpu = Object.assign(bareX86('286', hexBytes('26 F3 A4')), { cx: 1000, flags: 0x200 });
    cpu.clock.timer('test', () => cpu.setInterruptLine(true)).set(405);
    for (const limit of [Infinity, 406]) {
      cpu.clock.beginSlice(limit);
      cpu.run();
      cpu.clock.fireDueTimers();
    }
    expect([cpu.cx, cpu.cs, cpu.pop(2)]).toEqual([900, 0, 0]);
  });

  it.each([
    ['8B 87 3412', 'mov ax,[bx+0x1234]'],
    ['26 C6 05 07', 'mov byte [es:di],7'],
    ['F3 A5', 'rep movsw'],
    ['66 67 8D 04 98', 'lea eax,[eax+ebx*4]'],
    ['EB FE', 'jmp 0'],
    ['DE C1', 'faddp st1,st0'],
    ['DF 07', 'fild word [bx]'],
  ])('disassembles %s', (code, text) => {
    const cpu = bareX86('386', hexBytes(code));
    expect(cpu.disassemble(cpu.location).text).toBe(text);
  });
});
