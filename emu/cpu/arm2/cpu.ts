import type { Clock } from '../../core/clock.ts';
import { hex } from '../../core/hex.ts';
import { MARK_CODE, type GuestMemory } from '../../core/memory.ts';
import type { Disassembly, Engine, Processor, RegisterInfo } from '../../core/processor.ts';
import { COUNT } from '../../core/shapes.ts';
import type { StateFields } from '../../core/state.ts';
import type { Compiler } from '../../jit/compiler.ts';
import { Executor } from '../../jit/executor.ts';
import type { Arm2Bus, Arm2Exception } from './bus.ts';
import { passes } from './conditions.ts';
import { executeData, executeMultiply } from './data.ts';
import { ALWAYS, decode, Kind, type Instruction } from './decode.ts';
import { disassemble } from './disassemble.ts';
import { Arm2Inspection } from './inspection.ts';
import { Arm2FrontEnd } from './jit/front-end.ts';
import { PAGE_SHIFT, Right } from './memory-map.ts';
import type { Model } from './models.ts';
import { FIQ, FIQ_DISABLE, IRQ, IRQ_DISABLE, LR, MODE_MASK, PC, PC_MASK, Registers, SVC, USR } from './registers.ts';
import { baseTicks, fetchTicks, jumpTicks } from './timing.ts';
import { executeBlock, executeSwap, executeTransfer } from './transfers.ts';

const SWI_VECTOR = 0x08;
const IRQ_VECTOR = 0x18;
const FIQ_VECTOR = 0x1c;

/** Each exception's vector, and how far past the instruction to blame it leaves R14. */
const TRAPS: Record<Arm2Exception, { vector: number; link: number }> = {
  'undefined instruction': { vector: 0x04, link: 4 },
  'prefetch abort': { vector: 0x0c, link: 4 },
  'data abort': { vector: 0x10, link: 8 },
  'address exception': { vector: 0x14, link: 8 },
};

const DECODED_SLOTS = 1 << 13;

const REGISTER_INFO: readonly RegisterInfo[] = [
  ...Array.from({ length: PC }, (_, index) => ({ name: `R${index}`, digits: 8 })),
  { name: 'PSR', digits: 8, flags: { 31: 'N', 30: 'Z', 29: 'C', 28: 'V', 27: 'I', 26: 'F' } },
];

/** An ARM2 or ARM3. It starts as after a reset: at address 0, in SVC mode, with interrupts off. */
export class Arm2 extends Registers implements Processor {
  readonly registerInfo = REGISTER_INFO;
  readonly memory: GuestMemory;
  readonly words: Int32Array;
  readonly pages: Uint8Array;
  readonly inspection = new Arm2Inspection(this);
  instructions = 0;
  /** The interrupt lines that are active, each as the bit of R15 that masks it. */
  lines = 0;
  private readonly front: Arm2FrontEnd;
  private readonly executor: Executor;
  private sleeping = false;
  /** By the low bits of the address. An entry is checked against memory before each use, so it is never stale. */
  private readonly decoded: Instruction[];

  constructor(
    readonly bus: Arm2Bus,
    readonly clock: Clock,
    readonly model: Model,
    engine: Engine,
  ) {
    super(bus.map.memory);
    this.memory = bus.map.memory;
    this.words = new Int32Array(this.memory.buffer, 0, this.memory.size >> 2);
    this.pages = bus.map.pages;
    this.decoded = new Array<Instruction>(DECODED_SLOTS).fill(decode(0, model));
    this.front = new Arm2FrontEnd(this);
    this.executor = new Executor(this.front, engine);
    this.memory.onCodeWritten = (address, length) => {
      this.memory.mark(address, length, MARK_CODE, false);
      this.compiler?.invalidate(address, length);
    };
  }

  get compiler(): Compiler | undefined {
    return this.executor.compiler;
  }

  get location(): number {
    return this.pc;
  }

  get asleep(): boolean {
    return this.sleeping && (this.lines & ~this.control) === 0;
  }

  /** Nothing is due but the next instruction. */
  get isCalm(): boolean {
    return !this.sleeping && (this.lines & ~this.control) === 0;
  }

  /** Executes nothing more until `wake`, or an interrupt that is not masked. */
  sleep(): void {
    this.sleeping = true;
  }

  wake(): void {
    this.sleeping = false;
  }

  /** The lines are levels: one stays active until the machine releases it. */
  setIrq(active: boolean): void {
    this.lines = active ? this.lines | IRQ_DISABLE : this.lines & ~IRQ_DISABLE;
  }

  setFiq(active: boolean): void {
    this.lines = active ? this.lines | FIQ_DISABLE : this.lines & ~FIQ_DISABLE;
  }

  run(): void {
    this.executor.run();
  }

  setBreakpoints(addresses: Iterable<number>): void {
    this.executor.setBreakpoints(addresses);
  }

  step(): void {
    if ((this.lines & ~this.control) !== 0) this.takeInterrupt();
    else if (this.sleeping) this.clock.idle();
    else this.execute();
  }

  readRegisters(words: Uint32Array): void {
    for (let index = 0; index < PC; index++) words[index] = this.r[index];
    words[PC] = this.psr;
  }

  writeRegister(index: number, words: Uint32Array): void {
    if (index === PC) this.psr = words[0];
    else this.r[index] = words[0];
  }

