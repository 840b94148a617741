import { hex } from '../../core/hex.ts';
import { offsetOf, segmentOf, type FarPointer } from '../far-memory.ts';
import type { Pc } from '../pc.ts';
import { Crtc, DISPLAY_ENABLED, Port } from '../vga/registers.ts';
import { fontAddress, GLYPH_STRIDE } from '../vga/render.ts';
import { SUPER_MODES, type SuperMode } from '../vga/super-modes.ts';
import type { Vga } from '../vga/vga.ts';
import { PLANE_SIZE } from '../vga/planes.ts';
import { defaultColours } from './default-colours.ts';
import { ROM_FONTS } from './rom-fonts.ts';
import { FONT_VECTOR, plainMode } from './screen.ts';
import type { Terminal } from './terminal.ts';
import { SHORT_NUMBERS, UNNUMBERED, videoModeOf } from './vesa-modes.ts';
import { graphicsRegisters, parseRegisters, textWithLines, type VideoMode } from './video-modes.ts';
import { hasForeignTables } from './video-tables.ts';

/** Bits of the mode set options in the data area. */
export const enum ModeOption {
  Lines400 = 0x10,
  Lines200 = 0x80,
  Grey = 0x02,
  KeepPalette = 0x08,
}

const KEEP_MEMORY = 0x80;
const MONOCHROME = 0x02;
const MODE_SET_CYCLES = 100_000;
const UNDERLINE_CURSOR = 0x0607;
/** What a CGA's mode register would hold. */
const CGA_MODE_CONTROL = [0x2c, 0x28, 0x2d, 0x29, 0x2a, 0x2e, 0x1e, 0x29];
const BLANK_CELL = 0x0720;

/** The part of the video BIOS that sets modes and loads fonts. */
export class VideoSetup {
  /** For the mouse driver, which starts afresh in each mode. */
  onModeSet: (() => void) | undefined;

  constructor(
    private readonly pc: Pc,
    private readonly vga: Vga,
    private readonly terminal: Terminal,
  ) {}

  /** As INT 10h/00h does. */
  setMode(request: number): void {
    const number = request & ~KEEP_MEMORY;
    const keepsMemory = request !== number;
    const superMode = this.vga.superVga && SUPER_MODES.get(SHORT_NUMBERS.get(number) ?? 0);
    if (superMode) this.setSuperMode(superMode, keepsMemory, false);
    else if (!this.setPlainMode(number, keepsMemory)) this.pc.firmware.unsupported(`video mode ${hex(number, 2)}h`);
  }

  /** Sets a mode that uses the VGA's planes, and returns whether there is one with that number. */
  setPlainMode(number: number, keepsMemory: boolean): boolean {
    const mode = plainMode(number, this.vga);
    if (!mode) return false;
    this.vga.superVga?.setMode(undefined);
    const planes = this.vga.memory.open();
    if (!keepsMemory) planes.fill(mode.layout === 'text' ? BLANK_CELL : 0);
    this.enter(
      number,
      mode.layout === 'text' && this.hasTables ? textWithLines(mode, this.textLines) : mode,
      keepsMemory,
    );
    return true;
  }

  setSuperMode(mode: SuperMode, keepsMemory: boolean, isLinear: boolean): void {
    const [number = UNNUMBERED] = [...SHORT_NUMBERS].find(([, long]) => long === mode.number) ?? [];
    this.vga.memory.open();
    this.vga.superVga!.setMode(mode, isLinear, !keepsMemory);
    this.enter(number, videoModeOf(mode), keepsMemory);
  }

  /** Copies glyphs into one of the eight fonts in plane 2. */
  loadFont(glyphs: FarPointer, height: number, block: number, first = 0, count = 256): void {
    const planes = this.vga.memory.open();
    const rows = Math.min(height, GLYPH_STRIDE);
    for (let index = 0; index < Math.min(count, 256); index++) {
      const dots = this.pc.memory.bytes(segmentOf(glyphs), offsetOf(glyphs) + index * height, rows);
      const start = fontAddress(block) + (first + index) * GLYPH_STRIDE;
      for (let row = 0; row < rows; row++) {
        const address = (start + row) & (PLANE_SIZE - 1);
        planes[address] = (planes[address] & ~0xff0000) | (dots[row] << 16);
      }
    }
    this.vga.memory.settle();
    this.pc.clock.spend(MODE_SET_CYCLES / 2);
  }

  /** Fits as many rows of text as a font of this height allows. */
  setCharacterHeight(height: number): void {
    const { data } = this.pc;
    const { registers } = this.vga;
    if (height < 1 || height > GLYPH_STRIDE) return;
    registers.crtc[Crtc.MaxScanLine] = (registers.crtc[Crtc.MaxScanLine] & 0xe0) | (height - 1);
    const lines = this.hasTables ? this.fullLines : registers.visibleLines;
    const rows = Math.floor(lines / registers.doubling / height);
    if (this.hasTables) this.fitRows(rows, height);
    data.characterHeight = height;
    data.lastRow = rows - 1;
    data.pageSize = (2 * rows * data.columns + 0xff) & ~0xff;
    this.terminal.setCursorShape(UNDERLINE_CURSOR);
  }

