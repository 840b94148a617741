import type { Timer } from '../core/clock.ts';
import { createFrame, packColour, type Frame } from '../core/frame.ts';
import type { Chassis, Display, PixelSource } from '../core/machine.ts';
import { whole } from '../core/shapes.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import { ADDRESS_COUNT, ADDRESS_MASK } from '../cpu/saturn/bus.ts';
import type { Saturn } from '../cpu/saturn/saturn.ts';
import { DISPLAY_ON, Io } from './io-registers.ts';
import { numberAt } from './nibbles.ts';
import { readText, SCREEN_HEIGHT, SCREEN_WIDTH, type Face } from './screen-text.ts';

export type BoardChassis = Pick<Chassis, 'clock' | 'monitor' | 'sound'>;

export { SCREEN_WIDTH };
const ROW_NIBBLES = 34;
export const USUAL_CONTRAST = 14;

const ROW = whole(0, SCREEN_HEIGHT - 1);
const FRAMES_PER_SECOND = 64;
/** A scanned row: enough nibbles for the largest pixel shift, then that shift and the contrast. */
const SCANNED_NIBBLES = 36;
const SCANNED_ROW = SCANNED_NIBBLES + 4;

const PAPER = [0xc4, 0xd0, 0xb4];
const INK = [0x18, 0x22, 0x20];
const ANNUNCIATORS = ['left-shift', 'right-shift', 'alpha', 'alert', 'busy', 'transmit'];
const ANNUNCIATORS_ON = 0x80;

/** What the registers say about a frame. */
interface Layout {
  readonly shift: number;
  readonly contrast: number;
  readonly stride: number;
  readonly mainRows: number;
  readonly menu: number;
}

/** Copies the row at an address to a place in the scan. */
type Fetch = (source: number, at: number) => void;

/**
 * The display controller. It fetches the rows that are due whenever a program touches its registers, and the rest
 * at the end of the frame.
 */
export class Lcd implements Display, Stateful {
  readonly aspect = SCREEN_WIDTH / SCREEN_HEIGHT;
  /** Called as each frame ends. */
  onFrame: (() => void) | undefined;
  /** The fonts in which to look for text. */
  faces: () => readonly Face[] = () => [];
  private readonly scanning = new Uint8Array(SCREEN_HEIGHT * SCANNED_ROW);
  private readonly shown = new Uint8Array(SCREEN_HEIGHT * SCANNED_ROW);
  /** Where each of their rows came from. */
  private readonly scanningSources = new Int32Array(SCREEN_HEIGHT);
  private readonly shownSources = new Int32Array(SCREEN_HEIGHT);
  /** The last frame, while its rows are still only in `copies`, each at its own address. */
  private putOff: { layout: Layout; address: number } | undefined;
  private readonly copies = new Uint8Array(ADDRESS_COUNT);
  private lastText: { pixels: Uint8Array; rows: string[] } | undefined;
  private readonly frameEnd: Timer;
  private nextRow = 0;
  /** Where the next row of the main area is. The start address is only taken up between frames. */
  private address = 0;
  /** What the row counter read when the display was turned off. */
  private stoppedCounter = 0;

  /** `io` is the I/O page as it was written. */
  constructor(
    private readonly chassis: BoardChassis,
    private readonly cpu: Saturn,
    private readonly io: Uint8Array,
    private readonly holdsRowCounter: boolean,
  ) {
    this.frameEnd = chassis.clock.timer('frame', () => this.endFrame());
    this.planFrame();
  }

  /** Counts down from 63 as the rows are scanned. */
  get rowCounter(): number {
    const isHeld = this.holdsRowCounter && !(this.io[Io.DisplayControl] & DISPLAY_ON);
    return isHeld ? this.stoppedCounter : SCREEN_HEIGHT - 1 - this.currentRow;
  }

  /** Call before the display is turned off. */
  stop(): void {
    this.stoppedCounter = this.rowCounter;
  }

