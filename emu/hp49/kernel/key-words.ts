import { DISPLAY_ON, Io, IO_BASE } from '../io-registers.ts';
import { KEY_MATRIX, KEY_ROWS } from '../keys.ts';
import { Cell } from '../system-ram.ts';
import { popReal } from './integer-words.ts';
import type { Rpl } from './rpl.ts';
import type { Services, System } from './service.ts';

/** The OUT lines that the ROM leaves high, so that any key interrupts. */
export const ALL_KEY_ROWS = 0xff;

/** Status bits 15 and 14. */
export const [INTERRUPTS_ALLOWED, INTERRUPT_MISSED] = [0x8000, 0x4000];

const [NEXT_TO_READ, NEXT_TO_WRITE, KEY_CODES] = [Cell.KeyBuffer, Cell.KeyBuffer + 1, Cell.KeyBuffer + 2];
/** These three have codes of their own in the buffer. */
const SHIFT_CODES: Readonly<Record<string, number>> = { 'left-shift': 0x40, ALPHA: 0x80, 'right-shift': 0xc0 };
/** System flag -56. */
const [BEEP_NIBBLE, NO_BEEP] = [Cell.SystemFlags + 13, 8];

/** What the interrupt handler does about the keyboard: it puts each key that has gone down into the buffer. */
export function bufferNewKeys({ ram }: Rpl, rows: Uint8Array, rowsBefore: Uint8Array): void {
  KEY_MATRIX.forEach((keys, row) =>
    keys.forEach((key, line) => ((rows[row] & ~rowsBefore[row]) >> line) & 1 && bufferKey(ram, key)),
  );
  rowsBefore.set(rows);
}

function bufferKey(ram: Rpl['ram'], key: string): void {
  const place = ram.read(NEXT_TO_WRITE, 1);
  if (((place + 1) & 15) === ram.read(NEXT_TO_READ, 1)) return;
  ram.write(KEY_CODES + 2 * place, SHIFT_CODES[key] ?? KEY_ROWS.flat().indexOf(key) + 1, 2);
  ram.write(NEXT_TO_WRITE, place + 1, 1);
}

export function flushKeys({ ram }: Rpl): void {
  ram.write(Cell.KeyBuffer, 0);
}

export function allowInterrupts({ registers }: Rpl, { board }: System): void {
  registers.st = (registers.st | INTERRUPTS_ALLOWED) & ~INTERRUPT_MISSED;
  board.cpu.keyInterruptsEnabled = true;
  board.cpu.inInterrupt = false;
  board.command('RTI');
}

export function beep({ ram }: Rpl, system: System, milliseconds: number, pitch: number): void {
  if (pitch > 0 && !(ram.read(BEEP_NIBBLE, 1) & NO_BEEP)) system.pause(milliseconds, pitch);
}

function nextKey({ ram }: Rpl, remove: boolean): number | undefined {
  const place = ram.read(NEXT_TO_READ, 1);
  if (place === ram.read(NEXT_TO_WRITE, 1)) return undefined;
  if (remove) ram.write(NEXT_TO_READ, place + 1, 1);
  return ram.read(KEY_CODES + 2 * place, 2);
}

function pushKey(rpl: Rpl, code: number | undefined): void {
  if (code !== undefined) rpl.pushInteger(code);
  rpl.pushFlag(code !== undefined);
}

export const KEY_WORDS: Services = {
  '261CA FLUSHKEYS': flushKeys,
  '04708 CHECKKEY': (rpl) => pushKey(rpl, nextKey(rpl, false)),
  '04714 GETTOUCH': (rpl) => pushKey(rpl, nextKey(rpl, true)),
  '25EE3 KEYINBUFFER?': (rpl) => rpl.pushFlag(nextKey(rpl, false) !== undefined),
  '25FAE ATTN?': (rpl) => rpl.pushFlag(rpl.ram.read(Cell.AttentionCount) !== 0),
  '05068 ATTNFLGCLR': ({ ram }) => ram.write(Cell.AttentionCount, 0),
  '25F0B WaitForKey': (rpl, system) => {
    const { ram } = rpl;
    const wasOn = ram.read(Cell.AttentionCount) !== 0;
    const code = wasOn ? KEY_ROWS.flat().indexOf('ON') + 1 : nextKey(rpl, true);
    if (code === undefined) return system.retryAfterSleep();
    ram.write(Cell.AttentionCount, 0);
    const shift = Object.keys(SHIFT_CODES).find((key) => SHIFT_CODES[key] === code);
    rpl.pushInteger(shift ? KEY_ROWS.flat().indexOf(shift) + 1 : code);
    rpl.pushInteger(1);
  },
  // The calculator is off until ON is pressed.
  '041A7 TurnOff': (rpl, system) => {
    const { ram } = rpl;
    const isOff = !(ram.read(IO_BASE + Io.DisplayControl, 1) & DISPLAY_ON);
    const wakes = isOff && ram.read(Cell.AttentionCount) !== 0;
    ram.write(IO_BASE + Io.DisplayControl, wakes ? DISPLAY_ON : 0, 1);
    ram.write(Cell.AttentionCount, 0);
    if (wakes) return flushKeys(rpl);
    // The ROM turns interrupts back on, as the program may have left them off.
    allowInterrupts(rpl, system);
    system.retryAfterSleep();
  },

  '261AC setbeep': (rpl, system) => {
    const pitch = rpl.popInteger();
    beep(rpl, system, rpl.popInteger(), pitch);
  },
  '2F2D4 dowait': (rpl, system) => system.pause(1000 * popReal(rpl)),
  '26120 SLOW': (_, system) => system.pause(15),
  '26125 VERYSLOW': (_, system) => system.pause(300),
};
