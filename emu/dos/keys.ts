import type { KeyboardLayout, KeyInfo } from '../core/input.ts';

/** The characters of the US keyboard, by scan code. */
export const PLAIN = "\0\x1b1234567890-=\b\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
export const SHIFTED = '\0\x1b!@#$%^&*()_+\b\0QWERTYUIOP{}\r\0ASDFGHJKL:"~\0|ZXCVBNM<>?\0*\0 ';

/** A scan code in hexadecimal, the names of the key, and its `KeyboardEvent.code` if that is not its first name. */
const NAMED_KEYS = `01 Esc,Escape Escape|0C -,minus Minus|0D =,equals Equal|0E backspace Backspace|0F Tab|1A [ BracketLeft
1B ] BracketRight|1C enter,Return Enter|1D Ctrl,Control ControlLeft|27 ; Semicolon|28 ' Quote|29 \` Backquote
2A Shift ShiftLeft|2B \\ Backslash|33 ,,comma Comma|34 .,period Period|35 /,slash Slash|36 RightShift ShiftRight
37 Keypad* NumpadMultiply|38 Alt AltLeft|39 Space|3A CapsLock|45 NumLock|46 ScrollLock|4A Keypad- NumpadSubtract
4E Keypad+ NumpadAdd|53 Keypad. NumpadDecimal|57 F11|58 F12|E01C KeypadEnter NumpadEnter|E01D RightCtrl ControlRight
E035 Keypad/ NumpadDivide|E038 RightAlt AltRight|E046 Break Pause|E047 Home|E048 up ArrowUp|E049 PageUp,PgUp
E04B left ArrowLeft|E04D right ArrowRight|E04F End|E050 down ArrowDown|E051 PageDown,PgDn|E052 Insert,Ins|E053 Delete,Del`;

/** What the keypad types with Num Lock on, from scan code 47h. */
export const KEYPAD = '789-456+1230.';
export const FIRST_KEYPAD_KEY = 0x47;

interface Key extends KeyInfo {
  readonly scanCode: number;
}

function listKeys(): Key[] {
  const keys: Key[] = [];
  const add = (scanCode: number, name: string, hostCode: string, aliases: string[] = []): void =>
    void keys.push({ scanCode, name, aliases, hostCodes: [hostCode] });
  [...PLAIN.toUpperCase()].forEach((name, code) => {
    if (/\w/.test(name)) add(code, name, (/\d/.test(name) ? 'Digit' : 'Key') + name);
  });
  [...KEYPAD].forEach((name, index) => {
    if (/\d/.test(name)) add(FIRST_KEYPAD_KEY + index, `Keypad${name}`, `Numpad${name}`);
  });
  for (let number = 1; number <= 10; number++) add(0x3a + number, `F${number}`, `F${number}`);
  for (const entry of NAMED_KEYS.split(/[|\n]/)) {
    const [code, names, hostCode] = entry.split(' ');
    const [name, ...aliases] = names.split(/,(?=\w)/);
    add(parseInt(code, 16), name, hostCode ?? name, aliases);
  }
  return keys;
}

const KEYS = listKeys();

export function scanCodeOf(name: string): number | undefined {
  return KEYS.find((key) => key.name === name)?.scanCode;
}

function chordFor(character: string): string[] | undefined {
  const typed = character === '\n' ? '\r' : character;
  if (typed.length !== 1 || typed === '\0') return undefined;
  const nameOf = (scanCode: number): string => KEYS.find((key) => key.scanCode === scanCode)!.name;
  // The main block's asterisk comes before the keypad's.
  if (typed !== '*' && PLAIN.includes(typed)) return [nameOf(PLAIN.indexOf(typed))];
  if (SHIFTED.includes(typed)) return ['Shift', nameOf(SHIFTED.indexOf(typed))];
  return typed <= '\x1a' ? ['Ctrl', String.fromCharCode(typed.charCodeAt(0) + 0x40)] : undefined;
}

export const KEYBOARD: KeyboardLayout = { keys: KEYS, pressMs: 40, chordFor };
