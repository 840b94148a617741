// Tests of guest memory's marks, in compiled code. Each takes the first granule of a run, and how many there are.
import { IN_EACH_BYTE, MARK_OPEN, type GuestMemory } from '../core/memory.ts';
import { and, load, or, unsigned, xor, type Value } from './wasm.ts';

/** Zero unless one of the granules has the mark. */
export function anyMarked(memory: GuestMemory, granule: Value, count: number, mark: number): Value {
  return gather(memory, granule, count, (marks) => and(marks, mark * IN_EACH_BYTE));
}

/** Zero if a store to all of the granules may simply go ahead, taking no notice of the marks in `ignored`. */
export function anyShut(memory: GuestMemory, granule: Value, count: number, ignored: Value = 0): Value {
  return gather(memory, granule, count, (marks, size) => {
    const heeded = and(marks, xor(ignored, -1));
    return xor(heeded, unsigned(MARK_OPEN * IN_EACH_BYTE, size));
  });
}

/** A mark in each of a word's bytes, as `anyShut` takes it. */
export function inEachByte(mark: number): number {
  return mark * IN_EACH_BYTE;
}

function gather(
  memory: GuestMemory,
  granule: Value,
  count: number,
  test: (marks: Value, size: number) => Value,
): Value {
  let found: Value = 0;
  for (let done = 0; done < count;) {
    const size = Math.min(4, count - done === 3 ? 2 : count - done);
    found = or(test(load(size, granule, memory.marks.byteOffset + done), size), found);
    done += size;
  }
  return found;
}
