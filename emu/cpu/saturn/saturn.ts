import type { Clock } from '../../core/clock.ts';
import { hex } from '../../core/hex.ts';
import type { Disassembly, Engine, Processor } from '../../core/processor.ts';
import { COUNT, WORD } from '../../core/shapes.ts';
import type { StateFields } from '../../core/state.ts';
import type { Compiler } from '../../jit/compiler.ts';
import { Executor } from '../../jit/executor.ts';
import { Until } from '../../jit/front-end.ts';
import { Alu } from './alu.ts';
import { ADDRESS_MASK, PAGE_SHIFT, UNMAPPED, type SaturnBus } from './bus.ts';
import { CodeCache } from './code-cache.ts';
import { crcAfter } from './crc.ts';
import { disassemble } from './disassemble.ts';
import { createSpans } from './fields.ts';
import { SaturnInspection } from './inspection.ts';
import { interpret } from './interpreter.ts';
import { SaturnFrontEnd } from './jit/front-end.ts';
import { MemoryPort } from './memory-port.ts';
import { PageTables } from './page-tables.ts';
import { readRegisters, REGISTER_INFO, writeRegister } from './register-view.ts';
import { Registers } from './registers.ts';
import { Zones } from './zones.ts';

/** The rate at which the instruction set's cycle counts give an HP 49G's speed: 246 cycles to a tick of timer 2. */
export const SATURN_CLOCK_HZ = 2_015_232;

const INTERRUPT_HANDLER = 0x0000f;
/** Entering an interrupt is a call. */
const INTERRUPT_CYCLES = 15;

/** The Saturn processor. It starts at address 0, with every page unmapped. */
export class Saturn implements Processor {
  readonly registers: Registers;
  readonly registerInfo = REGISTER_INFO;
  readonly spans = createSpans();
  readonly alu: Alu;
  readonly port: MemoryPort;
  readonly cache: CodeCache;
  readonly zones: Zones;
  readonly inspection = new SaturnInspection(this);
  instructions = 0;
  asleep = false;
  /** From the entry of an interrupt until RTI, no other is taken. */
  inInterrupt = false;
  /** Set by INTON and cleared by INTOFF. It is for the keyboard to heed. */
  keyInterruptsEnabled = true;
  private interruptRequested = false;
  private readonly pages: PageTables;
  private readonly executor: Executor;

  constructor(
    readonly clock: Clock,
    readonly bus: SaturnBus,
    engine: Engine,
  ) {
    this.registers = new Registers(bus.memory);
    this.alu = new Alu(this.registers, this.spans);
    this.pages = new PageTables(bus.memory);
    this.port = new MemoryPort(bus, this.pages, this.registers, this.spans);
    this.zones = new Zones(bus.memory, this.pages);
    this.cache = new CodeCache(bus, this.port);
    this.executor = new Executor(new SaturnFrontEnd(this), engine);
    this.cache.onChange = (offset, length) => this.compiler?.invalidate(offset, length);
  }

  get compiler(): Compiler | undefined {
    return this.executor.compiler;
  }

  get location(): number {
    return this.registers.pc;
  }

  /** Nothing is due but the next instruction. */
  get isCalm(): boolean {
    return !this.interruptRequested && !this.asleep;
  }

  /** The CRC of the data read so far, which the I/O page shows. It is saved with the processor. */
  get crc(): number {
    return this.port.crc;
  }

  set crc(value: number) {
    this.port.crc = value & 0xffff;
  }

  feedCrc(nibble: number): void {
    this.crc = crcAfter(this.crc, nibble);
  }

  /**
   * Shows `bus.memory` from `offset` at the whole pages from `address`; an offset of `UNMAPPED` leaves them to the bus.
   * Unless `writable`, writes go to the bus. Cheap where nothing changes. The map is not saved: set it after a restore.
   */
  map(address: number, length: number, offset: number, writable: boolean): void {
    const first = address >> PAGE_SHIFT;
    const end = (address + length) >> PAGE_SHIFT;
    if (!this.pages.map(first, end, offset, writable)) return;
    this.cache.forgetPages(first, end);
    this.zones.pagesChanged(first, end);
  }

  /** Where in `bus.memory` a read of this address lands, or `UNMAPPED`. */
  offsetOf(address: number): number {
    return this.port.offsetOf(address & ADDRESS_MASK);
  }

  /** A view of what some addresses read, if they lie in a row in plain memory. */
  plainMemory(address: number, length: number): Uint8Array | undefined {
    const offset = this.offsetOf(address);
    const lastPage = (address + length - 1) >> PAGE_SHIFT;
    if (offset === UNMAPPED || !this.pages.followOn(address >> PAGE_SHIFT, lastPage + 1)) return undefined;
    return this.bus.memory.bytes.subarray(offset, offset + length);
  }

  /** Wakes the processor and interrupts it before its next instruction. Ignored while `inInterrupt`. */
  requestInterrupt(): void {
    if (this.inInterrupt) return;
    this.interruptRequested = true;
    this.asleep = false;
    this.clock.endSlice();
  }

  /** Ends a SHUTDN. */
  wake(): void {
    this.asleep = false;
  }

  /** As SHUTDN, for a service that waits. */
  sleep(): void {
    this.asleep = !this.interruptRequested;
    this.clock.endSlice();
  }

  run(): void {
    this.executor.run();
  }

  setBreakpoints(addresses: Iterable<number>): void {
    this.executor.setBreakpoints(addresses);
  }

  step(): void {
    if (this.interruptRequested) this.enterInterrupt();
    else if (this.asleep) this.clock.idle();
    else interpret(this, Until.Next);
  }

  readRegisters(words: Uint32Array): void {
    readRegisters(this.registers, words);
  }

  writeRegister(index: number, words: Uint32Array): void {
    writeRegister(this.registers, index, words);
  }

  disassemble(location: number): Disassembly {
    const address = this.addressOf(location);
    const service = this.bus.serviceName(address);
    if (service === undefined) return disassemble(this.port.peek, address);
    return { length: 1, bytes: '', text: `* ${service}`, isCall: false };
  }

  addressOf(location: number): number {
    return location & ADDRESS_MASK;
  }

  formatLocation(location: number): string {
    return hex(location, 5);
  }

  syncState(state: StateFields): void {
    state.child('registers', this.registers);
    this.instructions = state.number('instructions', this.instructions, COUNT);
    this.asleep = state.boolean('asleep', this.asleep);
    this.inInterrupt = state.boolean('inInterrupt', this.inInterrupt);
    this.interruptRequested = state.boolean('interruptRequested', this.interruptRequested);
    this.keyInterruptsEnabled = state.boolean('keyInterruptsEnabled', this.keyInterruptsEnabled);
    this.crc = state.number('crc', this.crc, WORD);
    if (state.restoring) this.cache.forgetAll();
  }

  private enterInterrupt(): void {
    this.interruptRequested = false;
    this.inInterrupt = true;
    this.registers.push(this.registers.pc);
    this.registers.pc = INTERRUPT_HANDLER;
    this.clock.spend(INTERRUPT_CYCLES);
  }
}
