import { cells, nibblesOf } from '../nibbles.ts';
import { OBJECT_TYPES, Prologue, SEMI } from '../objects.ts';

/**
 * With no ROM, every nibble of the flash reads as 1, so the inner loop's `PC=(A)` comes to this address whatever the
 * word, and finds the word's own address in A. The ROM's words lie too close together for each to have a pointer.
 */
export const ANY_WORD = 0x11111;
/** A prologue's first five nibbles point here, which is how an object inside a program gets skipped over. */
export const EMBEDDED_OBJECT = 0x028fc;

export const TRUE = 0x03a81;
export const FALSE = 0x03ac0;
const NULL_NAME = 0x2b3ab;

/** The ROM holds the system integers from 0 to this, one after another. */
export const LARGEST_SMALL_INTEGER = 131;
export const SMALL_INTEGERS = 0x33107;

/** The nibbles of the objects in the ROM that programs point to, by address. */
export function createConstants(): Map<number, number> {
  const nibbles = new Map<number, number>();
  const put = (address: number, object: number[]): void =>
    object.forEach((nibble, index) => nibbles.set(address + index, nibble));
  for (const prologue of OBJECT_TYPES.keys()) put(prologue, cells(EMBEDDED_OBJECT));
  for (let value = 0; value <= LARGEST_SMALL_INTEGER; value++) {
    put(SMALL_INTEGERS + 10 * value, cells(Prologue.SystemInteger, value));
  }
  [0x2f937, 0x2f94c, 0x2f961].forEach((address, value) => put(address, real(value)));
  put(0x3399f, cells(Prologue.SystemInteger, 0xfffff));
  put(0x055df, cells(Prologue.String, 5));
  put(0x055e9, cells(Prologue.List, SEMI));
  put(NULL_NAME, [...cells(Prologue.LocalName), 0, 0]);
  return nibbles;
}

/** The real for a whole number of up to 12 digits: three digits of exponent, twelve of mantissa, and a sign. */
export function real(value: number): number[] {
  const digits = String(value);
  const exponent = parseInt(String(digits.length - 1), 16);
  return [
    ...cells(Prologue.Real),
    ...nibblesOf(exponent, 3),
    ...Array.from(digits.padEnd(12, '0'), Number).reverse(),
    0,
  ];
}

/** The value of the 16 nibbles that follow a real's prologue. */
export function realValue(body: Uint8Array): number {
  const digits = (start: number, end: number): number => Number(body.slice(start, end).reverse().join(''));
  const exponent = digits(0, 3) >= 500 ? digits(0, 3) - 1000 : digits(0, 3);
  return Number(`${body[15] ? '-' : ''}${digits(3, 15)}e${exponent - 11}`) || 0;
}
