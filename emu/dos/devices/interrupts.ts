import type { Stateful, StateFields } from '../../core/state.ts';
import type { PortDevice } from './ports.ts';

const CASCADE = 2;
const SPURIOUS = 7;
const NONE = 8;

/** One 8259A, edge-triggered and with fixed priorities. */
class Controller implements Stateful {
  requested = 0;
  private inService = 0;
  private readsInService = false;
  private autoEnd = false;
  /** A bit for each initialisation word that is still to come. */
  private awaitedWords = 0;

  constructor(
    public firstVector: number,
    private mask: number,
  ) {}

  /** The line that should interrupt now, or `NONE`. */
  get pending(): number {
    const line = lowestBit(this.requested & ~this.mask);
    return line < lowestBit(this.inService) ? line : NONE;
  }

  acknowledge(): number {
    const line = this.pending;
    if (line === NONE) return SPURIOUS;
    this.requested &= ~(1 << line);
    if (!this.autoEnd) this.inService |= 1 << line;
    return line;
  }

  read(isData: boolean): number {
    if (isData) return this.mask;
    return this.readsInService ? this.inService : this.requested;
  }

  writeCommand(value: number): void {
    if (value & 0x10) {
      this.mask = this.inService = 0;
      this.readsInService = this.autoEnd = false;
      this.awaitedWords = 1 | (value & 2 ? 0 : 2) | (value & 1 ? 4 : 0);
    } else if (value & 0x08) {
      if (value & 2) this.readsInService = (value & 1) !== 0;
    } else if (value & 0x20) {
      this.inService &= ~(1 << (value & 0x40 ? value & 7 : lowestBit(this.inService)));
    }
  }

  writeData(value: number): void {
    const word = this.awaitedWords & -this.awaitedWords;
    this.awaitedWords &= ~word;
    if (word === 0) this.mask = value;
    else if (word === 1) this.firstVector = value & 0xf8;
    else if (word === 4) this.autoEnd = (value & 2) !== 0;
  }

  syncState(state: StateFields): void {
    this.requested = state.number('requested', this.requested);
    this.inService = state.number('inService', this.inService);
    this.mask = state.number('mask', this.mask);
    this.firstVector = state.number('firstVector', this.firstVector);
    this.readsInService = state.boolean('readsInService', this.readsInService);
    this.autoEnd = state.boolean('autoEnd', this.autoEnd);
    this.awaitedWords = state.number('awaitedWords', this.awaitedWords);
  }
}

/** The AT's pair of interrupt controllers, at ports 20h and A0h, as its BIOS sets them up. */
export class Interrupts implements PortDevice, Stateful {
  private readonly master = new Controller(0x08, 0xf8);
  private readonly slave = new Controller(0x70, 0xef);

  constructor(private readonly setLine: (active: boolean) => void) {}

  request(irq: number): void {
    (irq < 8 ? this.master : this.slave).requested |= 1 << (irq & 7);
    this.update();
  }

  /** Returns the vector of the interrupt that the processor takes. */
  acknowledge(): number {
    const line = this.master.acknowledge();
    const vector =
      line === CASCADE ? this.slave.firstVector + this.slave.acknowledge() : this.master.firstVector + line;
    this.update();
    return vector;
  }

  readPort(port: number): number {
    return (port & 0x80 ? this.slave : this.master).read((port & 1) !== 0);
  }

  writePort(port: number, value: number): void {
    const controller = port & 0x80 ? this.slave : this.master;
    if (port & 1) controller.writeData(value);
    else controller.writeCommand(value);
    this.update();
  }

  syncState(state: StateFields): void {
    state.child('master', this.master);
    state.child('slave', this.slave);
    if (state.restoring) this.update();
  }

  private update(): void {
    const { master, slave } = this;
    master.requested = (master.requested & ~(1 << CASCADE)) | (slave.pending === NONE ? 0 : 1 << CASCADE);
    this.setLine(master.pending !== NONE);
  }
}

function lowestBit(bits: number): number {
  return bits === 0 ? NONE : 31 - Math.clz32(bits & -bits);
}
