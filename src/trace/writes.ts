import { hex } from '../../emu/core/hex.ts';
import type { AddressSpace } from '../../emu/core/machine.ts';
import { crc32 } from '../formats/bytes.ts';

const MOST_RANGES = 32;
/** A longer write shows its first few cells, its length and a checksum. */
export const LONGEST_SHOWN = 64;
const START_SHOWN = 8;

/** The ranges of memory that one instruction wrote. Neighbouring writes are merged. */
export class Writes {
  count = 0;
  readonly starts = new Int32Array(MOST_RANGES);
  readonly ends = new Int32Array(MOST_RANGES);
  readonly addressDigits: number;

  constructor(readonly memory: AddressSpace) {
    this.addressDigits = hex(memory.size - 1).length;
  }

  clear(): void {
    this.count = 0;
  }

  add(address: number, length: number): void {
    const { starts, ends } = this;
    const end = address + length;
    let index = this.count - 1;
    while (index >= 0 && (address > ends[index] || end < starts[index])) index--;
    if (index < 0 && this.count < MOST_RANGES) {
      starts[this.count] = address;
      ends[this.count++] = end;
      return;
    }
    // With no room left, the nearest range grows to cover it.
    if (index < 0) index = this.nearest(address);
    starts[index] = Math.min(starts[index], address);
    ends[index] = Math.max(ends[index], end);
  }

  /** What a range holds now, in hexadecimal and in the order of memory. */
  data(index: number): string {
    const { memory } = this;
    const start = this.starts[index];
    const cells = new Uint8Array(this.ends[index] - start);
    for (let at = 0; at < cells.length; at++) cells[at] = memory.peek(start + at);
    const show = (shown: Uint8Array): string => Array.from(shown, (cell) => hex(cell, memory.cellBits / 4)).join('');
    if (cells.length <= LONGEST_SHOWN) return show(cells);
    return `${show(cells.subarray(0, START_SHOWN))}..${cells.length}#${hex(crc32(cells), 8)}`;
  }

  private nearest(address: number): number {
    const distance = (index: number): number =>
      Math.min(Math.abs(address - this.starts[index]), Math.abs(address - this.ends[index]));
    let best = 0;
    for (let index = 1; index < this.count; index++) if (distance(index) < distance(best)) best = index;
    return best;
  }
}
