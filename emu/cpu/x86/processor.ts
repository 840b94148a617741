import type { Clock } from '../../core/clock.ts';
import type { GuestMemory } from '../../core/memory.ts';
import type { Disassembly, Engine, Processor, RegisterInfo } from '../../core/processor.ts';
import type { StateFields } from '../../core/state.ts';
import type { Bus, Model } from './bus.ts';
import { Registers } from './registers.ts';

/** An x86 in real mode. Only its surface so far. */
export class X86 extends Registers implements Processor {
  instructions = 0;
  /** Waiting for an interrupt, as after HLT. */
  halted = false;
  /** The INTR pin. The interrupt controller drives it, and restores it with its own state. */
  interruptLine = false;
  readonly registerInfo: readonly RegisterInfo[] = [];

  constructor(
    readonly memory: GuestMemory,
    readonly clock: Clock,
    readonly bus: Bus,
    model: Model,
    readonly engine: Engine,
  ) {
    super(memory, model === '286');
  }

  get location(): number {
    return this.cs * 0x10000 + this.ip;
  }

  get asleep(): boolean {
    return this.halted;
  }

  /** Makes a range read-only to the guest, and lets service traps run there. The machine fills it through `memory`. */
  mapRom(_start: number, _length: number): void {}
  /** Sends accesses in one window to the bus instead of RAM. A length of 0 shuts it. It is cheap, and is not saved. */
  mapDevice(_start: number, _length: number): void {}

  /** Memory at a linear address as the guest sees it: wrapped, with the device window and ROM in force. */
  load(_address: number, _size: 1 | 2 | 4): number {
    return 0;
  }
  store(_address: number, _size: 1 | 2 | 4, _value: number): void {}

  /** A word at SS:SP. For services: these never fault. */
  push(_value: number): void {}
  pop(): number {
    return 0;
  }
  /** Pushes FLAGS, CS and IP, and goes to a vector's handler, as INT does. It never faults. */
  interrupt(_vector: number): void {}

  run(): void {
    this.clock.idle();
  }
  step(): void {
    this.clock.idle();
  }
  readRegisters(_words: Uint32Array): void {}
  writeRegister(_index: number, _words: Uint32Array): void {}
  disassemble(_location: number): Disassembly {
    return { length: 1, bytes: '', text: '', isCall: false };
  }
  addressOf(location: number): number {
    return (((location >>> 16) << 4) + (location & 0xffff)) & this.bus.addressMask;
  }
  formatLocation(_location: number): string {
    return '';
  }
  syncState(_state: StateFields): void {}
}
