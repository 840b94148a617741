import type { Clock, Timer } from '../../core/clock.ts';
import { FINITE, whole } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { VgaRegisters } from './registers.ts';

/** The frame rates that a monitor follows. Registers that ask for another get the nearest. */
const SLOWEST_HZ = 45;
const FASTEST_HZ = 90;
const RETRACE_LINES = 2;
const VISIBLE_PART_OF_LINE = 0.8;

const LINES = whole(0, 0x1000);

const NOT_DISPLAYING = 1;
const IN_RETRACE = 8;

/** Where the monitor is drawing. A scan runs from one vertical retrace to the next, with the timing it began with. */
export class Beam implements Stateful {
  /** In cycles, with fractions. */
  private began = 0;
  private lineCycles = 1;
  /** Lines from the start of the retrace to the top of the picture. */
  private topLine = 0;
  private visibleLines = 0;
  private totalLines = 0;
  private readonly retrace: Timer;

  constructor(
    private readonly clock: Clock,
    private readonly registers: VgaRegisters,
    onRetrace: () => void,
  ) {
    this.retrace = clock.timer('retrace', () => {
      onRetrace();
      this.begin(this.began + this.lineCycles * this.totalLines);
    });
  }

  /** `phase`, from 0 to 1, is how much of the first scan has passed. */
  switchOn(phase: number): void {
    this.begin((0 - phase * this.clock.hz) / FASTEST_HZ);
  }

  /** How many lines of the picture have been begun. */
  get linesBegun(): number {
    return Math.max(0, Math.min(this.visibleLines, Math.ceil(this.position - this.topLine)));
  }

  /** Input status register 1. */
  get status(): number {
    const { position } = this;
    if (position < RETRACE_LINES) return IN_RETRACE | NOT_DISPLAYING;
    const line = position - this.topLine;
    return line >= 0 && line < this.visibleLines && line - Math.floor(line) < VISIBLE_PART_OF_LINE ? 0 : NOT_DISPLAYING;
  }

  /** For how long `status` is sure to stay as it is. A cycle is left over for rounding. */
  get cyclesOfSameStatus(): number {
    const { position } = this;
    return Math.max(0, Math.floor((this.nextEdge(position) - position) * this.lineCycles) - 1);
  }

  syncState(state: StateFields): void {
    this.began = state.number('began', this.began, FINITE);
    this.lineCycles = state.number('lineCycles', this.lineCycles, FINITE);
    this.topLine = state.number('topLine', this.topLine, LINES);
    this.visibleLines = state.number('visibleLines', this.visibleLines, LINES);
    this.totalLines = state.number('totalLines', this.totalLines, LINES);
    const frameCycles = this.lineCycles * this.totalLines;
    const isInStep =
      Math.abs(this.began + frameCycles - this.retrace.due) <= 1 && this.retrace.due - this.clock.now <= this.clock.hz;
    state.check(frameCycles > 0 && frameCycles <= this.clock.hz && isInStep, 'its scan is out of step');
  }

  private get position(): number {
    return (this.clock.now - this.began) / this.lineCycles;
  }

  private nextEdge(position: number): number {
    if (position < RETRACE_LINES) return RETRACE_LINES;
    if (position < this.topLine) return this.topLine;
    if (position >= this.topLine + this.visibleLines) return this.totalLines;
    const lineStart = Math.floor(position);
    return lineStart + (position - lineStart < VISIBLE_PART_OF_LINE ? VISIBLE_PART_OF_LINE : 1);
  }

  private begin(cycle: number): void {
    const { registers } = this;
    this.visibleLines = registers.visibleLines;
    this.topLine = Math.max(RETRACE_LINES, registers.totalLines - Math.max(registers.retraceLine, this.visibleLines));
    this.totalLines = Math.max(registers.totalLines, this.topLine + this.visibleLines);
    const frameHz = Math.max(SLOWEST_HZ, Math.min(FASTEST_HZ, registers.lineHz / this.totalLines));
    this.lineCycles = this.clock.hz / frameHz / this.totalLines;
    this.began = cycle;
    this.retrace.set(cycle + this.lineCycles * this.totalLines);
  }
}
