import { hex } from '../../emu/core/hex.ts';
import type { ListedLine } from './pass.ts';

/** The last character names a ROM version, which the calculator ignores. */
const HEADER = new TextEncoder().encode('HPHP49-C');
const NIBBLES_PER_ROW = 16;

/** Two nibbles to a byte, the first in its low half. */
export function packNibbles(nibbles: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(nibbles.length / 2));
  nibbles.forEach((nibble, index) => (bytes[index >> 1] |= nibble << ((index & 1) * 4)));
  return bytes;
}

/** An object as the calculator sends and receives it. SASM sources often spell out the header, which is then kept. */
export function transferFile(nibbles: Uint8Array): Uint8Array {
  const bytes = packNibbles(nibbles);
  if (new TextDecoder().decode(bytes.subarray(0, 4)) === 'HPHP') return bytes;
  const file = new Uint8Array(HEADER.length + bytes.length);
  file.set(HEADER);
  file.set(bytes, HEADER.length);
  return file;
}

/** Each line's number, address, nibbles and text. A `+` marks a line that a macro made. */
export function formatListing(lines: readonly ListedLine[], nibbles: readonly number[], origin: number): string {
  const rows: string[] = [];
  let file: string | undefined;
  lines.forEach(({ text, place, start }, index) => {
    if (!place.caller && place.file !== file) rows.push(`* ${(file = place.file)}`);
    const end = lines[index + 1]?.start ?? nibbles.length;
    const code = (from: number): string => {
      const digits = nibbles.slice(from, Math.min(end, from + NIBBLES_PER_ROW)).map((nibble) => hex(nibble));
      return `${hex(origin + from, 5)} ${digits.join('').padEnd(NIBBLES_PER_ROW)}`;
    };
    rows.push(`${(place.caller ? '+' : String(place.line)).padStart(5)} ${code(start)} ${text}`);
    for (let from = start + NIBBLES_PER_ROW; from < end; from += NIBBLES_PER_ROW) rows.push(`      ${code(from)}`);
  });
  return rows.map((row) => `${row.trimEnd()}\n`).join('');
}

/** In order of value, as source that another program can include. */
export function formatSymbols(symbols: ReadonlyMap<string, number>): string {
  return [...symbols]
    .sort(([, left], [, right]) => left - right)
    .map(([name, value]) => `${name.padEnd(23)} EQU #${hex(value, 5)}\n`)
    .join('');
}
