import type { GuestMemory } from '../../core/memory.ts';
import { ADDRESS_COUNT, PAGE_SHIFT } from './bus.ts';
import type { PageTables } from './page-tables.ts';

/** A quarter of the address space, which is the size of a bank of flash. */
export const ZONE_SHIFT = 18;
const ZONE_COUNT = ADDRESS_COUNT >> ZONE_SHIFT;
const PAGES_IN_ZONE = 1 << (ZONE_SHIFT - PAGE_SHIFT);
const MOST_REMEMBERED = 4096;

/** Numbers the ways in which each zone has been mapped, so that compiled code outlasts a switch of banks. */
export class Zones {
  /** By zone. Two maps that differ never have the same number. */
  readonly maps: Int32Array;
  private readonly numbers = new Map<string, number>();
  private count = 0;
  /** A bit for each zone whose number is out of date. */
  private stale = (1 << ZONE_COUNT) - 1;

  constructor(
    memory: GuestMemory,
    private readonly pages: PageTables,
  ) {
    this.maps = memory.reserveWords(ZONE_COUNT);
  }

  pagesChanged(first: number, end: number): void {
    for (let zone = Math.floor(first / PAGES_IN_ZONE); zone * PAGES_IN_ZONE < end; zone++) this.stale |= 1 << zone;
  }

  refresh(): void {
    if (this.stale === 0) return;
    for (let zone = 0; zone < ZONE_COUNT; zone++) {
      if (!(this.stale & (1 << zone))) continue;
      this.maps[zone] = this.numberOf(this.pages.describe(zone * PAGES_IN_ZONE, (zone + 1) * PAGES_IN_ZONE));
    }
    this.stale = 0;
  }

  private numberOf(description: string): number {
    if (this.numbers.size >= MOST_REMEMBERED) this.numbers.clear();
    if (!this.numbers.has(description)) this.numbers.set(description, this.count++);
    return this.numbers.get(description)!;
  }
}
