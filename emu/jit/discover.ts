import type { Builder } from './builder.ts';
import type { Fetched } from './front-end.ts';

const LARGEST_BLOCK = 48;

/** Bytes of guest memory. */
export interface Span {
  readonly start: number;
  end: number;
}

export interface Search {
  readonly seeds: readonly number[];
  /** No block is begun past this many instructions. */
  readonly size: number;
  /** A thrifty search ends blocks at jumps, and leaves out what other regions have: slower code, for much less work. */
  readonly isThrifty: boolean;
  /** Another region has it, and this one is not to take it again. */
  isLeftOut(location: number): boolean;
  /** Blocks end where these begin. It grows as loops are found. */
  readonly loopHeads: Set<number>;
  fetch(location: number): Fetched | undefined;
  /** The guest keeps rewriting it, so it is better interpreted. */
  isVolatile(instruction: Fetched): boolean;
}

/** Translates all that can be reached from the first seed, then from the next. Returns the bytes that were compiled. */
export function discover(builder: Builder, search: Search): Span[] {
  const spans: Span[] = [];
  let size = 0;
  for (const seed of search.seeds) {
    if (search.isLeftOut(seed)) continue;
    builder.expectArrival(seed);
    // The set grows while it is walked.
    for (const location of builder.wanted) {
      if (size >= search.size) return joined(spans);
      if (builder.blocks.has(location) || !search.fetch(location) || search.isLeftOut(location)) continue;
      if (search.isThrifty) builder.expectArrival(location);
      size += translateBlock(builder, search, location, spans);
    }
  }
  return joined(spans);
}

function translateBlock(builder: Builder, search: Search, start: number, spans: Span[]): number {
  const block = builder.beginBlock(start);
  const largest = Math.min(LARGEST_BLOCK, search.size);
  /** The locations between the top of the block and here. To meet one again is to have found a loop. */
  const path: number[] = [];

  const follow = (location: number): void => {
    const depth = path.length;
    while (!builder.hasEnded) {
      const instruction = search.fetch(location);
      const isLoop = path.includes(location) || (path.length > 0 && search.loopHeads.has(location));
      const isRepeat =
        search.isThrifty && path.length > 0 && (builder.wanted.has(location) || search.isLeftOut(location));
      if (!instruction || isLoop || isRepeat || block.size >= largest) {
        if (isLoop) search.loopHeads.add(location);
        builder.jumpAfresh(location);
        break;
      }
      path.push(location);
      block.size++;
      builder.beginInstruction(location);
      if (search.isVolatile(instruction) || !instruction.translate()) {
        block.size--;
        builder.bail();
        builder.expectArrival(instruction.next);
      } else spans.push({ start: instruction.address, end: instruction.address + instruction.length });
      location = instruction.next;
    }
    path.length = depth;
  };
  if (!search.isThrifty) builder.jump = follow;
  follow(start);
  return block.size || 1;
}

/** In order, with neighbours and repeats joined. */
function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}
