import type { Stateful, StateFields } from '../../core/state.ts';

const MOST_KEPT = 128;

/**
 * Things that a guest refers to by a number kept in its own memory, and need never give back: searches, and files
 * opened through control blocks. Those unused for longest are forgotten.
 */
export class Tickets<T> implements Stateful {
  private issued = 0;
  /** The last used is last. */
  private kept: { ticket: number; value: T }[] = [];

  issue(value: T): number {
    const ticket = (this.issued = (this.issued % 0xffff_ffff) + 1);
    if (this.kept.push({ ticket, value }) > MOST_KEPT) this.kept.shift();
    return ticket;
  }

  redeem(ticket: number): T | undefined {
    const index = this.kept.findIndex((entry) => entry.ticket === ticket);
    if (index < 0) return undefined;
    this.kept.push(...this.kept.splice(index, 1));
    return this.kept.at(-1)!.value;
  }

  syncState(state: StateFields): void {
    this.issued = state.number('issued', this.issued);
    this.kept = state.data('kept', this.kept);
  }
}