  disassemble(location: number): Disassembly {
    const word = this.bus.map.isMapped(location) ? this.words[location >>> 2] : 0;
    return disassemble(decode(word, this.model), location, this.bus);
  }

  addressOf(location: number): number {
    return location;
  }

  formatLocation(location: number): string {
    return hex(location, 8);
  }

  override syncState(state: StateFields): void {
    super.syncState(state);
    this.instructions = state.number('instructions', this.instructions, COUNT);
    this.sleeping = state.boolean('sleeping', this.sleeping);
    this.setIrq(state.boolean('irq', (this.lines & IRQ_DISABLE) !== 0));
    this.setFiq(state.boolean('fiq', (this.lines & FIQ_DISABLE) !== 0));
  }

  /** With the privilege of the present mode, unless `asUser`. */
  mayRead(address: number, asUser = false): boolean {
    const right = asUser || this.mode === USR ? Right.UserRead : Right.PrivilegedRead;
    return (this.pages[address >>> PAGE_SHIFT] & right) !== 0;
  }

  mayWrite(address: number, asUser = false): boolean {
    const right = asUser || this.mode === USR ? Right.UserWrite : Right.PrivilegedWrite;
    return (this.pages[address >>> PAGE_SHIFT] & right) !== 0;
  }

  /** The instruction being executed loads from an address that the map refuses. `undefined` is an abort. */
  readUnmapped(address: number): number | undefined {
    this.front.devices.noteAccess(address);
    return this.bus.readUnmapped?.(address);
  }

  /** The same for a store, where false is an abort. */
  writeUnmapped(address: number, value: number, size: 1 | 4): boolean {
    this.front.devices.noteAccess(address);
    return this.bus.writeUnmapped?.(address, value, size) ?? false;
  }

  /** The instruction at a mapped address. */
  decodeAt(address: number): Instruction {
    const word = this.words[address >>> 2];
    const slot = (address >>> 2) & (DECODED_SLOTS - 1);
    const instruction = this.decoded[slot];
    if (instruction.word !== word) this.decoded[slot] = decode(word, this.model);
    return this.decoded[slot];
  }

  /** The address `bytes` past the instruction being executed, as the pipeline makes R15 read. */
  pcAhead(bytes: number): number {
    return (this.pc + bytes - 4) & PC_MASK;
  }

  /** A register as an instruction reads it early, where R15 comes without the status. */
  read(register: number): number {
    return register === PC ? this.pcAhead(8) : this.r[register];
  }

  /** Jumps, and pays for refilling the pipeline. */
  branch(target: number): void {
    this.pc = target & PC_MASK;
    this.clock.remaining -= jumpTicks(this.model, target);
  }

  /** Raises an exception for the instruction being executed. */
  raise(exception: Arm2Exception, address: number): void {
    const { vector, link } = TRAPS[exception];
    if (this.bus.serveException(exception, this.pcAhead(0), address >>> 0)) return;
    this.trap(vector, SVC, this.pcAhead(link));
  }

  private execute(): void {
    const { clock, model, pc: address } = this;
    this.pc = (address + 4) & PC_MASK;
    this.instructions++;
    if (!this.mayRead(address)) {
      clock.remaining--;
      return this.raise('prefetch abort', address);
    }
    const instruction = this.decodeAt(address);
    if (instruction.condition !== ALWAYS && !passes(instruction.condition, this.flags)) {
      clock.remaining -= fetchTicks(model, address);
      return;
    }
    clock.remaining -= baseTicks(model, instruction, address);
    if (instruction.later !== undefined) this.bus.laterInstruction?.(instruction.later, address);
    switch (instruction.kind) {
      case Kind.Data:
        return executeData(this, instruction);
      case Kind.Multiply:
        return executeMultiply(this, instruction);
      case Kind.Transfer:
        return executeTransfer(this, instruction);
      case Kind.Block:
        return executeBlock(this, instruction);
      case Kind.Branch:
        if (instruction.link) this.r[LR] = this.r15;
        return this.branch(address + instruction.value);
      case Kind.Swap:
        return executeSwap(this, instruction);
      case Kind.Swi:
        clock.remaining -= jumpTicks(model, SWI_VECTOR);
        if (!this.bus.serveSwi(instruction.value, address)) this.enterVector(SWI_VECTOR, SVC, this.pc);
        return;
      default:
        return this.raise('undefined instruction', address);
    }
  }

  private takeInterrupt(): void {
    const link = (this.pc + 4) & PC_MASK;
    this.sleeping = false;
    this.clock.remaining--;
    if (this.lines & ~this.control & FIQ_DISABLE) this.trap(FIQ_VECTOR, FIQ, link);
    else if (!this.bus.serveIrq?.()) this.trap(IRQ_VECTOR, IRQ, link);
  }

  private trap(vector: number, mode: number, link: number): void {
    this.clock.remaining -= jumpTicks(this.model, vector);
    this.enterVector(vector, mode, link);
  }

  private enterVector(vector: number, mode: number, link: number): void {
    const status = this.psr;
    this.psr = (status & ~MODE_MASK) | mode | IRQ_DISABLE | (mode === FIQ ? FIQ_DISABLE : 0);
    this.r[LR] = link | status;
    this.pc = vector;
  }
}
