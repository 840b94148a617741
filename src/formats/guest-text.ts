// Between the host's text and a guest's.
import { END_OF_INPUT, type ByteSource } from '../../emu/core/piped-input.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * Turns each character of a UTF-8 stream into the guest's own byte for it, where the guest's 256 `characters` have it.
 * From the first byte that no such text could hold, the stream is taken for data, and passes unchanged.
 */
export function inGuestCharacters(source: ByteSource, characters: string): ByteSource {
  /** The positions, in order, at which several bytes became one; that byte; and how many had been dropped by then. */
  const changes: { position: number; byte: number; dropped: number }[] = [];
  let scanned = 0;
  let dropped = 0;
  let isText = true;

  const scanCharacter = (): void => {
    const first = source(scanned + dropped);
    const bytes = first >= 0x80 ? sequenceAt(source, scanned + dropped) : undefined;
    const character = bytes && decode(bytes);
    isText = first > 0 && (!bytes || character !== undefined);
    const byte = character === undefined ? -1 : characters.indexOf(character, 0x80);
    if (byte >= 0) changes.push({ position: scanned, byte, dropped: (dropped += bytes!.length - 1) });
    scanned += byte < 0 && bytes ? bytes.length : 1;
  };

  return (position) => {
    while (isText && scanned <= position) scanCharacter();
    const change = lastAtOrBefore(changes, position);
    return change?.position === position ? change.byte : source(position + (change?.dropped ?? 0));
  };
}

/** Text without the differences that an editor makes unasked: how accents are composed, and the shape of quotes. */
export function plainText(text: string): string {
  return text.normalize('NFC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** As many bytes as the first one says that its character has, but none past one that cannot belong to it. */
function sequenceAt(source: ByteSource, position: number): number[] {
  const bytes = [source(position)];
  const length = Math.min(4, Math.clz32(~(bytes[0] << 24)));
  while (bytes.length < length) {
    const next = source(position + bytes.length);
    if (next === END_OF_INPUT || (next & 0xc0) !== 0x80) break;
    bytes.push(next);
  }
  return bytes;
}

function decode(bytes: readonly number[]): string | undefined {
  try {
    return UTF8.decode(Uint8Array.from(bytes));
  } catch {
    return undefined;
  }
}

function lastAtOrBefore<T extends { position: number }>(sorted: readonly T[], position: number): T | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle].position <= position) low = middle + 1;
    else high = middle;
  }
  // An index of -1 is looked up as a name, which a program that polls its input would pay for at every call.
  return low > 0 ? sorted[low - 1] : undefined;
}
