import type { Clock } from '../../core/clock.ts';
import type { AddressSpace } from '../../core/machine.ts';
import type { GuestMemory, WriteListener } from '../../core/memory.ts';
import type { Engine } from '../../core/processor.ts';
import type { Arm2Bus } from '../../cpu/arm2/bus.ts';
import { Arm2 } from '../../cpu/arm2/cpu.ts';
import { MemoryMap } from '../../cpu/arm2/memory-map.ts';
import type { Model } from '../../cpu/arm2/models.ts';

/** Where MEMC decodes each part of the processor's 64 MiB. Logical memory lies below the first. */
export const PHYSICAL_RAM = 0x2000000;
export const IO_SPACE = 0x3000000;
export const VIDC_SPACE = 0x3400000;
export const MEMC_SPACE = 0x3600000;
export const ROM_SPACE = 0x3800000;
const ADDRESS_SPACE = 0x4000000;

/** What answers an access that memory does not. */
export interface Chips {
  /** Gives `undefined` for an abort. */
  read(address: number): number | undefined;
  /** Gives false for an abort. */
  write(address: number, value: number, size: 1 | 4): boolean;
  readonly devices?: Arm2Bus['devices'];
}

/** What is offered each trap before the processor takes it. */
export type Traps = Omit<Arm2Bus, 'map' | 'readUnmapped' | 'writeUnmapped' | 'devices'>;

/** The processor and its memory, with sockets for the other chips and for an operating system. */
export class Board implements AddressSpace {
  readonly size = ADDRESS_SPACE;
  readonly cellBits = 8;
  readonly map = new MemoryMap(ADDRESS_SPACE);
  readonly ram: GuestMemory = this.map.memory;
  readonly cpu: Arm2;
  private readonly bus: Arm2Bus = {
    map: this.map,
    serveSwi: () => false,
    serveException: () => false,
    swiName: () => undefined,
  };

  constructor(clock: Clock, model: Model, engine: Engine) {
    this.cpu = new Arm2(this.bus, clock, model, engine);
  }

  fitChips(chips: Chips): void {
    this.bus.readUnmapped = (address) => chips.read(address);
    this.bus.writeUnmapped = (address, value, size) => chips.write(address, value, size);
    this.bus.devices = chips.devices;
  }

  fitTraps(traps: Partial<Traps>): void {
    Object.assign(this.bus, traps);
  }

  peek(address: number): number {
    return this.map.isMapped(address) ? this.ram.bytes[address] : 0;
  }

  poke(address: number, value: number): void {
    if (address < PHYSICAL_RAM && this.map.isMapped(address)) this.ram.write8(address, value);
  }

  observeWrites(observer: WriteListener | undefined): void {
    this.ram.observeWrites(observer);
  }

  watchWrites(ranges: readonly { address: number; length: number }[], observer: WriteListener): () => void {
    const stops = ranges.map(({ address, length }) => this.ram.watch(observer, address, length));
    return () => stops.forEach((stop) => stop());
  }
}
