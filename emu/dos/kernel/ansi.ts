import type { Stateful, StateFields } from '../../core/state.ts';
import type { Terminal } from '../bios/terminal.ts';
import type { Pc } from '../pc.ts';

const ESCAPE = '\x1b';
const LONGEST_SEQUENCE = 64;
const LIGHT_GREY = 7;
const [BRIGHT, BLINKING] = [0x08, 0x80];
/** ANSI numbers its colours red, green, blue from the lowest bit; the PC, the other way round. */
const PC_COLOURS = [0, 4, 2, 6, 1, 5, 3, 7];

/** What ANSI.SYS adds to the console: escape sequences for the cursor, erasing and colour. */
export class Ansi implements Stateful {
  private sequence = '';
  /** Until a program chooses one, text takes the colour that its cell has. */
  private attribute: number | null = null;
  private saved = { column: 0, row: 0 };

  constructor(
    private readonly pc: Pc,
    private readonly terminal: Terminal,
  ) {}

  type(code: number): void {
    const sequence = this.sequence + String.fromCharCode(code);
    const isOpen = sequence === ESCAPE || /^.\[[\d;=?]*$/.test(sequence);
    this.sequence = sequence[0] === ESCAPE && isOpen && sequence.length < LONGEST_SEQUENCE ? sequence : '';
    if (this.sequence) return;
    if (sequence.length > 2) this.obey(sequence.at(-1)!, sequence.slice(2, -1).split(';').map(Number));
    else this.terminal.type(this.pc.data.activePage, code, this.attribute ?? LIGHT_GREY, this.attribute !== null);
  }

  syncState(state: StateFields): void {
    this.sequence = state.string('sequence', this.sequence);
    this.attribute = state.data('attribute', this.attribute);
    this.saved = state.data('saved', this.saved);
  }

  private obey(command: string, parameters: number[]): void {
    const { terminal } = this;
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
