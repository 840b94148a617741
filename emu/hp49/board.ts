import { hex } from '../core/hex.ts';
import { Hook } from '../core/hook.ts';
import type { MachineOptions } from '../core/machine.ts';
import { GuestMemory } from '../core/memory.ts';
import { whole } from '../core/shapes.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import {
  ADDRESS_COUNT,
  GRANULE_SHIFT,
  PAGE_SIZE,
  UNMAPPED,
  type BusCommand,
  type SaturnBus,
} from '../cpu/saturn/bus.ts';
import { C } from '../cpu/saturn/registers.ts';
import { Saturn } from '../cpu/saturn/saturn.ts';
import { Flash } from './flash.ts';
import { IoPage } from './io-page.ts';
import { Io } from './io-registers.ts';
import type { BoardChassis } from './lcd.ts';
import { IO_SIZE, MemoryController, Module } from './memory-controller.ts';
import { FLASH_SIZE } from './recognise.ts';
import { REVISIONS } from './revisions.ts';

/** Where the ROM puts system RAM. It has the same offset in guest memory, with the two port chips below it. */
export const RAM_START = 0x80000;
export const PORT_SIZE = 0x40000;
export const BANK_SIZE = 0x40000;

const BEEPER = 0x800;
export const BEEPER_LEVEL = 0.5;
const FLASH_WRITABLE = 8;

/** What stands in for the flash chip when there is no ROM. */
export type Firmware = Pick<SaturnBus, 'peek' | 'read' | 'serviceName' | 'serve'>;

export type BoardOptions = Pick<MachineOptions, 'seed' | 'rom' | 'engine' | 'revision'>;

/** The circuit board: the processor, and all that it reaches through its bus. */
export class Board implements SaturnBus, Stateful {
  readonly memory: GuestMemory;
  readonly cpu: Saturn;
  readonly io: IoPage;
  readonly controller = new MemoryController();
  firmware: Firmware | undefined;
  /** For traces: the I/O page is not in `memory`, so its writes are told here. */
  readonly ioWrites = new Hook<[address: number, length: number]>();
  /** No chip answers these commands. */
  readonly spareCommands = new Hook<[command: 'BUSCC' | 'BUSCD']>();
  readonly flash: Flash | undefined;
  /** Bits 0 to 3 choose the flash bank at 40000, and bits 4 and 5 the one at 00000. */
  private banks = 0;

  constructor(
    private readonly chassis: BoardChassis,
    { seed, rom, engine, revision }: BoardOptions,
  ) {
    this.memory = new GuestMemory(ADDRESS_COUNT + (rom ? FLASH_SIZE : 0), GRANULE_SHIFT);
    this.flash = rom && new Flash(this.memory, ADDRESS_COUNT, rom);
    this.cpu = new Saturn(chassis.clock, this, engine);
    this.io = new IoPage(chassis, this.cpu, seed, REVISIONS[revision]);
    this.remap();
  }

  peek(address: number): number {
    const module = this.controller.moduleAt(address);
    if (module === Module.Io) return this.io.peek(address % IO_SIZE);
    const offset = this.ramOffset(module, address);
    if (offset !== UNMAPPED) return this.memory.bytes[offset];
    if (module === Module.BankLatch) return 0;
    return this.flash ? this.flash.read(this.flashOffset(address)) : this.firmware!.peek(address);
  }

  read(address: number): number {
    const module = this.controller.moduleAt(address);
    if (module === Module.Io) return this.io.read(address % IO_SIZE);
    const nibble = module === Module.Flash && this.firmware ? this.firmware.read(address) : this.peek(address);
    // The latch closes once the address has moved on from the nibble that was read.
    if (module === Module.BankLatch) this.latchBanks(address + 1);
    this.cpu.feedCrc(nibble);
    return nibble;
  }

  write(address: number, nibble: number): void {
    const { flash } = this;
    const module = this.controller.moduleAt(address);
    const offset = this.ramOffset(module, address);
    if (offset !== UNMAPPED) this.memory.write8(offset, nibble);
    else if (module === Module.BankLatch) this.latchBanks(address);
    else if (module === Module.Io) {
      const { flashIsWritable } = this;
      this.io.write(address % IO_SIZE, nibble);
      if (this.flashIsWritable !== flashIsWritable) this.remap();
      this.ioWrites.notify?.(address, 1);
    } else if (module === Module.HighPort && flash) {
      const { showsContent } = flash;
      flash.write(this.flashOffset(address), nibble);
      if (flash.showsContent !== showsContent) this.remap();
    }
  }

