import type { GuestMemory } from '../../core/memory.ts';
import { PAGE_COUNT, PAGE_SIZE, UNMAPPED } from './bus.ts';

/** Where the page that is some way into a run starts in memory. */
const baseIn = (offset: number, pages: number): number => (offset === UNMAPPED ? UNMAPPED : offset + pages * PAGE_SIZE);

/**
 * Where each page starts in memory, or `UNMAPPED`. The ROM switches banks all the time, so pages are handled in runs.
 */
export class PageTables {
  /** Compiled code reads these two. */
  readonly read: Int32Array;
  readonly write: Int32Array;
  /** The first page of each run, in order, and then the end. Any other page simply follows the one before. */
  private readonly runStarts = [0, PAGE_COUNT];

  constructor(memory: GuestMemory) {
    this.read = memory.reserveWords(PAGE_COUNT).fill(UNMAPPED);
    this.write = memory.reserveWords(PAGE_COUNT).fill(UNMAPPED);
  }

  /** Makes a run of the pages from `first` up to `end`. Returns whether any of them now reads differently. */
  map(first: number, end: number, offset: number, writable: boolean): boolean {
    const isReadAnew = this.set(this.read, first, end, offset);
    this.set(this.write, first, end, writable ? offset : UNMAPPED);
    const from = this.runsUpTo(first - 1);
    this.runStarts.splice(from, this.runsUpTo(end) - from, first, end);
    return isReadAnew;
  }

  /** Whether each of some pages reads on from the one before. */
  followOn(first: number, end: number): boolean {
    return end <= PAGE_COUNT && this.holds(this.read, first, end, this.read[first]);
  }

  /** Text that is the same only where some pages read the same: each that does not follow the one before. */
  describe(first: number, end: number): string {
    const { read } = this;
    let description = '';
    for (let page = first; page < end; page = this.nextRun(page)) {
      if (page === first || read[page] !== baseIn(read[page - 1], 1)) description += `${page}:${read[page]} `;
    }
    return description;
  }

  private set(table: Int32Array, first: number, end: number, offset: number): boolean {
    if (this.holds(table, first, end, offset)) return false;
    for (let page = first; page < end; page++) table[page] = baseIn(offset, page - first);
    return true;
  }

  private holds(table: Int32Array, first: number, end: number, offset: number): boolean {
    let page = first;
    while (page < end && table[page] === baseIn(offset, page - first)) page = this.nextRun(page);
    return page >= end;
  }

  private nextRun(page: number): number {
    return this.runStarts[this.runsUpTo(page)];
  }

  /** How many runs start at or before a page. */
  private runsUpTo(page: number): number {
    const { runStarts } = this;
    let count = 0;
    while (count < runStarts.length && runStarts[count] <= page) count++;
    return count;
  }
}
