import { Passage } from './front-end.ts';
import { Field, Note, type Records } from './records.ts';

/** With more places where paths begin or meet, a tight region would repeat its code several times over. */
const MOST_REPEATED_STARTS = 8;

/** What a region is to be made of. Everything is named by its record. */
export interface Plan {
  readonly members: ReadonlySet<number>;
  /** Where it can be entered. */
  readonly entries: ReadonlySet<number>;
  /** Where a block must begin, rather than run on. */
  readonly leaders: ReadonlySet<number>;
  /** It repeats code in place of jumping to it: faster, but slower to compile. */
  readonly isTight: boolean;
}

/** The records that an instruction is known to lead to, within its own zone. */
export function successors(records: Records, record: number): number[] {
  const { passage, target, next } = records.instruction(record)!;
  const found = passage === Passage.Never ? [] : [records.get(record, Field.Next)];
  if (target !== undefined && records.zoneOf(target) === records.zoneOf(next))
    found.push(records.get(record, Field.Target));
  return found;
}

/** Finds the entries and the blocks of some code. `wanted` are entries for reasons that the code does not show. */
export function planRegion(
  records: Records,
  members: ReadonlySet<number>,
  wanted: Iterable<number>,
  isSmall: boolean,
): Plan {
  const entries = new Set([...wanted].filter((record) => members.has(record)));
  const loopHeads = new Set<number>();
  const sources = new Map<number, number[]>([...members].map((member) => [member, []]));
  for (const member of members) {
    const { passage } = records.instruction(member)!;
    for (const successor of successors(records, member)) {
      if (!members.has(successor)) continue;
      const isNext = successor === records.get(member, Field.Next);
      if (isNext && passage === Passage.ByReturn) entries.add(successor);
      else sources.get(successor)!.push(member);
      const isBackward = records.get(successor, Field.Location) <= records.get(member, Field.Location);
      if (isBackward && !isNext && passage !== Passage.ByReturn) loopHeads.add(successor);
    }
  }
  const joins: number[] = [];
  for (const [member, from] of sources) {
    // Heat that nothing here accounts for has come by a computed jump, or from other code.
    const explained = from.reduce((sum, source) => sum + records.heatOf(source), 0);
    if (from.length === 0 || records.heatOf(member) > 2 * explained + 2 || loopHeads.has(member)) entries.add(member);
    if (from.length > 1) joins.push(member);
  }
  const starts = new Set([...entries, ...joins]);
  if (isSmall && starts.size <= MOST_REPEATED_STARTS) return { members, entries, leaders: loopHeads, isTight: true };
  return { members, entries: starts, leaders: starts, isTight: false };
}

/** Whether a record can be in a region: a handler must be able to stand in for it at the end of a slice. */
export function hasHandler(records: Records, record: number): boolean {
  return records.note(record, Note.Handler) !== 0;
}
