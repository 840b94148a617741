import type { GuestMemory } from '../../core/memory.ts';

const PLANE_BYTES = 0x10000;

export const SEQUENCER_BYTES = 8;
/** The sequencer's register that has a bit for each plane that takes a store. */
export const MAP_MASK = 2;
export const NO_PORT = -1;
/** Multiplying by this takes each of four bits to the bottom of its own byte. */
export const BIT_IN_EACH_PLANE = 0x00204081;

/** Indices into `PlaneWindow.words`. */
export const enum PlaneWord {
  Start,
  /** Zero while stores must go to the bus. */
  Length,
  /** FFh in the byte of each plane that takes a store. */
  Mask,
  /** The port that leads to the map mask, while one does. */
  MaskPort,
  /** Set by each store. The device clears it. */
  Changed,
  Count,
}

/**
 * Four planes of a device's memory, where compiled code can reach them. While the device says that a byte stored in its
 * window simply goes to some of the planes, as a VGA's does in Mode X, compiled code puts it there without a call.
 * It sets the map mask itself too, since programs do that for every column of pixels.
 */
export class PlaneWindow {
  /** A word for each address, with plane 0 in the low byte. */
  readonly planes: Int32Array;
  readonly words: Int32Array;
  /** The device keeps these registers here. */
  readonly sequencer: Uint8Array;
  private length = 0;

  constructor(private readonly memory: GuestMemory) {
    this.planes = memory.reserveWords(PLANE_BYTES);
    this.words = memory.reserveWords(PlaneWord.Count);
    this.words[PlaneWord.MaskPort] = NO_PORT;
    this.sequencer = new Uint8Array(memory.buffer, memory.reserve(SEQUENCER_BYTES), SEQUENCER_BYTES);
  }

  /** The range lies in the window given to `mapDevice`. A length of 0 sends every store to the bus again. */
  open(start: number, length: number, mask: number): void {
    this.words[PlaneWord.Start] = start;
    this.words[PlaneWord.Mask] = mask;
    this.length = Math.min(length, PLANE_BYTES);
    this.heedWatches();
  }

  holds(address: number, length: number): boolean {
    const offset = address - this.words[PlaneWord.Start];
    return offset >= 0 && offset + length <= this.words[PlaneWord.Length];
  }

  heedWatches(): void {
    const { words, length } = this;
    words[PlaneWord.Length] = this.memory.isWatched(words[PlaneWord.Start], length) ? 0 : length;
  }
}
