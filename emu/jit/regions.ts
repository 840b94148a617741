import { MARK_CODE } from '../core/memory.ts';
import type { Span } from './discover.ts';
import type { Fetched, FrontEnd, Pages } from './front-end.ts';
import type { Compiled } from './module.ts';

/** Past this, the oldest is dropped. */
const MOST_REGIONS = 200;
/** Code that has been overwritten seldom comes back. */
const MOST_ASLEEP = 32;
/** Only the newest few are tried at an entry, so that finding none is always quick. */
const MOST_AT_ONE_ENTRY = 4;
/** A region that is overwritten sooner than this many instructions after it came into use did not pay for itself. */
const WORTHWHILE_LIFE = 1000;
const RECENT_SLOTS = 1 << 13;
const MOST_STRIKES = 8;
const LONGEST_PATCH = 32;

/** One compiled function. It must not reach the builder that made it, which is a hundred times its size. */
export class Region {
  /** The guest's code when it was compiled, for each span. */
  readonly bytes: Uint8Array[];
  isLive = false;
  /** The instruction count when it last came back into use. Its first life counts as too short. */
  revivedAt = Infinity;
  /** An address at which memory was last seen to differ, and the byte that it needs there. */
  difference: { readonly address: number; readonly wanted: number } | undefined;

  constructor(
    readonly run: Compiled,
    readonly entries: readonly number[],
    readonly spans: readonly Span[],
    readonly pages: Pages,
    readonly isThrifty: boolean,
    memory: Uint8Array,
  ) {
    this.bytes = spans.map(({ start, end }) => memory.slice(start, end));
  }
}

/**
 * The code cache. A region whose code is overwritten is kept, and comes back once its bytes do: after a rewind, or in
 * a program that flips an opcode to and fro. A byte that keeps spoiling regions is left to the interpreter.
 */
export class Regions {
  /** The newest first. */
  private all: Region[] = [];
  private readonly byEntry = new Map<number, Region[]>();
  /** The last answers of `find`, which are quicker to reach than the map's. */
  private readonly recent = new Array<Region | undefined>(RECENT_SLOTS).fill(undefined);
  private readonly recentLocations = new Int32Array(RECENT_SLOTS);
  private readonly strikes = new Map<number, number>();

  constructor(private readonly front: FrontEnd) {}

  find(location: number): Region | undefined {
    const slot = (location ^ (location >> 12)) & (RECENT_SLOTS - 1);
    const recent = this.recent[slot];
    if (this.recentLocations[slot] === location && recent?.isLive) return recent;
    const candidates = this.byEntry.get(location);
    const region = candidates && this.choose(candidates);
    if (region) [this.recentLocations[slot], this.recent[slot]] = [location, region];
    return region;
  }

  add(region: Region): void {
    const isReplaced = (old: Region): boolean => old.isLive && old.entries.every((at) => region.entries.includes(at));
    let asleep = 0;
    const kept = this.all.filter((old) => (old.isLive ? !isReplaced(old) : ++asleep <= MOST_ASLEEP));
    this.all = [this.bringToLife(region), ...kept].slice(0, MOST_REGIONS);
    this.index();
  }

  /** Bytes that may be code have changed. */
  invalidate(address: number, length: number): void {
    for (const region of this.all) {
      if (!region.isLive || !region.spans.some(({ start, end }) => start < address + length && address < end)) continue;
      region.isLive = false;
      if (length > LONGEST_PATCH || this.front.processor.instructions - region.revivedAt >= WORTHWHILE_LIFE) continue;
      for (let byte = address; byte < address + length; byte++)
        this.strikes.set(byte, (this.strikes.get(byte) ?? 0) + 1);
      if (this.strikes.get(address)! < MOST_STRIKES) continue;
      this.all = this.all.filter((other) => other !== region);
      this.index();
    }
  }

  isVolatile({ address, length }: Fetched): boolean {
    for (let byte = address; byte < address + length; byte++) {
      if ((this.strikes.get(byte) ?? 0) >= MOST_STRIKES) return true;
    }
    return false;
  }

  private choose(candidates: readonly Region[]): Region | undefined {
    for (const region of candidates) if (region.isLive) return region;
    for (const region of candidates) {
      if (!this.matchesMemory(region)) continue;
      region.revivedAt = this.front.processor.instructions;
      return this.bringToLife(region);
    }
    return undefined;
  }

  private matchesMemory(region: Region): boolean {
    const memory = this.front.memory.bytes;
    const { spans, bytes, pages, difference } = region;
    if (difference && memory[difference.address] !== difference.wanted) return false;
    for (let index = 0; index < spans.length; index++) {
      const { start, end } = spans[index];
      for (let address = start; address < end; address++) {
        const wanted = bytes[index][address - start];
        if (memory[address] === wanted) continue;
        region.difference = { address, wanted };
        return false;
      }
    }
    return [...pages].every(([page, base]) => this.front.isStillMapped(page, base));
  }

  private bringToLife(region: Region): Region {
    const { marks, granuleShift } = this.front.memory;
    for (const { start, end } of region.spans) {
      for (let granule = start >> granuleShift; granule <= (end - 1) >> granuleShift; granule++) {
        marks[granule] |= MARK_CODE;
      }
    }
    region.isLive = true;
    return region;
  }

  private index(): void {
    this.byEntry.clear();
    this.recent.fill(undefined);
    for (const region of this.all) {
      for (const entry of region.entries) {
        const candidates = this.byEntry.get(entry);
        if (!candidates) this.byEntry.set(entry, [region]);
        else if (candidates.length < MOST_AT_ONE_ENTRY) candidates.push(region);
      }
    }
  }
}
