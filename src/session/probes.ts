import type { Emulation } from '../../emu/core/emulation.ts';
import type { Stop } from '../api.ts';
import { Tracer, type Step } from '../trace/tracer.ts';
import type { Watcher } from './timeline.ts';

export interface Range {
  readonly address: number;
  readonly length: number;
}

/** Breakpoints, watchpoints and trace callbacks. While there is any, the machine goes an instruction at a time. */
export class Probes implements Watcher {
  readonly breakpoints = new Set<Range>();
  readonly watchpoints = new Set<Range>();
  readonly listeners = new Set<(step: Step) => Stop | void>();
  private emulation!: Emulation;
  private tracer: Tracer | undefined;
  private watchHit = false;
  /** A run that stopped at a breakpoint goes on past it. */
  private resumeCycle = -1;

  get active(): boolean {
    return this.breakpoints.size + this.watchpoints.size + this.listeners.size > 0;
  }

  /** Lets the next instruction run even if it has a breakpoint. */
  passBreakpointAt(cycle: number): void {
    this.resumeCycle = cycle;
  }

  attach(emulation: Emulation): void {
    const onWrite = (address: number, length: number): void => {
      for (const range of this.watchpoints) this.watchHit ||= overlaps(range, address, length);
    };
    if (this.listeners.size === 0) this.tracer = undefined;
    else if (this.tracer?.emulation !== emulation)
      this.tracer = new Tracer(emulation, (step) => this.tell(step), onWrite);
    this.emulation = emulation;
    if (this.tracer) this.tracer.attach();
    else if (this.watchpoints.size > 0) emulation.machine.memory.observeWrites(onWrite);
  }

  detach(): void {
    if (this.tracer) this.tracer.detach();
    else this.emulation.machine.memory.observeWrites(undefined);
  }

  afterInput(): void {
    this.tracer?.afterInput();
  }

  beforeStep(): Stop | undefined {
    if (this.breakpoints.size > 0 && this.isAtBreakpoint()) return 'breakpoint';
    this.watchHit = false;
    return this.tracer?.beforeStep();
  }

  afterStep(): Stop | undefined {
    return this.tracer?.afterStep() ?? (this.watchHit ? 'watchpoint' : undefined);
  }

  private isAtBreakpoint(): boolean {
    const { machine, clock, monitor } = this.emulation;
    const { processor } = machine;
    if (processor.asleep || monitor.ending || clock.now === this.resumeCycle) return false;
    const address = processor.addressOf(processor.location);
    for (const breakpoint of this.breakpoints) {
      if (breakpoint.address !== address) continue;
      this.resumeCycle = clock.now;
      return true;
    }
    return false;
  }

  private tell(step: Step): Stop | undefined {
    let stop: Stop | undefined;
    for (const listener of this.listeners) stop = listener(step) ?? stop;
    return stop;
  }
}

export function overlaps(range: Range, address: number, length: number): boolean {
  return address < range.address + range.length && range.address < address + length;
}