  /** Call before a register changes, and when a program looks at the row counter. */
  catchUp(): void {
    this.settle();
    this.scanTo(this.currentRow, this.layout, this.fetch);
  }

  /** Takes up the start address, as between two frames. */
  restart(): void {
    this.nextRow = 0;
    this.address = numberAt(this.io, Io.DisplayStart, 5) & ~1;
  }

  render(): Frame {
    this.settle();
    const { frame, colours } = createFrame(SCREEN_WIDTH, SCREEN_HEIGHT);
    for (let y = 0; y < SCREEN_HEIGHT; y++) {
      const contrast = this.contrastOf(y);
      // Below the usual contrast the dark pixels fade; above it the light ones darken.
      const shades = [blend(Math.max(0, contrast - USUAL_CONTRAST) / 24), blend(contrast / USUAL_CONTRAST)];
      for (let x = 0; x < SCREEN_WIDTH; x++) colours[y * SCREEN_WIDTH + x] = shades[this.pixelAt(x, y)];
    }
    return frame;
  }

  text(): string[] | undefined {
    this.settle();
    const pixels = new Uint8Array(SCREEN_WIDTH * SCREEN_HEIGHT);
    for (let y = 0; y < SCREEN_HEIGHT; y++) {
      for (let x = 0; x < SCREEN_WIDTH && this.contrastOf(y) > 0; x++)
        pixels[y * SCREEN_WIDTH + x] = this.pixelAt(x, y);
    }
    // A script that waits for text asks at every frame, and most frames are like the last.
    if (!this.lastText?.pixels.every((pixel, index) => pixel === pixels[index])) {
      this.lastText = { pixels, rows: readText(pixels, this.faces()) };
    }
    return this.lastText.rows.length > 0 ? [...this.lastText.rows] : undefined;
  }

  sourceOf(x: number, y: number): PixelSource | undefined {
    this.settle();
    if (x < 0 || x >= SCREEN_WIDTH || y < 0 || y >= SCREEN_HEIGHT || this.contrastOf(y) === 0) return undefined;
    const column = x + this.shown[y * SCANNED_ROW + SCANNED_NIBBLES];
    return { address: (this.shownSources[y] + (column >> 2)) & ADDRESS_MASK, length: 1, mask: 1 << (column & 3) };
  }

  annunciators(): string[] {
    const bits = numberAt(this.io, Io.Annunciators, 2);
    return bits & ANNUNCIATORS_ON ? ANNUNCIATORS.filter((_, bit) => (bits >> bit) & 1) : [];
  }

  syncState(state: StateFields): void {
    this.settle();
    state.array('scanning', this.scanning);
    state.array('shown', this.shown);
    this.nextRow = state.number('nextRow', this.nextRow, ROW);
    this.address = state.number('address', this.address, whole(0, ADDRESS_MASK));
    this.stoppedCounter = state.since(2).number('stoppedCounter', this.stoppedCounter, ROW);
    state.since(2).array('scanningSources', this.scanningSources);
    state.since(2).array('shownSources', this.shownSources);
  }

  private pixelAt(x: number, y: number): number {
    const row = y * SCANNED_ROW;
    const column = x + this.shown[row + SCANNED_NIBBLES];
    return (this.shown[row + (column >> 2)] >> (column & 3)) & 1;
  }

  private contrastOf(y: number): number {
    return this.shown[y * SCANNED_ROW + SCANNED_NIBBLES + 1];
  }

  private get currentRow(): number {
    const { clock } = this.chassis;
    const rowsLeft = Math.ceil(((this.frameEnd.due - clock.now) * FRAMES_PER_SECOND * SCREEN_HEIGHT) / clock.hz);
    return SCREEN_HEIGHT - Math.max(1, Math.min(rowsLeft, SCREEN_HEIGHT));
  }

  private planFrame(): void {
    const { clock, monitor } = this.chassis;
    this.frameEnd.set(((monitor.frames + 1) * clock.hz) / FRAMES_PER_SECOND);
  }

