import { whole } from './shapes.ts';
import type { Stateful, StateFields } from './state.ts';

/** The due time of a timer that is not set. It is finite so that a saved state can hold it. */
export const NEVER = Number.MAX_SAFE_INTEGER;

/** Short enough that `remaining` stays a small integer, in JavaScript and in compiled code. */
const LONGEST_SLICE = 1 << 28;

const NOW = whole(0, Math.floor(NEVER / 2));
const DUE = whole(-NEVER, NEVER);

export interface Timer {
  /** The cycle at which it fires, or `NEVER`. */
  readonly due: number;
  set(cycle: number): void;
  cancel(): void;
}

class TimerSlot implements Timer {
  due = NEVER;

  constructor(
    readonly name: string,
    readonly fire: (due: number) => void,
    readonly since: number,
    private readonly reschedule: (slot: TimerSlot, due: number) => void,
  ) {}

  set(cycle: number): void {
    this.reschedule(this, Math.ceil(cycle));
  }

  cancel(): void {
    this.reschedule(this, NEVER);
  }
}

/**
 * Emulated time, and the queue of device events.
 *
 * The processor runs in slices: it counts `remaining` down, and returns once that is zero or less.
 * A slice ends at the next timer, or sooner if the host wants it to, so no result may depend on
 * `remaining`. Timers depend on the guest alone, so a result may depend on `untilNextEvent`.
 */
export class Clock implements Stateful {
  /** Cycles left in this slice. */
  remaining = 0;
  private sliceEnd = NEVER;
  private nextEvent = NEVER;
  /** The first timer that is due then. */
  private nextSlot: TimerSlot | undefined;
  private readonly slots: TimerSlot[] = [];

  constructor(readonly hz: number) {
    // It began large, since V8 throws away all the code that reads a field when that first outgrows 32 bits.
    this.sliceEnd = 0;
  }

  get now(): number {
    return this.sliceEnd - this.remaining;
  }

  get untilNextEvent(): number {
    return this.nextEvent - this.now;
  }

  spend(cycles: number): void {
    this.remaining -= cycles;
  }

  /** Passes the rest of the slice, as a halted processor does. */
  idle(): void {
    if (this.remaining > 0) this.remaining = 0;
  }

  /** Starts a slice that ends at cycle `limit`, or at the next timer if that is sooner. */
  beginSlice(limit: number): void {
    const now = this.now;
    this.sliceEnd = Math.min(limit, this.nextEvent, now + LONGEST_SLICE);
    this.remaining = (this.sliceEnd - now) | 0;
  }

  /** Makes the processor return after its current instruction. */
  endSlice(): void {
    this.sliceEnd = this.now;
    this.remaining = 0;
  }

  /**
   * Makes a one-shot timer, saved under `name`. `fire` is given the cycle it was due at, from which
   * a periodic device sets it again without drift. Timers due together fire in the order they were made.
   * `since` is the version of the saved state that it began with.
   */
  timer(name: string, fire: (due: number) => void, { since = 1 } = {}): Timer {
    const slot = new TimerSlot(name, fire, since, this.reschedule);
    this.slots.push(slot);
    return slot;
  }

  fireDueTimers(): void {
    while (this.nextEvent <= this.now) {
      const due = this.nextEvent;
      const slot = this.nextSlot!;
      this.reschedule(slot, NEVER);
      slot.fire(due);
      if (!(slot.due > due)) throw new Error(`The timer ${slot.name} would fire for ever`);
    }
  }

  syncState(state: StateFields): void {
    const now = state.number('now', this.now, NOW);
    for (const slot of this.slots) slot.due = state.since(slot.since).number(`due:${slot.name}`, slot.due, DUE);
    if (!state.restoring) return;
    // A timer that an older file lacks still has its time from power-on, and has not been running since.
    for (const slot of this.slots) if (slot.since > 1 && slot.due < now - this.hz) slot.due = now;
    this.sliceEnd = now;
    this.remaining = 0;
    this.findNextEvent();
    // Whatever was due has fired before a state is saved.
    state.check(this.nextEvent >= now - this.hz, 'its timers are out of step');
  }

  private readonly reschedule = (slot: TimerSlot, due: number): void => {
    slot.due = due;
    this.findNextEvent();
    if (this.remaining > 0 && due < this.sliceEnd) this.beginSlice(Math.max(due, this.now));
  };

  private findNextEvent(): void {
    let next: TimerSlot | undefined;
    for (const slot of this.slots) if (!next || slot.due < next.due) next = slot;
    this.nextSlot = next;
    this.nextEvent = Math.min(next?.due ?? NEVER, NEVER);
  }
}
