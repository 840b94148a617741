import type { Clock } from '../../core/clock.ts';
import { hex } from '../../core/hex.ts';

export interface PortDevice {
  readPort(port: number): number;
  /** As a `Bus` has it. */
  steadyCycles?(port: number): number;
  writePort(port: number, value: number): void;
}

/** Says that the guest has asked for something that is not emulated. */
export type Report = (name: string) => void;

/** For a port that programs use, and that rightly does nothing. */
export const NO_DEVICE: PortDevice = { readPort: () => 0xff, writePort: () => {} };

/** No device of a PC/AT lies higher. */
const PORT_COUNT = 0x400;
const ISA_ACCESS_SECONDS = 1e-6;

/** The I/O address space. */
export class Ports implements PortDevice {
  private readonly devices: PortDevice[];

  /** Each access to a port that has nothing on it is reported: to `reportHigh` if the port is 400h or more. */
  constructor(
    report: Report,
    private readonly reportHigh: Report,
  ) {
    const reportPort = (port: number): void => report(`port ${hex(port >> 4, 2)}xh`);
    this.devices = new Array<PortDevice>(PORT_COUNT).fill({
      readPort(port) {
        reportPort(port);
        return 0xff;
      },
      writePort: reportPort,
    });
  }

  attach(first: number, last: number, device: PortDevice): void {
    this.devices.fill(device, first, last + 1);
  }

  readPort(port: number): number {
    if (port < PORT_COUNT) return this.devices[port].readPort(port) & 0xff;
    this.reportHigh('ports from 400h up');
    return 0xff;
  }

  steadyCycles(port: number): number {
    return port < PORT_COUNT ? (this.devices[port].steadyCycles?.(port) ?? 0) : 0;
  }

  writePort(port: number, value: number): void {
    if (port < PORT_COUNT) this.devices[port].writePort(port, value & 0xff);
    else this.reportHigh('ports from 400h up');
  }
}

/** A card holds the processor up for a microsecond, however fast that is. Programs count accesses to measure time. */
export function onIsaBus(clock: Clock, card: PortDevice): PortDevice {
  const cycles = Math.ceil(clock.hz * ISA_ACCESS_SECONDS);
  return {
    readPort(port) {
      clock.spend(cycles);
      return card.readPort(port);
    },
    writePort(port, value) {
      clock.spend(cycles);
      card.writePort(port, value);
    },
  };
}
