// Stores through a `PlaneWindow`, and the choice of its planes.
import { IN_EACH_BYTE } from '../../../core/memory.ts';
import type { Builder } from '../../../jit/builder.ts';
import {
  add,
  and,
  below,
  eq,
  load,
  mul,
  ne,
  shl,
  shr,
  store,
  sub,
  unsigned,
  xor,
  type Value,
} from '../../../jit/wasm.ts';
import { BIT_IN_EACH_PLANE, MAP_MASK, PlaneWord, type PlaneWindow } from '../plane-window.ts';

const addressOf = ({ words }: PlaneWindow, word: PlaneWord): number => words.byteOffset + 4 * word;
const wordOf = (window: PlaneWindow, word: PlaneWord): Value => load(4, addressOf(window, word));

/** An address as an offset in the planes, held. */
export function offsetInPlanes(builder: Builder, window: PlaneWindow, address: Value): Value {
  return builder.hold(sub(address, wordOf(window, PlaneWord.Start)));
}

/** Whether a run of bytes at an offset lies in the open window. */
export function isInPlanes(window: PlaneWindow, offset: Value, length: Value): Value {
  const fits = (at: Value): Value => below(at, wordOf(window, PlaneWord.Length));
  return length === 1 ? fits(offset) : and(fits(offset), fits(add(offset, sub(length, 1))));
}

/** Stores the low `size` bytes of a held value. */
export function storeInPlanes(builder: Builder, window: PlaneWindow, offset: Value, size: number, value: Value): void {
  const at = builder.hold(shl(offset, 2));
  const mask = builder.hold(wordOf(window, PlaneWord.Mask));
  for (let byte = 0; byte < size; byte++) {
    const place = window.planes.byteOffset + 4 * byte;
    const before = builder.hold(load(4, at, place));
    const difference = and(xor(before, mul(unsigned(shr(value, 8 * byte), 1), IN_EACH_BYTE)), mask);
    builder.emit(store(4, at, place, xor(before, difference)));
  }
  builder.emit(store(4, addressOf(window, PlaneWord.Changed), 0, 1));
}

/** Whether an OUT of a held value only sets the map mask: alone, or as a word with the index that is already chosen. */
export function isMapMask(window: PlaneWindow, port: Value, size: number, value: Value): Value {
  const isOpen = ne(wordOf(window, PlaneWord.Length), 0);
  const endsThere = and(isOpen, eq(add(port, size - 1), wordOf(window, PlaneWord.MaskPort)));
  return size === 1 ? endsThere : and(endsThere, eq(unsigned(value, 1), MAP_MASK));
}

export function setMapMask(builder: Builder, window: PlaneWindow, byte: Value): void {
  const mask = mul(and(mul(and(byte, 15), BIT_IN_EACH_PLANE), IN_EACH_BYTE), 0xff);
  builder.emit(
    store(1, window.sequencer.byteOffset + MAP_MASK, 0, byte),
    store(4, addressOf(window, PlaneWord.Mask), 0, mask),
  );
}
