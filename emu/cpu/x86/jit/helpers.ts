import type { Helper } from '../../../jit/front-end.ts';
import type { Core } from '../core.ts';
import { readPorts, writePorts } from '../ports.ts';
import { executeFunction } from '../x87/functions.ts';
import { Modes } from './modes.ts';
import { Selectors } from './selectors.ts';

/** The words of `Helpers.lastRead`. */
export const enum LastRead {
  Port,
  Value,
  /** The port gives the same value again while the slice has more cycles left than this. */
  SteadyAbove,
  Count,
}

const NOT_STEADY = 0x7fff_ffff;

/** What compiled code calls out for, and the words that it shares with JavaScript. */
export interface Helpers {
  /** A device may report the instruction that reached it, so these take its location; then the port, with the size above it. */
  readonly readPort: Helper;
  readonly writePort: Helper;
  /** Where `readPort` leaves its result. */
  readonly lastRead: Int32Array;
  /** For whenever a device may have changed. */
  forgetLastRead(): void;
  readonly modes: Modes;
  readonly selectors: Selectors;
  /** These take a physical address, a size and a value. They change neither time nor RAM. */
  readonly readDevice: Helper;
  readonly writeDevice: Helper;
  /** One of the x87's operations that WebAssembly lacks. */
  readonly computeFunction: Helper;
}

export function createHelpers(cpu: Core): Helpers {
  const { bus, clock, memory } = cpu;
  const modes = new Modes(cpu);
  const lastRead = memory.reserveWords(LastRead.Count);
  const offsetIn = (location: number): number => (cpu.isGuarded ? location : location & 0xffff);
  return {
    readPort(location, port) {
      cpu.start = offsetIn(location);
      const size = port >> 16;
      lastRead[LastRead.Port] = port;
      lastRead[LastRead.Value] = readPorts(bus, port & 0xffff, size);
      lastRead[LastRead.SteadyAbove] = clock.remaining - (size === 1 ? (bus.steadyCycles?.(port & 0xffff) ?? 0) : 0);
      return 0;
    },
    lastRead,
    forgetLastRead() {
      lastRead[LastRead.SteadyAbove] = NOT_STEADY;
    },
    modes,
    selectors: new Selectors(cpu, modes),
    writePort(location, port, value) {
      cpu.start = offsetIn(location);
      lastRead[LastRead.SteadyAbove] = NOT_STEADY;
      writePorts(bus, port & 0xffff, port >> 16, value);
      return 0;
    },
    readDevice(address, size) {
      let value = 0;
      for (let index = 0; index < size; index++) value |= bus.readDevice(address + index) << (8 * index);
      return value;
    },
    writeDevice(address, size, value) {
      for (let index = 0; index < size; index++) bus.writeDevice(address + index, (value >> (8 * index)) & 0xff);
      return 0;
    },
    computeFunction(op) {
      executeFunction(cpu.x87, op);
      return 0;
    },
  };
}
