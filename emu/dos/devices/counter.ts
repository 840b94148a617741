import type { Stateful, StateFields } from '../../core/state.ts';

const enum Bytes {
  Low = 1,
  High = 2,
  Both = 3,
}

/** One counter of the 8254, in binary. Its count is worked out from the time, in ticks of its own clock. */
export class Counter implements Stateful {
  /** 1 to 65,536. */
  period = 0x10000;
  /** False between a control word and its count. */
  running = true;
  /** The last count written. A counter that repeats takes it up at the end of its period. */
  private nextPeriod = 0x10000;
  private control = 0x36;
  /** The first byte of a two-byte count, or -1. */
  private lowByte = -1;
  private readsHigh = false;
  private latched: number[] = [];

  constructor(public startTick: number) {}

  get mode(): number {
    const mode = (this.control >> 1) & 7;
    return mode > 5 ? mode - 4 : mode;
  }

  get repeats(): boolean {
    return this.mode === 2 || this.mode === 3;
  }

  restart(tick: number): void {
    this.startTick = tick;
    this.period = this.nextPeriod;
  }

  output(tick: number): boolean {
    const elapsed = tick - this.startTick;
    if (!this.running) return this.mode !== 0;
    if (this.mode === 3) return 2 * (elapsed % this.period) < this.period;
    if (this.mode === 2) return elapsed % this.period !== this.period - 1;
    return this.mode < 2 ? elapsed >= this.period : elapsed !== this.period;
  }

  setControl(control: number): void {
    this.control = control & 0x3f;
    this.running = this.readsHigh = false;
    this.lowByte = -1;
    this.latched = [];
  }

  /** Returns whether that completed a count. */
  write(value: number): boolean {
    if (this.bytes === Bytes.Both && this.lowByte < 0) {
      this.lowByte = value;
      return false;
    }
    const count = this.bytes === Bytes.Low ? value : (value << 8) | Math.max(0, this.lowByte);
    this.nextPeriod = count || 0x10000;
    this.lowByte = -1;
    return true;
  }

  read(tick: number): number {
    if (this.latched.length > 0) return this.latched.shift()!;
    const high = this.bytes === Bytes.Both ? this.readsHigh : this.bytes === Bytes.High;
    this.readsHigh = !this.readsHigh;
    return (this.count(tick) >> (high ? 8 : 0)) & 0xff;
  }

  latch(tick: number, wantsCount: boolean, wantsStatus: boolean): void {
    if (this.latched.length > 0) return;
    const count = this.count(tick);
    if (wantsStatus) this.latched.push((this.output(tick) ? 0x80 : 0) | (this.running ? 0 : 0x40) | this.control);
    if (wantsCount && this.bytes & Bytes.Low) this.latched.push(count & 0xff);
    if (wantsCount && this.bytes & Bytes.High) this.latched.push(count >> 8);
  }

  syncState(state: StateFields): void {
    this.control = state.number('control', this.control);
    this.period = state.number('period', this.period);
    this.nextPeriod = state.number('nextPeriod', this.nextPeriod);
    this.startTick = state.number('startTick', this.startTick);
    this.running = state.boolean('running', this.running);
    this.lowByte = state.number('lowByte', this.lowByte);
    this.readsHigh = state.boolean('readsHigh', this.readsHigh);
    this.latched = state.data('latched', this.latched);
  }

  private get bytes(): Bytes {
    return this.control >> 4;
  }

  private count(tick: number): number {
    const elapsed = this.running ? tick - this.startTick : 0;
    // A square wave counts down by twos, once for each half.
    if (this.mode === 3) return (this.period - ((2 * elapsed) % this.period)) & 0xfffe;
    return (this.period - (elapsed % (this.repeats ? this.period : 0x10000))) & 0xffff;
  }
}
