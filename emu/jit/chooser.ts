import { SLOT_SHIFT } from './dispatcher.ts';
import { hasHandler, planRegion, successors, type Plan } from './plan.ts';
import { Field, Note, type Records } from './records.ts';
import type { Region, Regions } from './regions.ts';
import type { Tuning } from './tuning.ts';

/** Code that has this share of the heat that earns a region is taken along with its neighbours. */
const WARM_SHARE = 1 / 15;
/** And code that has this share is given a way back into a region. */
const COOL_SHARE = 1 / 500;
/** Going from one function to another takes as long as this many handlers. */
export const CROSSING_COST = 3;
/** A new region takes in old ones beside it, as long as they add no more than its own size, or than this. */
const MOST_ABSORBED = 120;

/** Reads the records' heat, and says what to compile next. */
export class Chooser {
  /** Records that the guest rewrites so often that no region should hold them. */
  readonly volatile = new Set<number>();

  constructor(
    private readonly records: Records,
    private readonly regions: Regions,
    private readonly tuning: Tuning,
  ) {}

  /** Each plan is to be compiled before the next is asked for. */
  *plans(): Generator<Plan> {
    const hot = this.records.hotterThan(this.tuning.hot).filter((record) => this.isEligible(record));
    hot.sort((a, b) => this.heatOf(b) - this.heatOf(a));
    for (const record of hot) {
      if (this.heatOf(record) < this.tuning.hot) continue;
      const region = this.regions.awakeAt(record);
      const plan = region ? this.improve(region, record) : this.gather(record, hot);
      if (plan) yield plan;
    }
  }

  /** A region for hot code that has none: all that is warm around it, and any hot code that only computed jumps link to it. */
  private gather(seed: number, hot: readonly number[]): Plan {
    const { records, regions, tuning } = this;
    const members = new Set<number>();
    const neighbours = new Set<Region>();
    this.flood(seed, members, neighbours);
    if (!this.hasLoop(members)) {
      for (const other of hot) {
        if (this.isSameMode(other, seed) && !regions.awakeAt(other)) this.flood(other, members, neighbours);
      }
    }
    for (const member of members) {
      const before = regions.bySlot.get(records.note(member, Note.CameFrom) >> SLOT_SHIFT);
      if (before?.isAwake && this.isSameMode(before.places[0], seed)) neighbours.add(before);
    }
    const largest = Math.min(tuning.largestRegion, members.size + Math.max(members.size, MOST_ABSORBED));
    const absorbed: Region[] = [];
    let size = members.size;
    for (const region of neighbours) {
      if (size + region.members.size > largest) continue;
      size += region.members.size;
      absorbed.push(region);
    }
    return this.plan(members, absorbed);
  }

  /** Heat within a region means that it lacks an entry, or that it is often entered from another, which it should join. */
  private improve(region: Region, record: number): Plan | undefined {
    const { records, regions, tuning } = this;
    const costOf = (size: number): number => (size * tuning.hot) / CROSSING_COST / 2;
    if (!region.places.includes(record)) {
      if (this.heatOf(record) < costOf(region.members.size)) return undefined;
      const plan = this.plan(new Set(), [region]);
      if ([...plan.entries].some((entry) => !region.places.includes(entry))) return plan;
      for (const member of region.members.keys()) records.set(member, Field.Heat, 0);
      return undefined;
    }
    const before = regions.bySlot.get(records.note(record, Note.CameFrom) >> SLOT_SHIFT);
    if (!before?.isAwake || before === region || !this.isSameMode(before.places[0], record)) return undefined;
    const size = region.members.size + before.members.size;
    return size <= tuning.largestRegion && this.heatOf(record) >= costOf(size)
      ? this.plan(new Set(), [region, before])
      : undefined;
  }

  /** Adds the warm code that a record leads to, the hottest first, and notes the regions that it runs into. */
  private flood(start: number, members: Set<number>, neighbours: Set<Region>): void {
    const frontier = [start];
    while (frontier.length > 0 && members.size < this.tuning.largestRegion) {
      const record = frontier.sort((a, b) => this.heatOf(a) - this.heatOf(b)).pop()!;
      const region = this.regions.awakeAt(record);
      if (region) neighbours.add(region);
      const isWarm = this.heatOf(record) >= this.tuning.hot * WARM_SHARE;
      if (region || members.has(record) || !isWarm || !this.isEligible(record)) continue;
      members.add(record);
      frontier.push(...successors(this.records, record));
    }
  }

  private plan(members: Set<number>, absorbed: readonly Region[]): Plan {
    for (const region of absorbed) for (const member of region.members.keys()) members.add(member);
    const entries = absorbed.flatMap((region) => region.places);
    const { records, tuning } = this;
    const isSmall = members.size <= tuning.largestTightRegion;
    // Without an entry, a way back from cooler code would go on through handlers. In a tight region, each costs a copy.
    const waysBack = records.reachedFromOutside(members, tuning.hot * (isSmall ? WARM_SHARE / 2 : COOL_SHARE));
    return planRegion(records, members, [...entries, ...waysBack], isSmall);
  }

  private hasLoop(members: ReadonlySet<number>): boolean {
    const { records } = this;
    const [first] = members;
    return [...members].some((member) => successors(records, member).includes(first));
  }

  private isSameMode(a: number, b: number): boolean {
    const { records } = this;
    const zoneOf = (record: number): number => records.zoneOf(records.get(record, Field.Location));
    return records.get(a, Field.Mode) === records.get(b, Field.Mode) && zoneOf(a) === zoneOf(b);
  }

  private isEligible(record: number): boolean {
    return hasHandler(this.records, record) && !this.volatile.has(record);
  }

  private heatOf(record: number): number {
    return this.records.heatOf(record);
  }
}
