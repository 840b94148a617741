import { RAM_START } from '../board.ts';
import { Cell, SLOT_OVERHEAD, type SystemRam } from '../system-ram.ts';
import { Crash } from './errors.ts';

const CYCLES_PER_POINTER = 200;
const CYCLES_PER_NIBBLE = 6;

/**
 * Drops the temporary objects that nothing points into, and closes the gaps. It works on the saved pointers;
 * `held` are pointers kept outside guest memory. Returns the cycles that it took.
 */
export function collectGarbage(ram: SystemRam, held: number[][]): number {
  const { read } = ram;
  const [start, top, returnTop] = [read(Cell.TemporaryStart), read(Cell.TemporaryTop), read(Cell.SavedB)];
  const bounds = [top];
  for (let end = top; end > start; bounds.push(end)) {
    const size = read(end - 5);
    end -= size;
    if (size < SLOT_OVERHEAD || end < Math.max(start, RAM_START)) throw new Crash('the temporary objects are damaged');
  }
  bounds.reverse();

  const roots: number[] = [Cell.SavedD0];
  for (let cell = top; cell < returnTop; cell += 5) roots.push(cell);
  for (let cell = read(Cell.SavedD1), end = read(Cell.EditLine); cell < end; cell += 5) roots.push(cell);
  const pointers = roots.map((cell) => read(cell));
  const used = new Set([...pointers, ...held.flat()].map((pointer) => slotOf(bounds, pointer)));

  const distances: number[] = [];
  let freed = 0;
  for (let slot = 0; slot < bounds.length - 1; slot++) {
    const size = bounds[slot + 1] - bounds[slot];
    distances.push(freed);
    if (!used.has(slot)) freed += size;
    else if (freed > 0) ram.writeNibbles(bounds[slot] - freed, ram.readNibbles(bounds[slot], size));
  }
  const moved = (pointer: number): number => pointer - (distances[slotOf(bounds, pointer)] ?? 0);
  roots.forEach((cell, index) => ram.write(cell, moved(pointers[index])));
  for (const list of held) list.forEach((pointer, index) => (list[index] = moved(pointer)));

  ram.writeNibbles(top - freed, ram.readNibbles(top, Math.max(0, returnTop - top)));
  ram.write(Cell.TemporaryTop, top - freed);
  ram.write(Cell.SavedB, returnTop - freed);
  ram.write(Cell.SavedD, Math.floor(Math.max(0, read(Cell.SavedD1) - returnTop + freed) / 5));
  const pointerCount = roots.length + bounds.length + held.flat().length;
  return pointerCount * CYCLES_PER_POINTER + Math.max(0, top - start - freed) * CYCLES_PER_NIBBLE;
}

/** The slot that holds an address, or -1. */
function slotOf(bounds: readonly number[], address: number): number {
  let [low, high] = [0, bounds.length - 1];
  if (address < bounds[low] || address >= bounds[high]) return -1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (address < bounds[middle]) high = middle;
    else low = middle;
  }
  return low;
}
