import type { Bus } from './bus.ts';

export function readPorts(bus: Bus, port: number, size: number): number {
  let value = 0;
  for (let index = 0; index < size; index++) value |= bus.readPort((port + index) & 0xffff) << (8 * index);
  return value;
}

export function writePorts(bus: Bus, port: number, size: number, value: number): void {
  for (let index = 0; index < size; index++) bus.writePort((port + index) & 0xffff, (value >> (8 * index)) & 0xff);
}
