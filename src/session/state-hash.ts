import { hex } from '../../emu/core/hex.ts';
import { captureState, isNumberArray, isTree, type Stateful, type StateValue } from '../../emu/core/state.ts';
import { bytesOf, wordsOf } from '../formats/bytes.ts';

/** Sixteen hexadecimal digits that cover every field of a machine's state. */
export function hashState(machine: Stateful): string {
  const hash = new WordHash();
  addValue(hash, captureState(machine));
  return hash.digest();
}

function addValue(hash: WordHash, value: StateValue): void {
  if (isNumberArray(value)) {
    const bytes = bytesOf(value);
    hash.add(wordsOf(bytes));
    hash.add(Int32Array.of(bytes.length, ...bytes.subarray(bytes.length & ~3)));
  } else if (Array.isArray(value)) {
    addValue(hash, value.length);
    for (const item of value) addValue(hash, item);
  } else if (isTree(value)) {
    const names = Object.keys(value).filter((name) => value[name] !== undefined);
    for (const name of names.sort()) {
      addValue(hash, name);
      addValue(hash, value[name]);
    }
  } else {
    const text = `${typeof value} ${value}\0`;
    hash.add(new Int32Array(text.length).map((_, index) => text.charCodeAt(index)));
  }
}

/**
 * Two lanes of multiplying and rotating. It finds accidents, not forgeries: SHA-256 would take twenty times
 * as long over the megabytes that are hashed for each frame. Every step is reversible, so no single change is lost.
 */
class WordHash {
  private low = 1;
  private high = 2;

  add(words: Int32Array): void {
    let { low, high } = this;
    for (let index = 0; index < words.length; index++) {
      low = Math.imul(low ^ words[index], 0x9e3779b1);
      low = (low << 13) | (low >>> 19);
      high = Math.imul((high + low) | 0, 0x85ebca6b);
      high = (high << 15) | (high >>> 17);
    }
    this.low = low;
    this.high = high;
  }

  digest(): string {
    this.add(Int32Array.of(this.high, 0, 0));
    return (hex(this.high, 8) + hex(this.low, 8)).toLowerCase();
  }
}
