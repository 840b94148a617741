import type { Stateful, StateFields } from '../../core/state.ts';
import { RMA_SIZE, RMA_START } from '../memory.ts';

/** As in the real heap, a block takes a multiple of 16 bytes, and starts after a word of its own. */
const GRAIN = 16;
const HEADER = 4;
const MOST_BLOCKS = 1024;

/** The heap that OS_Module allocates from. */
export class ModuleArea implements Stateful {
  /** In order of address. */
  private blocks: { start: number; end: number }[] = [];

  /** The size of each free stretch, the one before each block and the one after the last. */
  gaps(): number[] {
    const starts = [...this.blocks.map(({ start }) => start), RMA_START + RMA_SIZE];
    return starts.map((start, index) => start - this.gapStart(index));
  }

  claim(size: number): number | undefined {
    const needed = Math.ceil(((size >>> 0) + HEADER) / GRAIN) * GRAIN;
    const index = this.gaps().findIndex((gap) => gap >= needed);
    if (index < 0 || this.blocks.length >= MOST_BLOCKS) return undefined;
    const start = this.gapStart(index);
    this.blocks.splice(index, 0, { start, end: start + needed });
    return start + HEADER;
  }

  sizeOf(address: number): number | undefined {
    const block = this.blocks.find(({ start }) => start + HEADER === address);
    return block && block.end - address;
  }

  free(address: number): void {
    this.blocks = this.blocks.filter(({ start }) => start + HEADER !== address);
  }

  syncState(state: StateFields): void {
    this.blocks = state.data('blocks', this.blocks);
  }

  private gapStart(index: number): number {
    return index > 0 ? this.blocks[index - 1].end : RMA_START + GRAIN;
  }
}
