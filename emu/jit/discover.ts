import type { Builder } from './builder.ts';
import type { Fetched } from './front-end.ts';

const LONGEST_BLOCK = 48;

/** Bytes of guest memory. */
export interface Span {
  readonly start: number;
  end: number;
}

export interface Search {
  readonly seeds: readonly number[];
  /** No block is begun past this many instructions. */
  readonly size: number;
  fetch(location: number): Fetched | undefined;
  /** The guest keeps rewriting it, so it is better interpreted. */
  isVolatile(instruction: Fetched): boolean;
}

/** Translates all that can be reached from the first seed, then from the next. Returns the bytes that were compiled. */
export function discover(builder: Builder, search: Search): Span[] {
  const spans: Span[] = [];
  let size = 0;
  for (const seed of search.seeds) {
    builder.expectArrival(seed);
    // The set grows while it is walked.
    for (const location of builder.wanted) {
      if (size >= search.size) return spans;
      if (builder.blocks.has(location) || !search.fetch(location)) continue;
      size += translateBlock(builder, search, location, spans);
    }
  }
  return spans;
}

function translateBlock(builder: Builder, search: Search, start: number, spans: Span[]): number {
  const block = builder.beginBlock(start);
  const longest = Math.min(LONGEST_BLOCK, search.size);
  for (let location = start; !builder.hasEnded;) {
    const instruction = search.fetch(location);
    if (!instruction || block.instructions === longest || (location !== start && builder.wanted.has(location))) {
      builder.jump(location);
      break;
    }
    builder.beginInstruction(location);
    if (search.isVolatile(instruction) || !instruction.translate()) {
      builder.bail();
      builder.expectArrival(instruction.next);
      return block.instructions--;
    }
    const { address, length } = instruction;
    if (spans.at(-1)?.end === address) spans.at(-1)!.end += length;
    else spans.push({ start: address, end: address + length });
    location = instruction.next;
  }
  return block.instructions;
}
