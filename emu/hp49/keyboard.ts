import type { Stateful, StateFields } from '../core/state.ts';
import type { Saturn } from '../cpu/saturn/saturn.ts';
import { KEY_MATRIX, ON_KEY } from './keys.ts';

/** The IN line of the ON key, which needs no OUT line. */
export const ON_LINE = 0x8000;

/** The key matrix, and the interrupt that a key raises. */
export class Keyboard implements Stateful {
  /** The IN lines that each OUT line drives. */
  readonly rows = new Uint8Array(KEY_MATRIX.length);
  onHeld = false;
  /** The matrix drove some IN line at the last look. Only the first key down interrupts. */
  private wasActive = false;
  /** A key went down while it could not interrupt. */
  private pending = false;

  constructor(private readonly cpu: Saturn) {}

  /** What C=IN reads. */
  get lines(): number {
    const { out } = this.cpu.registers;
    let lines = this.onHeld ? ON_LINE : 0;
    for (let row = 0; row < this.rows.length; row++) if ((out >> row) & 1) lines |= this.rows[row];
    return lines;
  }

  setKey(name: string, down: boolean): void {
    if (name === ON_KEY) this.onHeld = down;
    KEY_MATRIX.forEach((keys, row) => {
      const line = name !== '' && keys.includes(name) ? 1 << keys.indexOf(name) : 0;
      this.rows[row] = down ? this.rows[row] | line : this.rows[row] & ~line;
    });
    if (down && this.lines !== 0) this.cpu.wake();
    this.update();
  }

  /** RSI: a key that is still down counts as new. */
  rearm(): void {
    this.wasActive = false;
    this.update();
    this.pending ||= this.wasActive && this.cpu.inInterrupt;
  }

  /** Call whenever the lines or the processor's readiness for an interrupt may have changed. */
  update(): void {
    const { cpu } = this;
    const isActive = (this.lines & ~ON_LINE) !== 0;
    // The handler's own scan moves the lines, and that must not bring it back.
    const isNew = isActive && !this.wasActive && !(cpu.inInterrupt && cpu.keyInterruptsEnabled);
    this.pending = isActive && (this.pending || isNew);
    this.wasActive = isActive;
    if (cpu.inInterrupt || !(this.onHeld || (this.pending && cpu.keyInterruptsEnabled))) return;
    this.pending = false;
    cpu.requestInterrupt();
  }

  syncState(state: StateFields): void {
    state.array('rows', this.rows);
    this.onHeld = state.boolean('onHeld', this.onHeld);
    this.wasActive = state.boolean('wasActive', this.wasActive);
    this.pending = state.boolean('pending', this.pending);
  }
}
