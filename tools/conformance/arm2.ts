import { Clock } from '../../emu/core/clock.ts';
import { hex } from '../../emu/core/hex.ts';
import type { Engine } from '../../emu/core/processor.ts';
import { Arm2 } from '../../emu/cpu/arm2/cpu.ts';
import { MemoryMap } from '../../emu/cpu/arm2/memory-map.ts';
import { ARM3 } from '../../emu/cpu/arm2/models.ts';
import { FIQ, IRQ, PC, SVC, USR } from '../../emu/cpu/arm2/registers.ts';
import type { Case, Suite } from './suite.ts';

const MEMORY_SIZE = 0x110000;
const BANKS = { usr: USR, fiq: FIQ, irq: IRQ, svc: SVC };

interface Snapshot {
  readonly r: number[];
  /** Each bank ends at R14. */
  readonly banked: Record<keyof typeof BANKS, number[]>;
  readonly ram: [address: number, word: number][];
}

interface Arm2Case extends Case {
  readonly initial: Snapshot;
  readonly final: Snapshot;
  readonly ignoreR15Bits?: number;
}

export function createSuite(_folder: string, engine: Engine): Suite<Arm2Case> {
  const map = new MemoryMap(MEMORY_SIZE);
  map.map(0, MEMORY_SIZE);
  const bus = { map, serveSwi: () => false, serveException: () => false, swiName: () => undefined };
  const cpu = new Arm2(bus, new Clock(ARM3.clockHz), ARM3, engine);
  let compiled = 0;
  return {
    check(vector) {
      load(cpu, vector.initial);
      if (cpu.compiler) {
        cpu.decodeAt(cpu.pc);
        if (cpu.compiler.runOne()) compiled++;
      } else cpu.step();
      return compare(cpu, vector);
    },
    get compiled() {
      return compiled;
    },
  };
}

function* bankedRegisters({
  banked,
}: Snapshot): Generator<[bank: keyof typeof BANKS, register: number, value: number]> {
  for (const bank of Object.keys(BANKS) as (keyof typeof BANKS)[]) {
    for (const [index, value] of banked[bank].entries()) yield [bank, PC - banked[bank].length + index, value];
  }
}

function load(cpu: Arm2, initial: Snapshot): void {
  cpu.r15 = initial.r[PC];
  for (const [bank, register, value] of bankedRegisters(initial)) cpu.setBanked(BANKS[bank], register, value);
  cpu.r.set(initial.r.slice(0, PC));
  for (const [address, word] of initial.ram) cpu.memory.write32(address, word);
}

function compare(cpu: Arm2, { final, ignoreR15Bits = 0 }: Arm2Case): string | undefined {
  const differences: string[] = [];
  const expect = (what: string, actual: number, expected: number): void => {
    if ((actual ^ expected) !== 0) differences.push(`${what} is ${hex(actual, 8)}, not ${hex(expected, 8)}`);
  };
  cpu.r.forEach((value, register) => expect(`R${register}`, value, final.r[register]));
  expect('R15', cpu.r15 & ~ignoreR15Bits, final.r[PC] & ~ignoreR15Bits);
  for (const [bank, register, value] of bankedRegisters(final)) {
    expect(`R${register}_${bank}`, cpu.banked(BANKS[bank], register), value);
  }
  for (const [address, word] of final.ram) expect(`[${hex(address)}]`, cpu.words[address >> 2], word);
  return differences.join('; ') || undefined;
}
