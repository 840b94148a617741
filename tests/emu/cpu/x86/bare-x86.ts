import { Clock } from '../../../../emu/core/clock.ts';
import { GuestMemory } from '../../../../emu/core/memory.ts';
import { MEMORY_SIZE } from '../../../../emu/cpu/x86/bus.ts';
import { X86 } from '../../../../emu/cpu/x86/processor.ts';
import { BARE_BUS } from '../../../../tools/conformance/80286.ts';

export const CODE_SEGMENT = 0x1000;
export const DATA_SEGMENT = 0x2000;

/** A processor with flat RAM, about to run `code` at offset 0. A fault throws. */
export function bareX86(model, code = [], bus = {}) {
  const devices = { ...BARE_BUS, handlesFault: () => false, ...bus };
  const cpu = new X86(new GuestMemory(MEMORY_SIZE), new Clock(12e6), devices, model, 'interpreter');
  cpu.memory.writeBytes(16 * CODE_SEGMENT, code);
  cpu.cs = CODE_SEGMENT;
  cpu.ds = cpu.es = cpu.ss = cpu.fs = cpu.gs = DATA_SEGMENT;
  cpu.sp = 0x8000;
  return cpu;
}