  /** Turns DAC entries grey, by how bright they look. */
  sumToGrey(first: number, count: number): void {
    const { dac } = this.vga.changePalette();
    for (let entry = first; entry < Math.min(first + count, 256); entry++) {
      const [red, green, blue] = dac.subarray(3 * entry);
      dac.fill((77 * red + 151 * green + 28 * blue + 128) >> 8, 3 * entry, 3 * entry + 3);
    }
  }

  private get hasTables(): boolean {
    return this.pc.board.fittings.videoTables;
  }

  /** Text has 400 lines unless the program has asked for the EGA's 350 or the CGA's 200. */
  get textLines(): 200 | 350 | 400 {
    const options = this.pc.data.modeSetOptions;
    return options & ModeOption.Lines400 ? 400 : options & ModeOption.Lines200 ? 200 : 350;
  }

  /** The lines of the picture before any font shortened it, which the polarity of the sync pulses tells. */
  private get fullLines(): number {
    return [400, 400, 350, 480][this.vga.registers.misc >> 6];
  }

  private enter(number: number, mode: VideoMode, keepsMemory: boolean): void {
    const { data, memory, clock } = this.pc;
    this.loadRegisters(mode);
    data.videoMode = number;
    data.columns = mode.columns;
    data.lastRow = Math.floor(mode.height / mode.characterHeight) - 1;
    data.characterHeight = mode.characterHeight;
    data.pageSize = mode.pageSize;
    data.crtcPort = mode.misc & 1 ? Port.Crtc : Port.Crtc - 0x20;
    data.videoControl = 0x60 | (keepsMemory ? KEEP_MEMORY : 0) | (data.videoControl & 1);
    data.cgaModeControl = CGA_MODE_CONTROL[number] ?? 0x29;
    data.cgaColourSelect = number === 6 ? 0x3f : 0x30;
    data.cursorShape = UNDERLINE_CURSOR;
    for (let page = 0; page < 8; page++) this.terminal.moveCursor(page, 0, 0);
    this.terminal.selectPage(0);
    if (mode.layout === 'text') this.setTextLines();
    else memory.setVector(FONT_VECTOR, ROM_FONTS[mode.characterHeight]);
    if (this.hasTables) this.noteDisplay(mode);
    this.vga.modeChanged();
    this.onModeSet?.();
    clock.spend(MODE_SET_CYCLES);
  }

  /** The picture ends with its last whole row, and a monochrome underline is on the last line of each. */
  private fitRows(rows: number, height: number): void {
    const { crtc, misc, doubling } = this.vga.registers;
    crtc[Crtc.VerticalEnd] = rows * height * doubling - 1;
    if (!(misc & 1)) crtc[Crtc.Underline] = height - 1;
  }

  /** What only a full video BIOS keeps up. */
  private noteDisplay(mode: VideoMode): void {
    const { data, memory, monitor, firmware } = this.pc;
    const isMono = !(mode.misc & 1);
    if (isMono) data.videoControl |= MONOCHROME;
    data.equipment = (data.equipment & ~0x30) | (isMono ? 0x30 : 0x20);
    if (mode.layout === 'text') memory.setVector(FONT_VECTOR, ROM_FONTS[8]);
    if (hasForeignTables(this.pc)) monitor.unsupported("a program's own video tables", firmware.caller, { since: 2 });
  }

  private loadRegisters(mode: VideoMode): void {
    const { vga } = this;
    const { registers, palette } = vga;
    const options = this.pc.data.modeSetOptions;
    registers.misc = mode.misc;
    registers.dotHz = mode.dotHz ?? 0;
    registers.hasWideDac = false;
    registers.sequencer.set(parseRegisters(mode.sequencer));
    registers.crtc.set(parseRegisters(mode.crtc));
    registers.graphics.set(graphicsRegisters(mode));
    palette.attributes.set(parseRegisters(mode.attributes));
    palette.pixelMask = 0xff;
    if (!(options & ModeOption.KeepPalette)) palette.dac.set(defaultColours(mode.dac));
    if (options & ModeOption.Grey) this.sumToGrey(0, 256);
    vga.readPort(mode.misc & 1 ? Port.Status : Port.Status - 0x20);
    vga.writePort(Port.Attribute, DISPLAY_ENABLED);
    vga.readPort(mode.misc & 1 ? Port.Status : Port.Status - 0x20);
    vga.writePort(Port.DacWrite, 0);
  }

  private setTextLines(): void {
    const { crtc } = this.vga.registers;
    const height = this.textLines / 25;
    this.loadFont(ROM_FONTS[height], height, 0);
    // Without the tables, the registers are those of 400 lines, and need patching.
    if (this.hasTables) return;
    if (height === 8) crtc[Crtc.MaxScanLine] |= 0x80;
    if (height === 14) crtc.set([0x83, 0x85, 0x5d], Crtc.RetraceStart);
    if (height !== 16) this.setCharacterHeight(height);
  }
}