  input(): number {
    return this.io.keyboard.lines;
  }

  output(value: number): void {
    this.chassis.sound.level(0, value & BEEPER ? BEEPER_LEVEL : 0);
    this.io.keyboard.update();
  }

  identify(): number {
    return this.controller.identify();
  }

  serviceRequest(): number {
    return 0;
  }

  command(command: BusCommand): void {
    const { controller, cpu, io } = this;
    switch (command) {
      case 'CONFIG':
        return this.remap(...controller.configure(cpu.registers.address(C)));
      case 'UNCNFG':
        return this.remap(...controller.unconfigure(cpu.registers.address(C)));
      case 'RESET':
        controller.reset();
        return this.remap();
      case 'SHUTDN':
        if (io.keyboard.lines !== 0) cpu.wake();
        return io.timers.update();
      case 'RTI':
        io.timers.update();
        return io.keyboard.update();
      case 'INTON':
        return io.keyboard.update();
      case 'RSI':
        return io.keyboard.rearm();
      case 'BUSCC':
      case 'BUSCD':
        return this.spareCommands.notify?.(command);
    }
  }

  serviceName(address: number): string | undefined {
    const { firmware, controller } = this;
    return firmware && controller.moduleAt(address) === Module.Flash ? firmware.serviceName(address) : undefined;
  }

  serve(address: number): void {
    this.firmware!.serve(address);
  }

  undefinedInstruction(address: number): void {
    this.chassis.monitor.fault(`the nibbles at ${hex(address, 5)} are not an instruction`, address);
  }

  /** Brings the processor's page tables into line with the memory controller, for the addresses from `start` to `end`. */
  remap(start = 0, end = ADDRESS_COUNT): void {
    // The largest power of two, up to a bank, that both are multiples of.
    const bits = start | end | BANK_SIZE;
    const size = bits & -bits;
    for (let address = start; address < end; address += size) this.remapPart(address, size);
  }

  syncState(state: StateFields): void {
    state.array('ram', this.memory.bytes.subarray(0, ADDRESS_COUNT));
    state.child('cpu', this.cpu);
    state.child('io', this.io);
    state.child('controller', this.controller);
    if (this.flash) state.child('flash', this.flash);
    this.banks = state.number('banks', this.banks, whole(0, 63));
    if (state.restoring) this.remap();
  }

  private get flashIsWritable(): boolean {
    return (this.io.nibbles[Io.FlashControl] & FLASH_WRITABLE) !== 0;
  }

  /**
   * Halves a part of a bank until one module answers all of it. The page that holds the I/O page is left to the bus.
   */
  private remapPart(address: number, size: number): void {
    const { controller, cpu, flash } = this;
    const module = controller.moduleThroughout(address, size);
    if (module === undefined && size > PAGE_SIZE) {
      this.remapPart(address, size >> 1);
      return this.remapPart(address + (size >> 1), size >> 1);
    }
    const ram = module === undefined ? UNMAPPED : this.ramOffset(module, address);
    const isFlash = ram === UNMAPPED && (module === Module.Flash || module === Module.HighPort) && flash?.showsContent;
    cpu.map(address, size, isFlash ? flash.base + this.flashOffset(address) : ram, ram !== UNMAPPED);
  }

  /** Where an address of a module is in guest memory, or `UNMAPPED` if the module is not RAM. */
  private ramOffset(module: Module, address: number): number {
    if (module === Module.Ram) return RAM_START + (address % RAM_START);
    if (module === Module.LowPort) return address % PORT_SIZE;
    return module === Module.HighPort && !this.flashIsWritable ? PORT_SIZE + (address % PORT_SIZE) : UNMAPPED;
  }

  private flashOffset(address: number): number {
    return (address & BANK_SIZE ? this.banks & 15 : this.banks >> 4) * BANK_SIZE + (address % BANK_SIZE);
  }

  private latchBanks(address: number): void {
    const banks = (address >> 1) & 63;
    const changed = banks ^ this.banks;
    this.banks = banks;
    if (!this.flash) return;
    // Each of the two banks shows in both halves of the address space.
    for (const half of [0, RAM_START]) {
      if (changed >> 4) this.remap(half, half + BANK_SIZE);
      if (changed & 15) this.remap(half + BANK_SIZE, half + 2 * BANK_SIZE);
    }
  }
}
