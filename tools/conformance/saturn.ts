import { Clock } from '../../emu/core/clock.ts';
import { hex } from '../../emu/core/hex.ts';
import { GuestMemory } from '../../emu/core/memory.ts';
import type { Engine } from '../../emu/core/processor.ts';
import { ADDRESS_COUNT, GRANULE_SHIFT, type SaturnBus } from '../../emu/cpu/saturn/bus.ts';
import { WIDE_REGISTER_NAMES } from '../../emu/cpu/saturn/registers.ts';
import { Saturn, SATURN_CLOCK_HZ } from '../../emu/cpu/saturn/saturn.ts';
import type { Case, Suite } from './suite.ts';

type WideName = 'a' | 'b' | 'c' | 'd' | 'r0' | 'r1' | 'r2' | 'r3' | 'r4';
type VectorRegisters = Record<WideName, string> &
  Record<'pc' | 'd0' | 'd1' | 'p' | 'st' | 'hst' | 'carry' | 'dec', number> & { rstk: number[] };
type VectorState = VectorRegisters & { ram: [address: number, nibbles: string][] };

interface SaturnCase extends Case {
  readonly initial: VectorState;
  readonly final: VectorState;
}

const WIDE_NAMES = WIDE_REGISTER_NAMES.map((name) => name.toLowerCase() as WideName);

/** A processor with RAM at every address, and nothing else but what `devices` adds. */
export function bareSaturn(devices: Partial<SaturnBus> = {}, engine: Engine = 'interpreter'): Saturn {
  const cpu = new Saturn(
    new Clock(SATURN_CLOCK_HZ),
    {
      memory: new GuestMemory(ADDRESS_COUNT, GRANULE_SHIFT),
      read: () => 0,
      write: () => {},
      peek: () => 0,
      input: () => 0,
      output: () => {},
      identify: () => 0,
      serviceRequest: () => 0,
      command: () => {},
      serviceName: () => undefined,
      serve: () => {},
      undefinedInstruction: () => {},
      ...devices,
    },
    engine,
  );
  cpu.map(0, ADDRESS_COUNT, 0, true);
  return cpu;
}

export function writeNibbles(cpu: Saturn, address: number, nibbles: string): void {
  cpu.bus.memory.writeBytes(
    address,
    Array.from(nibbles, (digit) => parseInt(digit, 16)),
  );
}

export function readNibbles(cpu: Saturn, address: number, count: number): string {
  return Array.from(cpu.bus.memory.bytes.subarray(address, address + count), (nibble) => hex(nibble)).join('');
}

/** The registers, in the form that the vectors have them. */
export function registersOf({ registers }: Saturn): VectorRegisters {
  const { words, pc, d0, d1, p, st, hst } = registers;
  const wide = WIDE_NAMES.map((name, index) => [name, hex(words[2 * index + 1], 8) + hex(words[2 * index], 8)]);
  const flags = { carry: Number(registers.carry), dec: Number(registers.decimal) };
  return { ...Object.fromEntries(wide), pc, d0, d1, p, st, hst, ...flags, rstk: [...registers.returnStack] };
}

export function createSuite(_folder: string, engine: Engine): Suite<SaturnCase> {
  const cpu = bareSaturn({}, engine);
  let compiled = 0;
  return {
    get compiled() {
      return compiled;
    },
    check({ initial, final }) {
      load(cpu, initial);
      if (cpu.compiler) {
        cpu.cache.fill(initial.pc);
        if (cpu.compiler.runOne()) compiled++;
      } else cpu.step();
      const ram = final.ram.map(([address, nibbles]) => [address, readNibbles(cpu, address, nibbles.length)]);
      const differences = Object.entries({ ...registersOf(cpu), ram })
        .map(([name, value]) => [name, String(value), String(final[name as keyof VectorState])])
        .filter(([, actual, expected]) => actual !== expected)
        .map(([name, actual, expected]) => `${name} is ${actual}, not ${expected}`);
      return differences.length > 0 ? differences.join('; ') : undefined;
    },
  };
}

function load(cpu: Saturn, state: VectorState): void {
  const { registers } = cpu;
  const { pc, d0, d1, p, st, hst } = state;
  Object.assign(registers, { pc, d0, d1, p, st, hst, carry: state.carry === 1, decimal: state.dec === 1 });
  WIDE_NAMES.forEach((name, index) => registers.setWide(2 * index, BigInt(`0x${state[name]}`)));
  registers.returnStack.set(state.rstk);
  for (const [address, nibbles] of state.ram) writeNibbles(cpu, address, nibbles);
}
