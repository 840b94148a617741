/** Two nibbles to a byte, the first in its low half. An odd count is padded with 0. */
export function packNibbles(nibbles: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(nibbles.length / 2));
  for (let index = 0; index < nibbles.length; index++) bytes[index >> 1] |= nibbles[index] << ((index & 1) * 4);
  return bytes;
}

export function unpackNibbles(bytes: ArrayLike<number>): Uint8Array {
  const nibbles = new Uint8Array(bytes.length * 2);
  for (let index = 0; index < bytes.length; index++) {
    nibbles[2 * index] = bytes[index] & 15;
    nibbles[2 * index + 1] = (bytes[index] >> 4) & 15;
  }
  return nibbles;
}

/** The number in up to seven nibbles, lowest first. Beyond the end they are 0. */
export function numberAt(nibbles: Uint8Array, start: number, count: number): number {
  let value = 0;
  for (let index = start + count - 1; index >= start; index--) value = (value << 4) | (nibbles[index] & 15);
  return value;
}

export function nibblesOf(value: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => (value >> (index * 4)) & 15);
}

/** Numbers as wide as addresses, one after another. */
export function cells(...values: number[]): number[] {
  return values.flatMap((value) => nibblesOf(value, 5));
}

export function joinNibbles(...parts: ArrayLike<number>[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

export function textToNibbles(text: string): Uint8Array {
  return unpackNibbles(Array.from(text, (character) => character.charCodeAt(0)));
}

export function nibblesToText(nibbles: Uint8Array): string {
  return Array.from(packNibbles(nibbles), (code) => String.fromCharCode(code)).join('');
}

/** Tells whether an object has changed: the 32-bit FNV-1a hash of its nibbles. */
export function fingerprintOf(nibbles: Uint8Array): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < nibbles.length; index++) hash = Math.imul(hash ^ nibbles[index], 0x01000193);
  return hash >>> 0;
}
