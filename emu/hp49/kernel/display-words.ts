import { IO_BASE, Io } from '../io-registers.ts';
import { SCREEN_WIDTH } from '../lcd.ts';
import { cells, joinNibbles } from '../nibbles.ts';
import { Prologue } from '../objects.ts';
import { Cell } from '../system-ram.ts';
import { ErrorCode, RplError } from './errors.ts';
import { CHARACTER_HEIGHT, CHARACTER_WIDTH, FONT } from './font.ts';
import type { Rpl } from './rpl.ts';
import type { Action, Services } from './service.ts';

/** The prologue, length, height and width come before a graphic's pixels. */
export const GRAPHIC_HEADER = 20;
export const ROWS_ABOVE_MENU = 56;
const LARGEST_GRAPHIC = 0x80000;
const CYCLES_PER_PIXEL = 4;

const rowNibbles = (width: number): number => Math.ceil(width / 8) * 2;

export function blankGraphic(height: number, width: number): Uint8Array {
  const size = height * rowNibbles(width);
  if (size > LARGEST_GRAPHIC) throw new RplError(ErrorCode.Memory);
  return joinNibbles(cells(Prologue.Graphic, size + 15, height, width), new Uint8Array(size));
}

/** A graphic in guest memory. What is drawn outside it is lost. */
class Graphic {
  readonly height: number;
  readonly width: number;

  constructor(
    private readonly rpl: Rpl,
    private readonly address: number,
  ) {
    this.width = rpl.ram.read(address + 15);
    this.height = Math.min(rpl.ram.read(address + 10), Math.floor(LARGEST_GRAPHIC / rowNibbles(this.width || 1)));
  }

  isDark(x: number, y: number): boolean {
    return x < this.width && y < this.height && ((this.rpl.ram.read(this.nibbleAt(x, y), 1) >> (x & 3)) & 1) === 1;
  }

  /** Gives each pixel of a rectangle a new value. `isDark` is told where in the rectangle it is. */
  paint(left: number, top: number, width: number, height: number, isDark: (x: number, y: number) => boolean): void {
    const { ram, clock } = this.rpl;
    const right = Math.min(left + width, this.width);
    for (let y = top; y < Math.min(top + height, this.height) && left < right; y++) {
      const start = this.nibbleAt(left, y);
      const row = ram.readNibbles(start, ((right - 1) >> 2) - (left >> 2) + 1);
      for (let x = left; x < right; x++) {
        const [index, bit] = [(x >> 2) - (left >> 2), 1 << (x & 3)];
        row[index] = isDark(x - left, y - top) ? row[index] | bit : row[index] & ~bit;
      }
      ram.writeNibbles(start, row);
      clock.spend((right - left + 16) * CYCLES_PER_PIXEL);
    }
  }

  private nibbleAt(x: number, y: number): number {
    return this.address + GRAPHIC_HEADER + y * rowNibbles(this.width) + (x >> 2);
  }
}

const screen = (rpl: Rpl): Graphic => new Graphic(rpl, rpl.ram.read(Cell.ScreenGraphic));
const popPoint = (rpl: Rpl): number[] => [rpl.popInteger(), rpl.popInteger()].reverse();

function setPixel(dark: boolean): Action {
  return (rpl) => {
    const [x, y] = popPoint(rpl);
    screen(rpl).paint(x, y, 1, 1, () => dark);
  };
}

function setLastMainRow(row: number): Action {
  return ({ ram }) => {
    ram.write(IO_BASE + Io.LineCount, row, 2);
    ram.write(Cell.LineCountGhost, row, 2);
  };
}

function writeRow(row: number): Action {
  return (rpl) => {
    const text = rpl.popString().slice(0, Math.ceil(SCREEN_WIDTH / CHARACTER_WIDTH));
    const glyphs = Array.from(text, (character) => FONT.glyph(character));
    screen(rpl).paint(0, (row - 1) * CHARACTER_HEIGHT, SCREEN_WIDTH, CHARACTER_HEIGHT, (x, y) => {
      const bits = glyphs[Math.floor(x / CHARACTER_WIDTH)]?.[y] ?? 0;
      return (bits & (0x80 >> (x % CHARACTER_WIDTH))) !== 0;
    });
  };
}

export const DISPLAY_WORDS: Services = {
  '2608F HARDBUFF': (rpl) => rpl.push(rpl.ram.read(Cell.ScreenGraphic)),
  '26094 HARDBUFF2': (rpl) => rpl.push(rpl.ram.read(Cell.MenuGraphic)),
  '25FA4 ABUFF': 'HARDBUFF',
  '2F034 TURNMENUOFF': setLastMainRow(63),
  '2F031 TURNMENUON': setLastMainRow(ROWS_ABOVE_MENU - 1),
  '25E7E BLANKIT': (rpl) => {
    const [top, rows] = popPoint(rpl);
    screen(rpl).paint(0, top, SCREEN_WIDTH, rows, () => false);
  },
  '26021 CLEARVDISP': '0 80 BLANKIT',
  '25EF4 RECLAIMDISP': 'CLEARVDISP',
  '261C5 CLEARLCD': 'CLEARVDISP',
  // These tell the ROM's stack display what to redraw, and there is none.
  '2EE7D ClrDA1IsStat': 'NOP',
  '2EE64 SetDAsTemp': 'NOP',
  '2EE6D ClrDAsOK': 'NOP',
  '26166 TOADISP': 'NOP',

  '25FB8 DISPROW1': writeRow(1),
  '25FBD DISPROW2': writeRow(2),
  '25FC2 DISPROW3': writeRow(3),
  '25FC7 DISPROW4': writeRow(4),
  '25FCC DISPROW5': writeRow(5),
  '261F7 DISPROW6': writeRow(6),
  '25FD1 DISPROW7': writeRow(7),

  '260E4 PIXON': setPixel(true),
  '260DF PIXOFF': setPixel(false),
  '260EE PIXON?': (rpl) => {
    const [x, y] = popPoint(rpl);
    rpl.pushFlag(screen(rpl).isDark(x, y));
  },
  '260B2 MAKEGROB': (rpl) => {
    const [height, width] = popPoint(rpl);
    rpl.pushNew(blankGraphic(height, width));
  },
  '26085 GROBDIM': (rpl) => {
    const { height, width } = new Graphic(rpl, rpl.pop());
    rpl.pushInteger(height);
    rpl.pushInteger(width);
  },
  '2607B GROB!': (rpl) => {
    const [left, top] = popPoint(rpl);
    const [source, target] = rpl.popMany(2).map((address) => new Graphic(rpl, address));
    target.paint(left, top, source.width, source.height, (x, y) => source.isDark(x, y));
  },
  '2609E INVGROB': (rpl) => {
    const graphic = new Graphic(rpl, rpl.level(1));
    graphic.paint(0, 0, graphic.width, graphic.height, (x, y) => !graphic.isDark(x, y));
  },
};
