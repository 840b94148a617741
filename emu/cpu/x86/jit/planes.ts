// Stores through a `PlaneWindow`.
import {
  add,
  and,
  below,
  load,
  mul,
  shl,
  shr,
  store,
  sub,
  unsigned,
  xor,
  type Code,
  type Value,
} from '../../../jit/wasm.ts';
import { PlaneWord, type PlaneWindow } from '../plane-window.ts';

const IN_EACH_PLANE = 0x01010101;

const wordOf = ({ words }: PlaneWindow, word: PlaneWord): Value => load(4, words.byteOffset + 4 * word);

/** Whether a run of bytes at a held address lies in the open window. */
export function isInPlanes(window: PlaneWindow, address: Value, length: Value): Value {
  const fits = (at: Value): Value => below(sub(at, wordOf(window, PlaneWord.Start)), wordOf(window, PlaneWord.Length));
  return length === 1 ? fits(address) : and(fits(address), fits(add(address, sub(length, 1))));
}

/** Stores the low `size` bytes of a held value. */
export function storeAllInPlanes(window: PlaneWindow, address: Value, size: number, value: Value): Code {
  return Array.from({ length: size }, (_, byte) => storeInPlanes(window, add(address, byte), shr(value, 8 * byte)));
}

/** Stores the low byte of a value. */
export function storeInPlanes(window: PlaneWindow, address: Value, value: Value): Code {
  const offset = shl(sub(address, wordOf(window, PlaneWord.Start)), 2);
  const before = load(4, offset, window.planes.byteOffset);
  const difference = and(xor(before, mul(unsigned(value, 1), IN_EACH_PLANE)), wordOf(window, PlaneWord.Mask));
  return [
    store(4, offset, window.planes.byteOffset, xor(before, difference)),
    store(4, window.words.byteOffset + 4 * PlaneWord.Changed, 0, 1),
  ];
}
