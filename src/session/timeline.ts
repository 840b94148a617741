import type { Emulation } from '../../emu/core/emulation.ts';
import type { InputEvent } from '../../emu/core/input.ts';
import type { Stream } from '../../emu/core/monitor.ts';
import { restoreState } from '../../emu/core/state.ts';
import type { Stop } from '../api.ts';
import { Checkpoints, type Checkpoint } from './checkpoints.ts';

export const OUTPUT_KEPT = 1 << 20;
/** With fewer instructions than this to go, single steps are quicker than ever smaller slices. */
const FEW_INSTRUCTIONS = 16;
/** Going back leaves a checkpoint about this many instructions earlier, which makes the next steps back instant. */
const STEP_BACK_MARGIN = 20_000;

/** Everything that reaches the machine from outside, a debugger's changes too, so that a replay is exact. */
export type LogEvent =
  | InputEvent
  | { readonly kind: 'memory'; readonly address: number; readonly cells: Uint8Array }
  | { readonly kind: 'register'; readonly index: number; readonly words: Uint32Array };

export interface LogEntry {
  readonly cycle: number;
  readonly event: LogEvent;
}

/** Where to stop, counted from when the machine was switched on. The first one reached counts. */
export interface Goal {
  readonly cycle?: number;
  readonly frames?: number;
  readonly instructions?: number;
}

export function sooner(a: Goal, b: Goal): Goal {
  const least = (part: keyof Goal): number => Math.min(a[part] ?? Infinity, b[part] ?? Infinity);
  return { cycle: least('cycle'), frames: least('frames'), instructions: least('instructions') };
}

/** Something that follows a run. */
export interface Watcher {
  /** It need not watch before both of these are reached, which lets the run get there at full speed. */
  from?: { readonly cycle: number; readonly frames: number };
  /** No slice runs past an instruction at one of these addresses, so `beforeSlice` sees it coming. */
  readonly breakpoints?: Iterable<{ readonly address: number }>;
  /** Called around each run, and given the chance to set the machine's hooks. */
  attach?(emulation: Emulation): void;
  detach?(emulation: Emulation): void;
  /** With either of these, the machine goes an instruction at a time. A result stops the run. */
  beforeStep?(): Stop | undefined;
  afterStep?(): Stop | undefined;
  /** Called around each slice or step, without making the machine go by steps. A result stops the run. */
  beforeSlice?(): Stop | undefined;
  afterSlice?(): Stop | undefined;
  afterFrame?(): Stop | undefined;
  afterInput?(): void;
  print?(text: string, stream: Stream): void;
}

/** A run as a line through time: the machine, the log of its input, and checkpoints to go back from. */
export class Timeline {
  output = '';
  /** In order of time. It may reach into the future. */
  readonly log: LogEntry[] = [];
  readonly checkpoints = new Checkpoints(8, 16 << 20);
  /** The cycles between checkpoints. It grows with the run, so that they cost a long one next to nothing. */
  private checkpointInterval = (elapsed: number): number => Math.max(250e6, elapsed / 2);
  private applied = 0;
  private nextCheckpoint = 0;
  /** The rest of the log is what happened before going back, rather than input that is on its way. */
  private rewound = false;

  constructor(readonly emulation: Emulation) {
    this.checkpoint();
  }

  get now(): number {
    return this.emulation.clock.now;
  }

  get start(): number {
    return this.checkpoints.first.cycle;
  }

  /** The input that has landed. */
  get past(): LogEntry[] {
    return this.log.slice(0, this.applied);
  }

  /** Keeps many checkpoints, for a host that goes back often. */
  keepHistory(intervalCycles: number, mostCheckpoints: number, mostBytes: number): void {
    this.checkpointInterval = () => intervalCycles;
    Object.assign(this.checkpoints, { mostCheckpoints, mostBytes });
    this.planCheckpoint();
  }

  /** Logs input, to land at the first instruction boundary at or after `cycle`. */
  input(event: LogEvent, cycle = this.now): void {
    if (this.rewound) this.forgetFuture();
    let index = this.log.length;
    while (index > this.applied && this.log[index - 1].cycle > cycle) index--;
    this.log.splice(index, 0, { cycle: Math.max(cycle, this.now), event });
    this.applyDueInput();
  }

  /** Logs the input of an earlier run, which plays out unless new input replaces it. */
  foresee(entries: readonly LogEntry[]): void {
    for (const { event, cycle } of entries) this.input(event, cycle);
    this.rewound = true;
  }

  forgetFuture(): void {
    this.log.length = this.applied;
    this.checkpoints.dropAfter(this.now);
    this.rewound = false;
  }

  reached({ cycle = Infinity, frames = Infinity, instructions = Infinity }: Goal): boolean {
    const { monitor, machine } = this.emulation;
    return this.now >= cycle || monitor.frames >= frames || machine.processor.instructions >= instructions;
  }

