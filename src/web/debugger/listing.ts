import type { Disassembly, Processor } from '../../../emu/core/processor.ts';

/** Far enough back for a wrong guess at an instruction's start to fall into step before it matters. */
const LOOK_BACK = 40;

export interface Row extends Disassembly {
  readonly location: number;
}

/** Instructions before and after a location. Code has no marks to read backwards by, so the earlier ones are a guess. */
export function listAround(processor: Processor, location: number, before: number, total: number): Row[] {
  const listFrom = (start: number, isDone: (rows: Row[], next: number) => boolean): { rows: Row[]; next: number } => {
    const rows: Row[] = [];
    let next = start;
    while (!isDone(rows, next)) {
      rows.push({ ...processor.disassemble(next), location: next });
      next += rows.at(-1)!.length;
    }
    return { rows, next };
  };
  let earlier: Row[] = [];
  for (let back = LOOK_BACK; back > 0 && earlier.length === 0; back--) {
    // Going back must stay in the same segment.
    if (processor.addressOf(location) - back !== processor.addressOf(location - back) || location < back) continue;
    const { rows, next } = listFrom(location - back, (_, at) => at >= location);
    if (next === location) earlier = rows.slice(-before);
  }
  return [...earlier, ...listFrom(location, (rows) => rows.length + earlier.length >= total).rows];
}
