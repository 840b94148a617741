// The commands that show or change the state of DOS.
import { hex } from '../../../core/hex.ts';
import { CODE_PAGE, twoDigits } from '../../kernel/country.ts';
import { upperCase } from '../../kernel/names.ts';
import { DOS_VERSION } from '../../kernel/psp.ts';
import { VOLUME_SERIAL } from '../../kernel/rare-services.ts';
import { setDate, setTime, timeOfDay } from '../../kernel/system-services.ts';
import { complain, SYNTAX_ERROR } from '../complaints.ts';
import { NEW_LINE } from '../dialogue.ts';
import type { Command, Shell } from '../shell.ts';
import { withoutLeadingSeparators } from '../syntax.ts';

const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

export const VOLUME_HEADING = [
  '',
  ' Volume in drive C has no label',
  ` Volume Serial Number is ${hex(VOLUME_SERIAL >>> 16, 4)}-${hex(VOLUME_SERIAL & 0xffff, 4)}`,
].join(NEW_LINE);

/** As in `9:05p`. `seconds` go after the minutes. */
export function formatTime(time: Date, seconds = ''): string {
  const hours = time.getUTCHours();
  return `${String(hours % 12 || 12).padStart(2)}:${twoDigits(time.getUTCMinutes())}${seconds}${hours < 12 ? 'a' : 'p'}`;
}

export function formatDay(date: Date): string {
  return `${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
}

function set({ environment, dialogue }: Shell, tail: string): void {
  const text = tail.trimStart();
  if (text === '') return environment.all().forEach((value, name) => dialogue.printLine(`${name}=${value}`));
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? complain(SYNTAX_ERROR);
  environment.set(name, value);
}

function path({ environment, dialogue }: Shell, tail: string): void {
  if (tail.trim() !== '') return environment.set('PATH', upperCase(withoutLeadingSeparators(tail).trim()));
  const value = environment.get('PATH');
  dialogue.printLine(value ? `PATH=${value}` : 'No Path');
}

function flag(name: string, field: 'checksBreak' | 'verifiesWrites'): Command {
  return ({ kernel, dialogue }, tail) => {
    const word = upperCase(withoutLeadingSeparators(tail).trim());
    if (word === '') dialogue.printLine(`${name} is ${kernel[field] ? 'on' : 'off'}`);
    else kernel[field] = word === 'ON' ? 1 : word === 'OFF' ? 0 : complain('Must specify ON or OFF');
  };
}

function date({ kernel: { pc }, dialogue }: Shell, tail: string): void {
  const now = pc.calendar.date;
  const today = `Current date is ${DAYS[now.getUTCDay()]} ${formatDay(now)}-${now.getUTCFullYear()}`;
  const text = tail.trim() || dialogue.askLine(`${today}${NEW_LINE}Enter new date (mm-dd-yy): `).trim();
  if (text === '') return;
  const [month, day, year] = (/^(\d\d?)[-/.](\d\d?)[-/.](\d{2,4})$/.exec(text) ?? []).slice(1).map(Number);
  const century = year < 80 ? 2000 : year < 100 ? 1900 : 0;
  if (!setDate(pc, century + year, month, day)) complain('Invalid date');
}

function time({ kernel: { pc }, dialogue }: Shell, tail: string): void {
  const now = timeOfDay(pc);
  const seconds = `:${twoDigits(now.getUTCSeconds())}.${twoDigits(Math.floor(now.getUTCMilliseconds() / 10))}`;
  const text =
    tail.trim() || dialogue.askLine(`Current time is ${formatTime(now, seconds)}${NEW_LINE}Enter new time: `).trim();
  if (text === '') return;
  const [, hours, minutes = '0', second = '0', hundredths = '0', half] =
    /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d\d?))?)?)? ?([ap])?m?$/i.exec(text) ?? complain('Invalid time');
  const hour = half ? (Number(hours) % 12) + (upperCase(half) === 'P' ? 12 : 0) : Number(hours);
  if (!setTime(pc, hour, Number(minutes), Number(second), Number(hundredths))) complain('Invalid time');
}

function codePage({ dialogue }: Shell, tail: string): void {
  if (tail.trim() === '') dialogue.printLine(`Active code page: ${CODE_PAGE}`);
  else if (Number(tail) !== CODE_PAGE) complain('Invalid code page');
}

export const SETTING_COMMANDS: Record<string, Command> = {
  BREAK: flag('BREAK', 'checksBreak'),
  CHCP: codePage,
  CLS: ({ kernel }) => kernel.console.ansi.clearScreen(),
  DATE: date,
  PATH: path,
  PROMPT: ({ environment }, tail) => environment.set('PROMPT', withoutLeadingSeparators(tail)),
  SET: set,
  TIME: time,
  VER: ({ dialogue }) =>
    dialogue.printLine(`${NEW_LINE}Tercet DOS Version ${DOS_VERSION & 0xff}.${twoDigits(DOS_VERSION >> 8)}`),
  VERIFY: flag('VERIFY', 'verifiesWrites'),
  VOL: ({ dialogue }) => dialogue.printLine(VOLUME_HEADING),
};
