import type { Clock } from '../../core/clock.ts';
import { hex } from '../../core/hex.ts';
import type { Disassembly, Processor, RegisterInfo } from '../../core/processor.ts';
import type { StateFields } from '../../core/state.ts';
import { ADDRESS_MASK, type SaturnBus } from './bus.ts';
import { Registers } from './registers.ts';

/** The rate at which the instruction set's cycle counts give an HP 49G's speed: 246 cycles to a tick of timer 2. */
export const SATURN_CLOCK_HZ = 2_015_232;

/** The Saturn processor. It starts at address 0, with every page unmapped. */
export class Saturn implements Processor {
  readonly registers = new Registers();
  readonly registerInfo: readonly RegisterInfo[] = [];
  instructions = 0;
  asleep = false;
  /** From the entry of an interrupt until RTI, no other is taken. */
  inInterrupt = false;
  /** Set by INTON and cleared by INTOFF. It is for the keyboard to heed. */
  keyInterruptsEnabled = true;
  /** The CRC of the data read so far, which the I/O page shows. It is saved with the processor. */
  crc = 0;

  constructor(
    readonly clock: Clock,
    readonly bus: SaturnBus,
  ) {}

  get location(): number {
    return this.registers.pc;
  }

  /**
   * Shows `bus.memory` from `offset` at the whole pages from `address`; an offset of `UNMAPPED` leaves them to the bus.
   * Unless `writable`, writes go to the bus. Cheap where nothing changes. The map is not saved: set it after a restore.
   */
  map(_address: number, _length: number, _offset: number, _writable: boolean): void {}

  /** Where in `bus.memory` a read of this address lands, or `UNMAPPED`. */
  offsetOf(_address: number): number {
    return -1;
  }

  feedCrc(_nibble: number): void {}

  /** Wakes the processor and interrupts it before its next instruction. Ignored while `inInterrupt`. */
  requestInterrupt(): void {}

  /** Ends a SHUTDN. */
  wake(): void {
    this.asleep = false;
  }

  /** As SHUTDN, for a service that waits. */
  sleep(): void {
    this.asleep = true;
    this.clock.endSlice();
  }

  run(): void {}
  step(): void {}
  readRegisters(_words: Uint32Array): void {}
  writeRegister(_index: number, _words: Uint32Array): void {}

  disassemble(_location: number): Disassembly {
    return { length: 1, bytes: '', text: '', isCall: false };
  }

  addressOf(location: number): number {
    return location & ADDRESS_MASK;
  }

  formatLocation(location: number): string {
    return hex(location, 5);
  }

  syncState(state: StateFields): void {
    state.child('registers', this.registers);
  }
}
