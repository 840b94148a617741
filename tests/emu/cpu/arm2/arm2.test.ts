import { describe, expect, it } from 'vitest';
import { ARM3 } from '../../../../emu/cpu/arm2/models.ts';
import { C, FIQ, FIQ_DISABLE, IRQ, IRQ_DISABLE, N, SVC, USR, V, Z } from '../../../../emu/cpu/arm2/registers.ts';
import { bareArm, START } from './bare-arm.ts';

function execute(word, registers = {}, { psr = 0, model } = {}) {
  const cpu = bareArm([word], { model });
  cpu.psr = psr;
  cpu.words.set([0x44332211, 0x88776655], 0x2000 >> 2);
  Object.assign(cpu.r, registers);
  cpu.step();
  return cpu;
}

describe('the barrel shifter', () => {
  it.each([
    ['LSR #32', 0xe1b00021, 0, 0, Z | C],
    ['ASR #32', 0xe1b00041, 0, -1, N | C],
    ['RRX', 0xe1b00061, 0, 0x40000000, C],
    ['LSL by 0', 0xe1b00211, 0x100, 0x80000001, N],
    ['LSL by 32', 0xe1b00211, 32, 0, Z | C],
    ['LSL by 33', 0xe1b00211, 33, 0, Z],
    ['LSR by 32', 0xe1b00231, 32, 0, Z | C],
    ['ASR by 200', 0xe1b00251, 200, -1, N | C],
    ['ROR by 32', 0xe1b00271, 32, 0x80000001, N | C],
    ['a rotated immediate', 0xe3b00102, 0, 0x80000000, N | C],
  ])('%s', (_, word, amount, result, flags) => {
    const cpu = execute(word, { 1: 0x80000001, 2: amount });
    expect([cpu.r[0], cpu.flags]).toEqual([result | 0, flags]);
  });
});

describe('R15', () => {
  it('has the status as a second operand, and not as a first', () => {
    const psr = (C << 28) | SVC;
    expect(execute(0xe1a0000f, {}, { psr }).r[0]).toBe((START + 8) | psr);
    expect(execute(0xe28f0000, {}, { psr }).r[0]).toBe(START + 8);
  });

  it('reads 12 ahead under a register shift, and when stored', () => {
    expect(execute(0xe1a0021f).r[0]).toBe(START + 12);
    expect(execute(0xe581f000, { 1: 0x2000 }).words[0x2000 >> 2]).toBe(START + 12);
  });

  it('takes only the flags from MOVS in user mode, and all the status in SVC mode', () => {
    const link = (V << 28) | IRQ_DISABLE | 0x2000 | IRQ;
    expect(execute(0xe1b0f000, { 0: link }).r15).toBe((V << 28) | 0x2000);
    expect(execute(0xe1b0f000, { 0: link }, { psr: SVC }).r15).toBe(link);
  });

  it('changes bank with TEQP', () => {
    const cpu = execute(0xe33ff001, { 8: 88, 13: 1313 }, { psr: SVC });
    expect([cpu.mode, cpu.r[8], cpu.r[13]]).toEqual([FIQ, 0, 0]);
    expect([cpu.banked(USR, 8), cpu.banked(SVC, 13), cpu.banked(USR, 13)]).toEqual([88, 1313, 0]);
  });
});

describe('transfers', () => {
  it('rotate a word loaded from an odd address', () => {
    expect(execute(0xe5910000, { 1: 0x2001 }).r[0]).toBe(0x11443322);
  });

  it('store the old base only when it is first in the list', () => {
    expect(execute(0xe8a10006, { 1: 0x2000 }).words[0x2000 >> 2]).toBe(0x2000);
    expect(execute(0xe8a10003, { 1: 0x2000 }).words[0x2004 >> 2]).toBe(0x2008);
  });

  it('let a loaded base win over the write-back', () => {
    expect(execute(0xe8b10006, { 1: 0x2000 }).r[1]).toBe(0x44332211);
  });

  it('reach the user bank with ^', () => {
    const cpu = execute(0xe8d12000, { 1: 0x2000 }, { psr: SVC });
    expect([cpu.r[13], cpu.banked(USR, 13)]).toEqual([0, 0x44332211]);
  });

  it('swap on an ARM3 only', () => {
    const cpu = execute(0xe1010092, { 1: 0x2000, 2: 7 }, { model: ARM3 });
    expect([cpu.r[0], cpu.words[0x2000 >> 2]]).toEqual([0x44332211, 7]);
    expect(execute(0xe1010092, { 1: 0x2000 }).pc).toBe(0x04);
  });
});

describe('traps', () => {
  it.each([
    ['SWI', 0xef000000, 0, 0x08, 4],
    ['a coprocessor instruction', 0xee000100, 0, 0x04, 4],
    ['a data abort', 0xe5910000, 0x100000, 0x10, 8],
    ['an address exception', 0xe5910000, 0x4000000, 0x14, 8],
  ])('%s enters SVC mode at its vector', (_, word, address, vector, link) => {
    const cpu = execute(word, { 1: address }, { psr: C << 28 });
    expect([cpu.r15, cpu.r[14]]).toEqual([(C << 28) | IRQ_DISABLE | vector | SVC, (C << 28) | (START + link)]);
  });

  it('takes FIQ before IRQ, and neither while masked', () => {
    const cpu = bareArm([0xe1a00000]);
    cpu.setIrq(true);
    cpu.setFiq(true);
    cpu.step();
    expect([cpu.r15, cpu.r[14], cpu.instructions]).toEqual([IRQ_DISABLE | FIQ_DISABLE | 0x1c | FIQ, START + 4, 0]);
    cpu.step();
    expect([cpu.pc, cpu.instructions]).toEqual([0x20, 1]);
  });
});

describe('timing at 8 MHz', () => {
  it.each([
    ['data processing', 0xe0800000, 1],
    ['a failed condition', 0x05910000, 1],
    ['a register shift', 0xe1a00211, 2],
    ['B', 0xea000002, 4],
    ['LDR', 0xe5910000, 4],
    ['STR', 0xe5810000, 4],
    ['LDM of eight', 0xe89103fc, 13],
    ['MUL by 0', 0xe0000291, 2],
    ['MUL by -1', 0xe0000391, 17],
  ])('%s', (_, word, ticks) => {
    expect(execute(word, { 1: 0x2000, 3: -1 }).clock.now).toBe(ticks);
  });
});

describe('the disassembler', () => {
  it.each([
    [0x10910312, 'ADDNES  R0,R1,R2,LSL R3'],
    [0xe33ff003, 'TEQP    PC,#3'],
    [0xe28f0008, 'ADR     R0,&00001010'],
    [0xe0203291, 'MLA     R0,R1,R2,R3'],
    [0xe7710102, 'LDRB    R0,[R1,-R2,LSL #2]!'],
    [0xe8fd800f, 'LDMIA   R13!,{R0-R3,PC}^'],
    [0xebfffffe, 'BL      &00001000'],
    [0xef020006, 'SWI     XOS_Byte'],
    [0xef000141, 'SWI     OS_WriteI+"A"'],
    [0xef012345, 'SWI     &12345'],
    [0xe6000010, 'DCD     &E6000010'],
  ])('reads %i', (word, text) => {
    expect(bareArm([word]).disassemble(START).text).toBe(text);
  });
});
