import type { Timer } from '../core/clock.ts';
import { createFrame, packColour, type Frame } from '../core/frame.ts';
import type { Chassis, Display } from '../core/machine.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import { ADDRESS_MASK, UNMAPPED } from '../cpu/saturn/bus.ts';
import type { Saturn } from '../cpu/saturn/saturn.ts';
import { DISPLAY_ON, Io } from './io-registers.ts';
import { numberAt } from './nibbles.ts';

export type BoardChassis = Pick<Chassis, 'clock' | 'monitor' | 'sound'>;

export const SCREEN_WIDTH = 131;
const SCREEN_HEIGHT = 64;
const ROW_NIBBLES = 34;
export const USUAL_CONTRAST = 14;

const FRAMES_PER_SECOND = 64;
/** A scanned row: enough nibbles for the largest pixel shift, then that shift and the contrast. */
const SCANNED_NIBBLES = 36;
const SCANNED_ROW = SCANNED_NIBBLES + 4;

const PAPER = [0xc4, 0xd0, 0xb4];
const INK = [0x18, 0x22, 0x20];
const ANNUNCIATORS = ['left-shift', 'right-shift', 'alpha', 'alert', 'busy', 'transmit'];
const ANNUNCIATORS_ON = 0x80;

/**
 * The display controller. It fetches the rows that are due whenever a program touches its registers, and the rest
 * at the end of the frame.
 */
export class Lcd implements Display, Stateful {
  readonly aspect = SCREEN_WIDTH / SCREEN_HEIGHT;
  /** Called as each frame ends. */
  onFrame: (() => void) | undefined;
  private readonly scanning = new Uint8Array(SCREEN_HEIGHT * SCANNED_ROW);
  private readonly scanningView = new DataView(this.scanning.buffer);
  private readonly shown = new Uint8Array(SCREEN_HEIGHT * SCANNED_ROW);
  private readonly frameEnd: Timer;
  private nextRow = 0;
  /** Where the next row of the main area is. The start address is only taken up between frames. */
  private address = 0;

  /** `io` is the I/O page as it was written. */
  constructor(
    private readonly chassis: BoardChassis,
    private readonly cpu: Saturn,
    private readonly io: Uint8Array,
  ) {
    this.frameEnd = chassis.clock.timer('frame', () => this.endFrame());
    this.planFrame();
  }

  /** Counts down from 63 as the rows are scanned. */
  get rowCounter(): number {
    return SCREEN_HEIGHT - 1 - this.currentRow;
  }

  /** Call before a register changes, and when a program looks at the row counter. */
  catchUp(): void {
    this.scanTo(this.currentRow);
  }

  /** Takes up the start address, as between two frames. */
  restart(): void {
    this.nextRow = 0;
    this.address = numberAt(this.io, Io.DisplayStart, 5) & ~1;
  }

  render(): Frame {
    const { frame, colours } = createFrame(SCREEN_WIDTH, SCREEN_HEIGHT);
    for (let y = 0; y < SCREEN_HEIGHT; y++) {
      const row = this.shown.subarray(y * SCANNED_ROW);
      const [shift, contrast] = row.subarray(SCANNED_NIBBLES);
      // Below the usual contrast the dark pixels fade; above it the light ones darken.
      const shades = [blend(Math.max(0, contrast - USUAL_CONTRAST) / 24), blend(contrast / USUAL_CONTRAST)];
      for (let x = 0; x < SCREEN_WIDTH; x++) {
        colours[y * SCREEN_WIDTH + x] = shades[(row[(x + shift) >> 2] >> ((x + shift) & 3)) & 1];
      }
    }
    return frame;
  }

  text(): undefined {
    return undefined;
  }

  annunciators(): string[] {
    const bits = numberAt(this.io, Io.Annunciators, 2);
    return bits & ANNUNCIATORS_ON ? ANNUNCIATORS.filter((_, bit) => (bits >> bit) & 1) : [];
  }

  syncState(state: StateFields): void {
    state.array('scanning', this.scanning);
    state.array('shown', this.shown);
    this.nextRow = state.number('nextRow', this.nextRow) & (SCREEN_HEIGHT - 1);
    this.address = state.number('address', this.address) & ADDRESS_MASK;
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
    this.scanTo(SCREEN_HEIGHT);
    this.shown.set(this.scanning);
    this.restart();
    monitor.completeFrame();
    this.planFrame();
    this.onFrame?.();
  }

  private scanTo(end: number): void {
    const { io, scanning } = this;
    const shift = io[Io.DisplayControl] & 7;
    const contrast = io[Io.DisplayControl] & DISPLAY_ON ? numberAt(io, Io.Contrast, 2) & 31 : 0;
    const lineOffset = (numberAt(io, Io.LineOffset, 3) << 20) >> 20;
    const stride = (ROW_NIBBLES + lineOffset + (shift >= 4 ? 2 : 0)) & ~1;
    const mainRows = (numberAt(io, Io.LineCount, 2) & 63 || 63) + 1;
    const menu = numberAt(io, Io.MenuStart, 5) & ~1;
    for (; this.nextRow < end; this.nextRow++) {
      const isMain = this.nextRow < mainRows;
      const at = this.nextRow * SCANNED_ROW;
      this.fetch(isMain ? this.address : (menu + (this.nextRow - mainRows) * ROW_NIBBLES) & ADDRESS_MASK, at);
      scanning[at + SCANNED_NIBBLES] = isMain ? shift : 0;
      scanning[at + SCANNED_NIBBLES + 1] = contrast;
      this.address = (this.address + stride) & ADDRESS_MASK;
    }
  }

  private fetch(address: number, at: number): void {
    const { cpu, scanningView } = this;
    const offset = cpu.offsetOf(address);
    if (offset !== UNMAPPED && cpu.offsetOf(address + SCANNED_NIBBLES - 1) === offset + SCANNED_NIBBLES - 1) {
      const { view } = cpu.bus.memory;
      for (let index = 0; index < SCANNED_NIBBLES; index += 4) {
        scanningView.setInt32(at + index, view.getInt32(offset + index, true), true);
      }
      return;
    }
    for (let index = 0; index < SCANNED_NIBBLES; index++) {
      this.scanning[at + index] = cpu.port.peek((address + index) & ADDRESS_MASK);
    }
  }
}

/** The colour of a pixel, from 0 for clear to 1 for fully dark. */
function blend(darkness: number): number {
  const [red, green, blue] = PAPER.map((light, gun) => Math.round(light + (INK[gun] - light) * Math.min(darkness, 1)));
  return packColour(red, green, blue);
}
