import { readSync } from 'node:fs';
import { END_OF_INPUT, type ByteSource } from '../../emu/core/piped-input.ts';
import { checkSize, LIMITS } from '../../emu/core/limits.ts';
import { encodeText, oneLine, printable } from '../formats/text.ts';
import { onFile } from '../node/read.ts';
import { pause, writeAll } from '../node/write.ts';

export const STATUS = { done: 0, failed: 1, badInput: 2, fault: 3, bug: 70, interrupted: 130 } as const;

export function writeBytes(bytes: Uint8Array): void {
  onFile('standard output', () => writeAll(1, bytes));
}

/** Prints a line. Whatever a guest or a file name put in it cannot command the terminal. */
export function say(text: string): void {
  writeBytes(encodeText(`${printable(text)}\n`));
}

export function complain(text: string): void {
  writeAll(2, encodeText(`${printable(text)}\n`));
}

export function warn(message: string): void {
  complain(`tercet: ${oneLine(message)}`);
}

export function sayJson(value: object): void {
  const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  say(JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape));
}

/** The guest's console text. It may back up over what it wrote, and ring the bell, but do no more. */
export function guestText(text: string): string {
  // eslint-disable-next-line no-control-regex
  return text.replace(/[^\x07\x08]+/g, printable);
}

/** Standard input, read only when the guest asks for it. What has been read is kept, for replays. */
export function standardInput(beforeWaiting: () => void): ByteSource {
  let bytes = new Uint8Array(1 << 16);
  let length = 0;
  let ended = false;
  const readMore = (): void => {
    beforeWaiting();
    if (length === bytes.length) {
      checkSize('standard input', length + 1, LIMITS.diskBytes);
      const larger = new Uint8Array(2 * length);
      larger.set(bytes);
      bytes = larger;
    }
    try {
      const count = readSync(0, bytes, length, bytes.length - length, null);
      length += count;
      ended = count === 0;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') pause();
      else ended = true;
    }
  };
  return (position) => {
    while (position >= length && !ended) readMore();
    return position < length ? bytes[position] : END_OF_INPUT;
  };
}
