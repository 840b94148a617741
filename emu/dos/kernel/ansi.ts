import * as v from 'valibot';
import { BYTE } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Video } from '../bios/video-services.ts';
import type { Pc } from '../pc.ts';
import { twoDigits } from './country.ts';

const ESCAPE = '\x1b';
const LONGEST_SEQUENCE = 64;
const LIGHT_GREY = 7;
const [BRIGHT, BLINKING] = [0x08, 0x80];
/** ANSI numbers its colours red, green, blue from the lowest bit; the PC, the other way round. */
const PC_COLOURS = [0, 4, 2, 6, 1, 5, 3, 7];
const REPORT_CURSOR = 6;
/** Among the numbers of the video modes, 7 stands for wrapping at the end of a line. */
const VIDEO_MODES = [0, 1, 2, 3, 4, 5, 6, 13, 14, 15, 16, 17, 18, 19];
const SEQUENCE = v.pipe(v.string(), v.maxLength(LONGEST_SEQUENCE));
const POSITION = v.strictObject({ column: BYTE, row: BYTE });

/** What ANSI.SYS adds to the console: escape sequences for the cursor, erasing, colour and the video mode. */
export class Ansi implements Stateful {
  private sequence = '';
  /** Until a program chooses one, text takes the colour that its cell has. */
  private attribute: number | null = null;
  private saved = { column: 0, row: 0 };

  constructor(
    private readonly pc: Pc,
    private readonly video: Video,
  ) {}

  type(code: number): void {
    const sequence = this.sequence + String.fromCharCode(code);
    const isOpen = sequence === ESCAPE || /^.\[[\d;=?]*$/.test(sequence);
    this.sequence = sequence[0] === ESCAPE && isOpen && sequence.length < LONGEST_SEQUENCE ? sequence : '';
    if (this.sequence) return;
    if (sequence.length > 2)
      this.obey(sequence.at(-1)!, sequence.slice(2, -1).replace(/^[=?]/, '').split(';').map(Number));
    else this.video.terminal.type(this.pc.data.activePage, code, this.attribute ?? LIGHT_GREY, this.attribute !== null);
  }

  clearScreen(): void {
    this.obey('J', []);
  }

  syncState(state: StateFields): void {
    this.sequence = state.string('sequence', this.sequence, SEQUENCE);
    this.attribute = state.data('attribute', this.attribute, v.nullable(BYTE));
    this.saved = state.data('saved', this.saved, POSITION);
  }

  private obey(command: string, parameters: number[]): void {
    const { terminal } = this.video;
    const { activePage: page, columns, lastRow } = this.pc.data;
    const { column, row } = terminal.cursor(page);
    const [first, second] = [parameters[0] || 1, parameters[1] || 1];
    const within = (value: number, last: number): number => Math.max(0, Math.min(last, value));
    const move = (x: number, y: number): void => terminal.moveCursor(page, within(x, columns - 1), within(y, lastRow));
    const erase = (left: number, top: number, bottom: number): void =>
      terminal.erase(page, { left, top, right: 0xff, bottom }, this.attribute ?? LIGHT_GREY);
    switch (command) {
      case 'A':
      case 'B':
        return move(column, command === 'A' ? row - first : row + first);
      case 'C':
      case 'D':
        return move(command === 'D' ? column - first : column + first, row);
      case 'H':
      case 'f':
        return move(second - 1, first - 1);
      case 's':
        this.saved = { column, row };
        return;
      case 'u':
        return move(this.saved.column, this.saved.row);
      case 'J':
        erase(0, 0, lastRow);
        return move(0, 0);
      case 'K':
        return erase(column, row, row);
      case 'n':
        if (first !== REPORT_CURSOR) return;
        for (const character of `${ESCAPE}[${twoDigits(row + 1)};${twoDigits(column + 1)}R\r`) {
          this.pc.keys.add(character.charCodeAt(0));
        }
        return;
      case 'h':
      case 'l':
        if (VIDEO_MODES.includes(parameters[0])) this.video.setup.setMode(parameters[0]);
        return;
      case 'm':
        this.attribute = parameters.reduce(restyled, this.attribute ?? LIGHT_GREY);
    }
  }
}

function restyled(attribute: number, style: number): number {
  const REVERSED = 0x70;
  if (style >= 30 && style <= 37) return (attribute & ~0x07) | PC_COLOURS[style - 30];
  if (style >= 40 && style <= 47) return (attribute & ~0x70) | (PC_COLOURS[style - 40] << 4);
  return { 0: LIGHT_GREY, 1: attribute | BRIGHT, 5: attribute | BLINKING, 7: REVERSED }[style] ?? attribute;
}