  private endFrame(): void {
    const { monitor } = this.chassis;
    // The frame that follows an exit shows all that the program left.
    if (monitor.ending) this.restart();
    if (!this.putFrameOff()) this.show(this.layout, this.fetch);
    this.restart();
    monitor.completeFrame();
    this.planFrame();
    this.onFrame?.();
  }

  private get layout(): Layout {
    const { io } = this;
    const shift = io[Io.DisplayControl] & 7;
    const lineOffset = (numberAt(io, Io.LineOffset, 3) << 20) >> 20;
    return {
      shift,
      contrast: io[Io.DisplayControl] & DISPLAY_ON ? numberAt(io, Io.Contrast, 2) & 31 : 0,
      stride: (ROW_NIBBLES + lineOffset + (shift >= 4 ? 2 : 0)) & ~1,
      mainRows: (numberAt(io, Io.LineCount, 2) & 63 || 63) + 1,
      menu: numberAt(io, Io.MenuStart, 5) & ~1,
    };
  }

  /** Most frames are never looked at. If no row has been fetched yet, two copies can stand for them all. */
  private putFrameOff(): boolean {
    const { layout, address } = this;
    const { stride, mainRows, menu } = layout;
    if (this.nextRow > 0 || stride < 0) return false;
    const main = this.cpu.plainMemory(address, (mainRows - 1) * stride + SCANNED_NIBBLES);
    const rest = this.cpu.plainMemory(menu, (SCREEN_HEIGHT - 1 - mainRows) * ROW_NIBBLES + SCANNED_NIBBLES);
    if (!main || !rest) return false;
    this.copies.set(main, address);
    this.copies.set(rest, menu);
    this.putOff = { layout, address };
    return true;
  }

  /** Fetches the rows of a frame that was put off. Call it before using `scanning` or `shown`. */
  private settle(): void {
    const { putOff, address } = this;
    if (!putOff) return;
    this.address = putOff.address;
    this.show(putOff.layout, (source, at) =>
      this.scanning.set(this.copies.subarray(source, source + SCANNED_NIBBLES), at),
    );
    this.address = address;
    this.nextRow = 0;
  }

  private show(layout: Layout, fetch: Fetch): void {
    this.putOff = undefined;
    this.scanTo(SCREEN_HEIGHT, layout, fetch);
    this.shown.set(this.scanning);
    this.shownSources.set(this.scanningSources);
  }

  private scanTo(end: number, { shift, contrast, stride, mainRows, menu }: Layout, fetch: Fetch): void {
    const { scanning } = this;
    for (; this.nextRow < end; this.nextRow++) {
      const isMain = this.nextRow < mainRows;
      const at = this.nextRow * SCANNED_ROW;
      const source = isMain ? this.address : (menu + (this.nextRow - mainRows) * ROW_NIBBLES) & ADDRESS_MASK;
      this.scanningSources[this.nextRow] = source;
      fetch(source, at);
      scanning[at + SCANNED_NIBBLES] = isMain ? shift : 0;
      scanning[at + SCANNED_NIBBLES + 1] = contrast;
      this.address = (this.address + stride) & ADDRESS_MASK;
    }
  }

  private readonly fetch: Fetch = (source, at) => {
    const { cpu, scanning } = this;
    const row = cpu.plainMemory(source, SCANNED_NIBBLES);
    if (row) return scanning.set(row, at);
    for (let index = 0; index < SCANNED_NIBBLES; index++)
      scanning[at + index] = cpu.port.peek((source + index) & ADDRESS_MASK);
  };
}

/** The colour of a pixel, from 0 for clear to 1 for fully dark. */
function blend(darkness: number): number {
  const [red, green, blue] = PAPER.map((light, gun) => Math.round(light + (INK[gun] - light) * Math.min(darkness, 1)));
  return packColour(red, green, blue);
}
