import type { Helper } from '../../../jit/front-end.ts';
import type { Arm2 } from '../cpu.ts';
import { Kind, writesPc, type Instruction } from '../decode.ts';
import { PC, PC_MASK } from '../registers.ts';
import { Status } from './state.ts';

/** A guest that goes on making more has the rest interpreted. */
const MOST_USERS = 4096;

/**
 * Compiled code's way to the bus's `devices`. A call in the middle of every transfer would slow them all, so only the
 * instructions that have been seen to reach a device get one. Each helper's last argument is the instruction's address.
 */
export class Devices {
  /** What `writeBlock` stores. */
  readonly block: Int32Array;
  /** The word of each instruction that has reached a device, by its address. */
  private readonly users = new Map<number, number>();

  constructor(
    private readonly cpu: Arm2,
    private readonly status: Int32Array,
  ) {
    this.block = cpu.memory.reserveWords(PC + 1);
  }

  /** The interpreter is about to reach an address that the map refuses. */
  noteAccess(address: number): void {
    const { cpu, users } = this;
    const { devices } = cpu.bus;
    if (!cpu.compiler || !devices || address < devices.start || address >= devices.end) return;
    const location = cpu.pcAhead(0);
    const word = cpu.words[location >>> 2];
    if (users.get(location) === word || users.size >= MOST_USERS) return;
    users.set(location, word);
    cpu.compiler.invalidate(location, 4);
  }

  /** Whether an instruction should be compiled with a call. */
  areReachedBy(instruction: Instruction, location: number): boolean {
    if (this.users.get(location) !== instruction.word || writesPc(instruction)) return false;
    return instruction.kind === Kind.Block ? !instruction.load : !instruction.translate;
  }

  readonly read: Helper = (address, _, location) => {
    const remaining = this.enter(location);
    const word = this.cpu.bus.readUnmapped!(address)!;
    this.leave(remaining);
    return word;
  };

  readonly writeByte: Helper = (address, value, location) => {
    const remaining = this.enter(location);
    this.cpu.bus.writeUnmapped!(address, value & 0xff, 1);
    return this.leave(remaining);
  };

  readonly writeWord: Helper = (address, value, location) => {
    const remaining = this.enter(location);
    this.cpu.bus.writeUnmapped!(address, value, 4);
    return this.leave(remaining);
  };

  readonly writeBlock: Helper = (address, count, location) => {
    const remaining = this.enter(location);
    for (let index = 0; index < count; index++) this.cpu.bus.writeUnmapped!(address + 4 * index, this.block[index], 4);
    return this.leave(remaining);
  };

  /** A device may ask for the mode, and for which instruction to blame. Gives the cycles left in the slice. */
  private enter(location: number): number {
    const { cpu } = this;
    cpu.control = this.status[Status.Control];
    cpu.pc = (location + 4) & PC_MASK;
    return cpu.clock.remaining;
  }

  /**
   * A device that sets a timer or takes cycles shortens the slice. Compiled code takes that off itself, and goes on.
   */
  private leave(remaining: number): number {
    const { cpu, status } = this;
    status[Status.Lines] = cpu.lines;
    status[Status.Shortening] = remaining - cpu.clock.remaining;
    cpu.clock.remaining = remaining;
    return 0;
  }
}
