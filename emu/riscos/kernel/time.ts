import type { Timer } from '../../core/clock.ts';
import { seededValue, startTime } from '../../core/seed.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { Event, type Routine } from './interrupts.ts';
import { START_TIME } from './stubs.ts';
import { Vector } from './vectors.ts';

const MS_FROM_1900_TO_1970 = 2_208_988_800_000;
const MOST_TICKER_EVENTS = 32;
const FIVE_BYTES = 2 ** 40;

interface TickerEvent extends Routine {
  due: number;
  /** Zero if it is called once only. */
  readonly period: number;
}

/** RISC OS counts time in centiseconds from 1900, in five bytes. */
export function stampOf(milliseconds: number): number {
  return Math.floor((milliseconds + MS_FROM_1900_TO_1970) / 10);
}

export function millisecondsOf(stamp: number): number {
  return stamp * 10 - MS_FROM_1900_TO_1970;
}

export function fiveBytes(value: number): number[] {
  return [value, value >> 8, value >> 16, value >> 24, Math.floor(value / 2 ** 32)];
}

/** The centisecond interrupt, and all that counts it. */
export class Time implements Stateful {
  /** Since the machine was switched on, some while before the program starts. */
  monotonic: number;
  /** BASIC's TIME. */
  system: number;
  interval = 0;
  /** The real-time clock, in milliseconds since 1970. */
  private switchedOn: number;
  private tickerEvents: TickerEvent[] = [];
  private readonly timer: Timer;

  constructor(
    private readonly os: Archimedes,
    seed: number,
  ) {
    this.system = this.monotonic = 1000 + (seededValue(seed, 'uptime') % 360_000);
    this.switchedOn = startTime(seed) - 10 * this.monotonic;
    os.memory.setBytes(START_TIME, fiveBytes(stampOf(this.date)));
    this.timer = os.clock.timer('centisecond', (due) => this.tick(due));
    this.timer.set(1 + (seededValue(seed, 'centisecond') % this.period));
  }

  /** Milliseconds since 1970. */
  get date(): number {
    return this.switchedOn + 10 * this.monotonic;
  }

  addTickerEvent(routine: Routine, delay: number, period: number): void {
    if (delay <= 0) throw new OsError(0x1e5, 'Invalid time interval');
    if (this.tickerEvents.length >= MOST_TICKER_EVENTS) throw new OsError(0x1e3, 'System heap full');
    this.tickerEvents.push({ ...routine, due: this.monotonic + delay, period });
  }

  removeTickerEvent({ address, workspace }: Routine): void {
    this.tickerEvents = this.tickerEvents.filter((event) => event.address !== address || event.workspace !== workspace);
  }

  syncState(state: StateFields): void {
    this.monotonic = state.number('monotonic', this.monotonic);
    this.system = state.number('system', this.system);
    this.interval = state.number('interval', this.interval);
    this.switchedOn = state.number('switchedOn', this.switchedOn);
    this.tickerEvents = state.data('tickerEvents', this.tickerEvents);
  }

  private get period(): number {
    return Math.ceil(this.os.clock.hz / 100);
  }

  private tick(due: number): void {
    const { cpu, interrupts, keyboard, vectors } = this.os;
    this.timer.set(due + this.period);
    this.monotonic++;
    this.system = (this.system + 1) % FIVE_BYTES;
    this.interval = (this.interval + 1) % FIVE_BYTES;
    if (this.interval === 0) interrupts.event(Event.IntervalTimer);
    if (vectors.isClaimed(Vector.Ticker)) interrupts.request({ vector: Vector.Ticker, registers: [] });
    if (this.tickerEvents.length > 0) this.callTickerEvents();
    keyboard.tick();
    cpu.wake();
  }

  private callTickerEvents(): void {
    for (const event of this.tickerEvents) {
      if (event.due > this.monotonic) continue;
      this.os.interrupts.request({ address: event.address, workspace: event.workspace, registers: [] });
      event.due += event.period;
    }
    this.tickerEvents = this.tickerEvents.filter(({ due }) => due > this.monotonic);
  }
}
