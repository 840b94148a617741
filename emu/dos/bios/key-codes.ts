import { FIRST_KEYPAD_KEY, KEYPAD, PLAIN, SHIFTED } from '../keys.ts';
import { GREY_KEY } from './key-buffer.ts';

/** The shift flags in the BIOS data area. */
export const enum Shift {
  Right = 0x01,
  Left = 0x02,
  Ctrl = 0x04,
  Alt = 0x08,
  ScrollLock = 0x10,
  NumLock = 0x20,
  CapsLock = 0x40,
  Insert = 0x80,
}

const TAB = 0x0f;
const ENTER = 0x1c;
const SLASH = 0x35;
const SPACE = 0x39;
const F1 = 0x3b;
const F11 = 0x57;
/** What Ctrl gives with the keys that are not letters, by scan code. */
const WITH_CTRL: Record<number, number> = {
  0x01: 0x011b,
  0x03: 0x0300,
  0x07: 0x071e,
  0x0c: 0x0c1f,
  0x0e: 0x0e7f,
  0x0f: 0x9400,
  0x1a: 0x1a1b,
  0x1b: 0x1b1d,
  0x1c: 0x1c0a,
  0x2b: 0x2b1c,
  0x37: 0x9600,
};
const KEYPAD_WITH_CTRL = [0x77, 0x8d, 0x84, 0x8e, 0x73, 0x8f, 0x74, 0x90, 0x75, 0x91, 0x76, 0x92, 0x93];

/** What a key press puts in the type-ahead buffer, if anything. `grey` keys are those that send E0h first. */
export function translateKey(scan: number, grey: boolean, flags: number): number | undefined {
  const shifted = (flags & (Shift.Left | Shift.Right)) !== 0;
  const level = flags & Shift.Alt ? 3 : flags & Shift.Ctrl ? 2 : Number(shifted);
  if (scan >= F1 && scan < F1 + 10) return ([F1, 0x54, 0x5e, 0x68][level] + scan - F1) << 8;
  if (scan === F11 || scan === F11 + 1) return (0x85 + 2 * level + scan - F11) << 8;

  const keypad = KEYPAD[scan - FIRST_KEYPAD_KEY];
  if (keypad) {
    const marker = grey ? GREY_KEY : 0;
    if (level === 3) return grey ? (scan + 0x50) << 8 : undefined;
    if (level === 2) return (KEYPAD_WITH_CTRL[scan - FIRST_KEYPAD_KEY] << 8) | marker;
    const types = '+-'.includes(keypad) || (!grey && shifted !== ((flags & Shift.NumLock) !== 0));
    return (scan << 8) | (types ? keypad.charCodeAt(0) : marker);
  }

  const plain = PLAIN.charCodeAt(scan);
  if (!plain) return undefined;
  if (grey) return scan === ENTER || scan === SLASH ? (GREY_KEY << 8) | plain : undefined;
  if (scan === SPACE) return (scan << 8) | plain;
  if (level === 3) return (scan >= 2 && scan <= 0x0d ? scan + 0x76 : scan === TAB ? 0xa5 : scan) << 8;
  const isLetter = /[a-z]/.test(PLAIN[scan]);
  if (level === 2) return isLetter ? (scan << 8) | (plain & 0x1f) : WITH_CTRL[scan];
  const upper = shifted !== (isLetter && (flags & Shift.CapsLock) !== 0);
  return (scan << 8) | (upper ? SHIFTED.charCodeAt(scan) : plain);
}
