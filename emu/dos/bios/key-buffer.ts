import type { FarMemory } from '../far-memory.ts';
import { DATA_SEGMENT, type DataArea } from './data-area.ts';

const DEFAULT_START = 0x1e;
const DEFAULT_END = 0x3e;

/** Stands in the low byte of a key from the grey cursor block, for the callers that tell it from the keypad's. */
export const GREY_KEY = 0xe0;

/** The type-ahead ring in the BIOS data area. A key is its scan code in the high byte and its character in the low. */
export class KeyBuffer {
  constructor(
    private readonly data: DataArea,
    private readonly memory: FarMemory,
  ) {
    data.keyBufferStart = data.keyHead = data.keyTail = DEFAULT_START;
    data.keyBufferEnd = DEFAULT_END;
  }

  /** The next key, with the codes of the 101-key keyboard. */
  peekExtended(): number | undefined {
    const { keyHead, keyTail } = this.data;
    return keyHead === keyTail ? undefined : this.memory.word(DATA_SEGMENT, keyHead);
  }

  /** The next key, as the 84-key keyboard would have given it: a key with no character has a low byte of 0. */
  peek(): number | undefined {
    const key = this.peekExtended();
    if (key === undefined || key >> 8 === 0) return key;
    if (key >> 8 === GREY_KEY) return ((key & 0xff) === 0x2f ? 0x3500 : 0x1c00) | (key & 0xff);
    return (key & 0xff) === GREY_KEY ? key & 0xff00 : key;
  }

  /** As `peek`, and removes the key. */
  take(): number | undefined {
    const key = this.peek();
    if (key !== undefined) this.data.keyHead = this.after(this.data.keyHead);
    return key;
  }

  /** False if the ring is full. */
  add(key: number): boolean {
    const { keyHead, keyTail } = this.data;
    if (this.after(keyTail) === keyHead) return false;
    this.memory.setWord(DATA_SEGMENT, keyTail, key);
    this.data.keyTail = this.after(keyTail);
    return true;
  }

  clear(): void {
    this.data.keyHead = this.data.keyTail;
  }

  private after(offset: number): number {
    return offset + 2 >= this.data.keyBufferEnd ? this.data.keyBufferStart : offset + 2;
  }
}
