import type { Stateful, StateFields } from '../core/state.ts';

/** What can answer at an address, in the order that CONFIG serves them. The flash lies beneath the rest. */
export const enum Module {
  Io,
  Ram,
  /** CE1 */
  BankLatch,
  /** CE2 */
  LowPort,
  /** NCE3 */
  HighPort,
  Flash,
}

/** Every module but the I/O page is sized and placed in these units. */
const BLOCK_SIZE = 0x1000;
export const IO_SIZE = 0x40;

const BLOCK_MASK = 0xff000;
const IO_MASK = 0xfffc0;
const PRIORITY = [Module.Io, Module.Ram, Module.LowPort, Module.BankLatch, Module.HighPort];

/** Whole blocks. */
type Extent = readonly [start: number, end: number];
const NOWHERE: Extent = [0, 0];

const enum Stage {
  Unconfigured,
  Sized,
  Placed,
}

/** The daisy chain of CONFIG, UNCNFG, RESET and C=ID, which decides where each module answers. */
export class MemoryController implements Stateful {
  private readonly stages = new Uint8Array(Module.Flash);
  /** The address bits that a module compares. */
  private readonly masks = new Int32Array(Module.Flash);
  private readonly bases = new Int32Array(Module.Flash);

  constructor() {
    this.masks.fill(BLOCK_MASK)[Module.Io] = IO_MASK;
    this.reset();
  }

  get ioBase(): number | undefined {
    return this.stages[Module.Io] === Stage.Placed ? this.bases[Module.Io] : undefined;
  }

  reset(): void {
    this.stages.fill(Stage.Unconfigured)[Module.Io] = Stage.Sized;
  }

  /** Returns the addresses at which something else may now answer. */
  configure(value: number): Extent {
    const module = this.nextInChain();
    if (module < 0) return NOWHERE;
    if (this.stages[module]++ === Stage.Unconfigured) {
      this.masks[module] = value & BLOCK_MASK;
      return NOWHERE;
    }
    this.bases[module] = value & (module === Module.Io ? IO_MASK : BLOCK_MASK);
    return this.extentOf(module);
  }

  /** The same. */
  unconfigure(address: number): Extent {
    const module = this.moduleAt(address);
    if (module === Module.Flash) return NOWHERE;
    this.stages[module] = module === Module.Io ? Stage.Sized : Stage.Unconfigured;
    return this.extentOf(module);
  }

  /** Which module CONFIG serves next and what it wants, under the value that it had last. 0 when all are placed. */
  identify(): number {
    const module = this.nextInChain();
    if (module < 0) return 0;
    if (module === Module.Io) return this.bases[module] | 0x19;
    const code = module === Module.HighPort ? 1 : 2 * module + 1;
    return this.stages[module] === Stage.Sized ? this.bases[module] | (0xf1 + code) : this.masks[module] | code;
  }

  moduleAt(address: number): Module {
    return this.moduleThroughout(address, 1)!;
  }

  /** What answers at all of some addresses, if one module does. `size` is a power of two, and `address` a multiple. */
  moduleThroughout(address: number, size: number): Module | undefined {
    for (let rank = 0; rank < PRIORITY.length; rank++) {
      const module = PRIORITY[rank];
      const mask = this.masks[module];
      if (this.stages[module] !== Stage.Placed || ((address ^ this.bases[module]) & mask & -size) !== 0) continue;
      return (mask & (size - 1)) === 0 ? module : undefined;
    }
    return Module.Flash;
  }

  syncState(state: StateFields): void {
    state.array('stages', this.stages);
    state.array('masks', this.masks);
    state.array('bases', this.bases);
    state.check(
      this.stages.every((stage) => stage <= Stage.Placed),
      'a module of memory is past being configured',
    );
  }

  private extentOf(module: Module): Extent {
    const mask = this.masks[module] & BLOCK_MASK;
    return [this.bases[module] & mask, ((this.bases[module] | ~mask) & BLOCK_MASK) + BLOCK_SIZE];
  }

  private nextInChain(): number {
    return this.stages.findIndex((stage) => stage < Stage.Placed);
  }
}