  advance(goal: Goal, watchers: readonly Watcher[] = []): Stop {
    const { emulation } = this;
    for (const { from } of watchers) {
      if (!from || (this.now >= from.cycle && emulation.monitor.frames >= from.frames)) continue;
      const early = this.now < from.cycle ? { cycle: from.cycle } : { frames: from.frames };
      const stop = this.advance(
        sooner(goal, early),
        watchers.filter((watcher) => watcher.from !== from),
      );
      return stop === 'limit' && !this.reached(goal) ? this.advance(goal, watchers) : stop;
    }
    const stopListening = emulation.monitor.prints.add((text, stream) => {
      this.output = (this.output.length > 2 * OUTPUT_KEPT ? this.output.slice(-OUTPUT_KEPT) : this.output) + text;
      for (const watcher of watchers) watcher.print?.(text, stream);
    });
    const breakpoints = watchers.flatMap((watcher) => [...(watcher.breakpoints ?? [])]);
    emulation.machine.processor.setBreakpoints(breakpoints.map(({ address }) => address));
    for (const watcher of watchers) watcher.attach?.(emulation);
    try {
      return this.runTo(goal, watchers);
    } finally {
      stopListening();
      for (const watcher of watchers) watcher.detach?.(emulation);
    }
  }

  /** Goes to the first instruction boundary at or after a cycle, earlier or later, with nothing watching. */
  seek(cycle: number): void {
    const checkpoint = this.checkpoints.latest((moment) => moment.cycle <= cycle);
    if (cycle < this.now || checkpoint.cycle > this.now) this.restore(checkpoint);
    this.advance({ cycle });
  }

  /** Goes back to where the count of instructions first had this value. */
  seekInstruction(instructions: number): void {
    const checkpoint = this.checkpoints.latest((moment) => moment.instructions < instructions);
    this.restore(checkpoint);
    if (instructions - checkpoint.instructions > 2 * STEP_BACK_MARGIN) {
      this.advance({ instructions: instructions - STEP_BACK_MARGIN });
      this.checkpoint();
    }
    this.advance({ instructions });
  }

  /** Returns a function that comes back to the present as it is now, after a look at the past. */
  bookmark(): () => void {
    const { rewound, now } = this;
    this.checkpoint();
    const present = this.checkpoints.latest((moment) => moment.cycle <= now);
    return () => {
      this.restore(present);
      this.rewound = rewound;
    };
  }

  checkpoint(): void {
    const { instructions } = this.emulation.machine.processor;
    const moment = { cycle: this.now, instructions, inputs: this.applied, output: this.output };
    this.checkpoints.add(moment, this.emulation);
    this.planCheckpoint();
  }

  restore(checkpoint: Checkpoint): void {
    restoreState(this.emulation, this.checkpoints.stateOf(checkpoint));
    this.applied = checkpoint.inputs;
    this.output = checkpoint.output;
    this.rewound = true;
    this.planCheckpoint();
    this.applyDueInput();
  }

  private runTo(goal: Goal, watchers: readonly Watcher[]): Stop {
    const { emulation, log } = this;
    const { monitor, clock } = emulation;
    const { processor } = emulation.machine;
    const { cycle = Infinity, frames = Infinity, instructions = Infinity } = goal;
    const steppers = watchers.filter((watcher) => watcher.beforeStep ?? watcher.afterStep);
    const slicers = watchers.filter((watcher) => watcher.beforeSlice ?? watcher.afterSlice);
    let stop: Stop | undefined;
    while (!stop && !monitor.finished) {
      const toGo = instructions - processor.instructions;
      if (clock.now >= cycle || monitor.frames >= frames || toGo <= 0) return 'limit';
      for (let index = 0; index < slicers.length; index++) stop ??= slicers[index].beforeSlice?.();
      if (stop) break;
      const framesBefore = monitor.frames;
      const limit = this.applied < log.length ? Math.min(cycle, log[this.applied].cycle) : cycle;
      if (steppers.length > 0) stop = this.stepWatched(limit, steppers);
      else if (toGo < FEW_INSTRUCTIONS || (processor.asleep && toGo !== Infinity)) emulation.step(limit);
      // An instruction takes at least a cycle, so this slice cannot overshoot.
      else emulation.runSlice(Math.min(limit, clock.now + toGo));
      for (let index = 0; index < slicers.length; index++) stop = slicers[index].afterSlice?.() ?? stop;
      if (monitor.frames !== framesBefore) stop = this.finishFrame(watchers) ?? stop;
      if (this.applied < log.length && log[this.applied].cycle <= clock.now) {
        this.applyDueInput();
        for (const watcher of watchers) watcher.afterInput?.();
      }
    }
    return monitor.finished ? monitor.ending!.kind : stop!;
  }

  private stepWatched(limit: number, steppers: readonly Watcher[]): Stop | undefined {
    let stop: Stop | undefined;
    for (let index = 0; index < steppers.length; index++) stop ??= steppers[index].beforeStep?.();
    if (stop) return stop;
    this.emulation.step(limit);
    for (let index = 0; index < steppers.length; index++) stop = steppers[index].afterStep?.() ?? stop;
    return stop;
  }

  private finishFrame(watchers: readonly Watcher[]): Stop | undefined {
    if (this.now >= this.nextCheckpoint) this.checkpoint();
    let stop: Stop | undefined;
    for (const watcher of watchers) stop = watcher.afterFrame?.() ?? stop;
    return stop;
  }

  private applyDueInput(): void {
    const { machine } = this.emulation;
    while (this.applied < this.log.length && this.log[this.applied].cycle <= this.now) {
      const { event } = this.log[this.applied++];
      if (event.kind === 'memory') event.cells.forEach((cell, at) => machine.memory.poke(event.address + at, cell));
      else if (event.kind === 'register') machine.processor.writeRegister(event.index, event.words);
      else machine.input(event);
    }
  }

  private planCheckpoint(): void {
    this.nextCheckpoint = this.now + this.checkpointInterval(this.now - this.start);
  }
}
