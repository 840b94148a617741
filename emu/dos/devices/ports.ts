import { hex } from '../../core/hex.ts';

export interface PortDevice {
  readPort(port: number): number;
  writePort(port: number, value: number): void;
}

/** No device of a PC/AT lies higher. */
const PORT_COUNT = 0x400;

/** The I/O address space. */
export class Ports implements PortDevice {
  private readonly devices: PortDevice[];

  /** `report` is told of each access to a port that has nothing on it. */
  constructor(report: (name: string) => void) {
    const reportPort = (port: number): void => report(`port ${hex(port & ~15, 3).slice(0, 2)}xh`);
    this.devices = new Array<PortDevice>(PORT_COUNT).fill({
      readPort: (port) => (reportPort(port), 0xff),
      writePort: reportPort,
    });
  }

  attach(first: number, last: number, device: PortDevice): void {
    this.devices.fill(device, first, last + 1);
  }

  readPort(port: number): number {
    return port < PORT_COUNT ? this.devices[port].readPort(port) & 0xff : 0xff;
  }

  writePort(port: number, value: number): void {
    if (port < PORT_COUNT) this.devices[port].writePort(port, value & 0xff);
  }
}
