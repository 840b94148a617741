import type { Runtime } from './builder.ts';
import { SLOT_SHIFT } from './dispatcher.ts';
import type { Fetched } from './front-end.ts';
import type { Plan } from './plan.ts';
import { Field, Note } from './records.ts';
import { RegionBuilder } from './region-builder.ts';

/** Past either of these, the oldest is dropped. */
const MOST_REGIONS = 640;
const MOST_INSTRUCTIONS = 24_000;
/** Code that has been overwritten seldom comes back. */
const MOST_ASLEEP = 64;
const MOST_AT_ONE_RECORD = 4;

/** One compiled function. It must not reach the builder that made it, which is a hundred times its size. */
export interface Region {
  readonly slot: number;
  /** The record of each place at which it can be entered. */
  readonly places: readonly number[];
  /** The instructions that it was made from, by record. */
  readonly members: ReadonlyMap<number, Fetched>;
  /** How many it translated. */
  readonly size: number;
  isAwake: boolean;
  /** The member that was last seen to differ. */
  culprit: number;
}

/**
 * The second tier's code cache. A record is in at most one region that is awake. A region whose code is overwritten
 * sleeps, and wakes once its instructions are back: after a rewind, or in a program that flips an opcode to and fro.
 */
export class Regions {
  /** The oldest first. */
  readonly bySlot = new Map<number, Region>();
  /** The newest first. */
  private readonly byMember = new Map<number, Region[]>();

  constructor(private readonly runtime: Runtime) {}

  awakeAt(record: number): Region | undefined {
    return this.byMember.get(record)?.find((region) => region.isAwake);
  }

  /** Compiles a region, in place of those that have any of its members. */
  add(plan: Plan): Region {
    const { records, dispatcher } = this.runtime;
    for (const member of plan.members) {
      const replaced = this.awakeAt(member);
      if (replaced) this.drop(replaced);
      const sleepers = this.byMember.get(member) ?? [];
      if (sleepers.length >= MOST_AT_ONE_RECORD) this.drop(sleepers[sleepers.length - 1]);
    }
    this.makeRoom();
    const slot = dispatcher.takeSlot();
    const builder = new RegionBuilder(this.runtime, plan);
    const { draft, places } = builder.build(slot);
    dispatcher.install(slot, draft);
    const members = new Map([...plan.members].map((member) => [member, records.instruction(member)!]));
    const region = { slot, places, members, size: builder.size, isAwake: false, culprit: places[0] };
    this.bySlot.set(slot, region);
    for (const member of members.keys()) {
      this.byMember.set(member, [region, ...(this.byMember.get(member) ?? [])]);
      records.set(member, Field.Heat, 0);
    }
    this.wake(region);
    return region;
  }

  sleep(region: Region): void {
    const { records } = this.runtime;
    if (!region.isAwake) return;
    region.isAwake = false;
    for (const record of region.places) records.set(record, Field.Run, records.note(record, Note.Handler));
  }

  /** A record has been filled again. `prepare` does the same for another, and says whether it has a handler. */
  tryWaking(record: number, prepare: (record: number) => boolean): void {
    const { records } = this.runtime;
    for (const region of this.byMember.get(record) ?? []) {
      const differs = (member: number): boolean =>
        !prepare(member) ||
        !isSame(records.instruction(member)!, region.members.get(member)!) ||
        !!this.awakeAt(member);
      if (differs(record) || differs(region.culprit)) continue;
      const culprit = [...region.members.keys()].find(differs);
      if (culprit === undefined) return this.wake(region);
      region.culprit = culprit;
    }
  }

  drop(region: Region): void {
    this.sleep(region);
    this.bySlot.delete(region.slot);
    this.runtime.dispatcher.free(region.slot);
    for (const member of region.members.keys()) {
      const others = this.byMember.get(member)!.filter((other) => other !== region);
      if (others.length > 0) this.byMember.set(member, others);
      else this.byMember.delete(member);
    }
  }

  private wake(region: Region): void {
    region.isAwake = true;
    for (const [place, record] of region.places.entries()) {
      this.runtime.records.set(record, Field.Run, (region.slot << SLOT_SHIFT) | place);
    }
  }

  private makeRoom(): void {
    const asleep = [...this.bySlot.values()].filter((region) => !region.isAwake);
    for (const region of asleep.slice(0, -MOST_ASLEEP)) this.drop(region);
    let instructions = [...this.bySlot.values()].reduce((sum, region) => sum + region.size, 0);
    for (const region of this.bySlot.values()) {
      if (this.bySlot.size < MOST_REGIONS && instructions < MOST_INSTRUCTIONS) return;
      instructions -= region.size;
      this.drop(region);
    }
  }
}

function isSame(a: Fetched, b: Fetched): boolean {
  if (a === b) return true;
  if (a.shape !== b.shape || a.next !== b.next || a.target !== b.target) return false;
  const { operands } = b;
  return a.operands.every((operand, index) => operand === operands[index]);
}
