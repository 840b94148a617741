import type { Pc } from '../pc.ts';
import { Crtc } from '../vga/registers.ts';
import { DATA_SEGMENT } from './data-area.ts';
import type { Screen, Window } from './screen.ts';

export const BELL = 7;
export const BACKSPACE = 8;
export const TAB = 9;
export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;

const CURSOR_POSITIONS = 0x50;
const CYCLES_PER_CHARACTER = 150;

/** The cursor of each page, and typing at it. */
export class Terminal {
  constructor(
    private readonly pc: Pc,
    private readonly screen: Screen,
    private readonly ringBell: () => void,
  ) {}

  cursor(page: number): { column: number; row: number } {
    const position = this.pc.memory.word(DATA_SEGMENT, CURSOR_POSITIONS + 2 * (page & 7));
    return { column: position & 0xff, row: position >> 8 };
  }

  moveCursor(page: number, column: number, row: number): void {
    const { memory, data } = this.pc;
    memory.setWord(DATA_SEGMENT, CURSOR_POSITIONS + 2 * (page & 7), (row << 8) | (column & 0xff));
    if ((page & 7) === data.activePage)
      this.setCrtcPair(Crtc.CursorHigh, (data.pageStart >> 1) + row * data.columns + column);
  }

  /** Programs give the shape as if cells were eight lines high, so the BIOS scales it. */
  setCursorShape(shape: number): void {
    const { data } = this.pc;
    const height = data.characterHeight;
    data.cursorShape = shape;
    let first = (shape >> 8) & 0x3f;
    let last = shape & 0x1f;
    if (!(data.videoControl & 1) && height > 8 && first <= last && last < 8 && last > 3) {
      const isUnderline = last - first < 2;
      first = isUnderline ? height - 2 - (last - first) : first > 2 ? height >> 1 : first;
      last = isUnderline ? height - 2 : height - 1;
    }
    this.setCrtcPair(Crtc.CursorStart, (first << 8) | last);
  }

  selectPage(page: number): void {
    const { data } = this.pc;
    data.activePage = page & 7;
    data.pageStart = data.activePage * data.pageSize;
    this.setCrtcPair(Crtc.StartHigh, data.pageStart >> (this.screen.mode.layout === 'text' ? 1 : 0));
    const { column, row } = this.cursor(page);
    this.moveCursor(page, column, row);
  }

  /** Obeys bell, backspace, line feed and carriage return, wraps and scrolls. Text keeps its colour unless `recolour`. */
  type(page: number, code: number, colour: number, recolour = false): void {
    const { screen } = this;
    const { data, clock } = this.pc;
    let { column, row } = this.cursor(page);
    clock.spend(CYCLES_PER_CHARACTER);
    if (code === BELL) this.ringBell();
    else if (code === BACKSPACE) column = Math.max(0, column - 1);
    else if (code === LINE_FEED) row++;
    else if (code === CARRIAGE_RETURN) column = 0;
    else screen.draw(page, column++, row, code, colour, recolour);
    if (column >= data.columns) {
      column = 0;
      row++;
    }
    if (row === data.lastRow + 1) {
      row--;
      const fill = screen.mode.layout === 'text' ? screen.cell(page, column, row) >> 8 : 0;
      screen.scroll(page, { left: 0, top: 0, right: 0xff, bottom: row }, 1, fill);
    }
    this.moveCursor(page, column, row);
  }

  erase(page: number, window: Window, attribute: number): void {
    this.screen.scroll(page, window, 0, this.screen.mode.layout === 'text' ? attribute : 0);
  }

  /** Writes two registers of the CRTC, high byte first. */
  private setCrtcPair(register: Crtc, value: number): void {
    const { ports, data } = this.pc;
    for (const half of [0, 1]) {
      ports.writePort(data.crtcPort, register + half);
      ports.writePort(data.crtcPort + 1, half ? value : value >> 8);
    }
  }
}
