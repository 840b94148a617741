import type { Clock } from '../../core/clock.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { PortDevice } from './ports.ts';

export const MS_PER_DAY = 86_400_000;

export function toBcd(value: number): number {
  return ((Math.floor(value / 10) % 10) << 4) | (value % 10);
}

export function fromBcd(bcd: number): number {
  return 10 * (bcd >> 4) + (bcd & 15);
}

/** The CMOS clock and its memory, at ports 70h and 71h. It raises no interrupts, and is set only through the BIOS. */
export class RealTimeClock implements PortDevice, Stateful {
  private index = 0;
  private readonly bytes = new Uint8Array(0x80);

  constructor(
    private readonly clock: Clock,
    private switchedOn: number,
  ) {
    // A 32 kHz crystal, a 24-hour clock, a good battery, and 640 KiB.
    this.bytes.set([0x26, 0x02, 0x00, 0x80], 0x0a);
    this.bytes.set([0x80, 0x02], 0x15);
  }

  /** Milliseconds since 1970, to be read as UTC. */
  get time(): number {
    return this.switchedOn + Math.floor((this.clock.now * 1000) / this.clock.hz);
  }

  get date(): Date {
    return new Date(this.time);
  }

  setDate(year: number, month: number, day: number): void {
    this.switchedOn += Date.UTC(year, month - 1, day) - (this.time - this.timeOfDay);
  }

  /** In milliseconds. */
  get timeOfDay(): number {
    return ((this.time % MS_PER_DAY) + MS_PER_DAY) % MS_PER_DAY;
  }

  set timeOfDay(time: number) {
    this.switchedOn += time - this.timeOfDay;
  }

  readPort(port: number): number {
    if (!(port & 1)) return 0xff;
    const { date } = this;
    const fields: Record<number, number> = {
      0x00: date.getUTCSeconds(),
      0x02: date.getUTCMinutes(),
      0x04: date.getUTCHours(),
      0x06: date.getUTCDay() + 1,
      0x07: date.getUTCDate(),
      0x08: date.getUTCMonth() + 1,
      0x09: date.getUTCFullYear(),
      0x32: Math.floor(date.getUTCFullYear() / 100),
    };
    if (this.index in fields) return toBcd(fields[this.index]);
    const updating = this.index === 0x0a && date.getUTCMilliseconds() >= 998;
    return this.bytes[this.index] | (updating ? 0x80 : 0);
  }

  writePort(port: number, value: number): void {
    if (port & 1) this.bytes[this.index] = value;
    else this.index = value & 0x7f;
  }

  syncState(state: StateFields): void {
    this.switchedOn = state.number('switchedOn', this.switchedOn);
    this.index = state.number('index', this.index);
    state.array('bytes', this.bytes);
  }
}
