import { Gunzip } from 'fflate';
import { InputError } from '../../emu/core/errors.ts';
import { startsWith } from '../formats/bytes.ts';
import { encodingOf } from '../formats/text.ts';
import { readChunks } from './read.ts';

const LONGEST_LINE = 1 << 20;
/** Small enough that no piece unpacks to more than a few megabytes. */
const PACKED_PIECE = 0x1000;

/** The lines of a text file, gzipped or not, in any Unicode encoding and with any line ends. Memory is constant. */
export function* readLines(path: string): Generator<string> {
  let decoder: TextDecoder | undefined;
  let partial = '';
  for (const chunk of unpacked(path)) {
    if (chunk.length === 0) continue;
    decoder ??= new TextDecoder(encodingOf(chunk));
    // A carriage return at the end waits for the line feed that may follow.
    const lines = (partial + decoder.decode(chunk, { stream: true })).split(/\r\n|\r(?!$)|\n/);
    partial = lines.pop()!;
    if (partial.length > LONGEST_LINE) throw new InputError(`${path}: a line is over the limit of 1 MiB`);
    yield* lines;
  }
  if (partial !== '') yield partial;
}

function* unpacked(path: string): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let gunzip: Gunzip | false | undefined;
  const push = (packed: Uint8Array, isLast: boolean): Uint8Array[] => {
    try {
      (gunzip as Gunzip).push(packed, isLast);
    } catch {
      throw new InputError(`${path}: the gzip file is damaged or cut short`);
    }
    return pieces.splice(0);
  };
  for (const { chunk } of readChunks(path)) {
    gunzip ??= startsWith(chunk, '\x1f\x8b') && new Gunzip((piece) => pieces.push(piece));
    if (!gunzip) yield chunk;
    else
      for (let at = 0; at < chunk.length; at += PACKED_PIECE) yield* push(chunk.subarray(at, at + PACKED_PIECE), false);
  }
  if (gunzip) yield* push(new Uint8Array(0), true);
}
