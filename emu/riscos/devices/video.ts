import type { Timer } from '../../core/clock.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Archimedes } from '../archimedes.ts';
import { Event } from '../kernel/interrupts.ts';
import { Variable } from '../kernel/variables.ts';
import { modeOf, type Mode } from '../vdu/modes.ts';
import type { PointerImage } from './pointer.ts';

/** Screen memory is read in this many bands, each when the beam has passed it. */
const BANDS = 8;
/** MEMC fetches video data 16 bytes at a time, and an ARM2 waits 5 ticks for each. An ARM3 runs on from its cache. */
const STOLEN_CYCLES_PER_BYTE = 5 / 16;

/** All that one scan of the screen showed. */
export interface Scan {
  mode: number;
  /** Where it started, as an offset into screen memory. */
  offset: number;
  pixels: Uint8Array;
  /** The palette from each line on at which it changed. */
  palettes: { line: number; colours: Uint16Array }[];
  pointer: PointerImage | null;
  cursor: { column: number; row: number } | null;
}

function emptyScan(): Scan {
  return { mode: 0, offset: 0, pixels: new Uint8Array(0), palettes: [], pointer: null, cursor: null };
}

/** VIDC and MEMC's video DMA: scans the screen, and interrupts as each scan ends. */
export class Video implements Stateful {
  /** The offset in screen memory at which the next scan will start. */
  displayOffset = 0;
  vsyncs = 0;
  completed = emptyScan();
  private current = emptyScan();
  private scanStart = 0;
  /** The next band to read, or `BANDS` during flyback. */
  private band = BANDS;
  private readonly timer: Timer;

  constructor(private readonly os: Archimedes) {
    this.timer = os.clock.timer('video', (due) => this.advance(due));
  }

  switchOn(): void {
    this.scanAtOnce();
    this.completeScan();
    this.beginScan(0);
  }

  paletteChanged(): void {
    if (this.band === BANDS) return;
    const { palettes, mode } = this.current;
    const line = Math.ceil((this.os.clock.now - this.scanStart) / this.lineCycles(modeOf(mode)));
    if (line >= modeOf(mode).height) return;
    if (palettes.at(-1)?.line === line) palettes.pop();
    palettes.push({ line, colours: this.os.palette.colours.slice() });
  }

  syncState(state: StateFields): void {
    this.displayOffset = state.number('displayOffset', this.displayOffset);
    this.vsyncs = state.number('vsyncs', this.vsyncs);
    this.scanStart = state.number('scanStart', this.scanStart);
    this.band = state.number('band', this.band);
    this.completed = state.data('completed', this.completed);
    this.current = state.data('current', this.current);
  }

  private lineCycles(mode: Mode): number {
    return this.os.clock.hz / mode.linesPerSecond;
  }

  private advance(due: number): void {
    if (this.band === BANDS) return this.beginScan(due);
    const { cpu, clock, monitor } = this.os;
    const mode = modeOf(this.current.mode);
    const bytes = mode.size / BANDS;
    this.read(this.band++ * bytes, bytes);
    if (!cpu.model.hasCache && !cpu.asleep) clock.spend(Math.floor(bytes * STOLEN_CYCLES_PER_BYTE));
    this.schedule(mode);
    if (this.band < BANDS) return;
    if (monitor.ending) this.scanAtOnce();
    this.completeScan();
    monitor.completeFrame();
    this.vsyncs++;
    this.os.variables[Variable.VsyncCountdown]--;
    this.os.interrupts.event(Event.Vsync);
    cpu.wake();
  }

  private schedule(mode: Mode): void {
    const line = this.band < BANDS ? ((this.band + 1) * mode.height) / BANDS : mode.totalLines;
    this.timer.set(this.scanStart + line * this.lineCycles(mode));
  }

  private beginScan(cycle: number): void {
    this.latch();
    this.scanStart = cycle;
    this.band = 0;
    this.schedule(this.os.vdu.mode);
  }

  /** A new mode or a new start address takes effect only at the top of the screen. */
  private latch(): void {
    const { current, os } = this;
    const { mode } = os.vdu;
    current.mode = mode.number;
    current.offset = this.displayOffset;
    current.palettes = [{ line: 0, colours: os.palette.colours.slice() }];
    if (current.pixels.length !== mode.size) current.pixels = new Uint8Array(mode.size);
  }

  private scanAtOnce(): void {
    this.latch();
    this.read(0, this.current.pixels.length);
  }

  /** The address wraps round at the end of screen memory. */
  private read(start: number, length: number): void {
    const { ram, screenStart, screenSize } = this.os.memory;
    const { pixels, offset } = this.current;
    for (let done = 0; done < length;) {
      const from = (offset + start + done) % screenSize;
      const count = Math.min(length - done, screenSize - from);
      pixels.set(ram.bytes.subarray(screenStart + from, screenStart + from + count), start + done);
      done += count;
    }
  }

  private completeScan(): void {
    const { current, os } = this;
    current.pointer = os.pointer.image();
    current.cursor = (current.mode === os.vdu.mode.number && os.display.cursor()) || null;
    this.current = this.completed;
    this.completed = current;
  }
}
