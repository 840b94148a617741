import { InputError } from '../core/errors.ts';
import { hex } from '../core/hex.ts';
import { crcAfter } from '../cpu/saturn/crc.ts';
import { joinNibbles, numberAt, packNibbles, textToNibbles, unpackNibbles } from './nibbles.ts';
import { endOfObject, OBJECT_TYPES } from './objects.ts';

/** The last character names a ROM version, which the calculator ignores. */
const HEADER = 'HPHP49-C';

/** The family of calculators that a file's header names, if it has one. */
export function familyOf(file: Uint8Array): string | undefined {
  return /^HPHP(4[89])-/.exec(String.fromCharCode(...file.subarray(0, HEADER.length)))?.[1];
}

/** An object as the calculator sends it. */
export function toTransferFile(object: Uint8Array): Uint8Array {
  return packNibbles(joinNibbles(textToNibbles(HEADER), object));
}

/** The nibbles of the object in a transfer file of either family. Throws an `InputError` if there is none. */
export function objectIn(file: Uint8Array): Uint8Array {
  if (!familyOf(file)) throw new InputError('this is not an HP 49G object: it does not start with HPHP49-');
  const nibbles = unpackNibbles(file.subarray(HEADER.length));
  const prologue = numberAt(nibbles, 0, 5);
  if (nibbles.length >= 5 && !OBJECT_TYPES.has(prologue)) {
    throw new InputError(`the object is damaged: ${hex(prologue, 5)} is not the prologue of any type`);
  }
  const end = endOfObject((at, count) => numberAt(nibbles, at, count), 0, nibbles.length);
  if (end === undefined) throw new InputError(`the ${typeOf(nibbles)} is truncated: the file ends before it does`);
  return nibbles.subarray(0, end);
}

export function typeOf(object: Uint8Array): string {
  return OBJECT_TYPES.get(numberAt(object, 0, 5))?.[0] ?? 'object';
}

/** The size and checksum are those that the calculator's BYTES gives. */
export function describeTransferFile(file: Uint8Array): Record<string, string> {
  const object = objectIn(file);
  return {
    format: `HP ${familyOf(file)} transfer file`,
    type: typeOf(object),
    bytes: String(object.length / 2),
    checksum: `#${hex(object.reduce(crcAfter, 0))}h`,
  };
}
