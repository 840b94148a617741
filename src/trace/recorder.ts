import type { Emulation } from '../../emu/core/emulation.ts';
import type { Stop } from '../api.ts';
import type { MachineSession } from '../session/session.ts';
import { hashState } from '../session/state-hash.ts';
import type { Task } from '../session/task.ts';
import type { Watcher } from '../session/timeline.ts';
import { toEntry } from './entry.ts';
import { Filter, within, type FilterText } from './filter.ts';
import { formatHeader, headerFor, type TraceFormat, type TraceHeader } from './header.ts';
import { TextWriter } from './text-writer.ts';
import { Tracer, type Step } from './tracer.ts';

export interface TraceSink {
  /** Takes whole and partial lines. The chunk is good only during the call. */
  write(chunk: Uint8Array): void;
  /** A sink that has seen enough stops the run. It is given each line as soon as it is made. */
  readonly satisfied?: boolean;
}

/** Writes the trace of whatever runs under its `watcher`. */
export class TraceRecorder {
  readonly header: TraceHeader;
  readonly watcher: Watcher;
  private readonly filter: Filter;
  private readonly writer: TextWriter;

  constructor(
    session: MachineSession,
    private readonly format: TraceFormat,
    filter: FilterText,
    private readonly sink: TraceSink,
  ) {
    const { emulation } = session;
    this.filter = new Filter(filter, emulation.machine);
    this.header = headerFor(format, session.setup, filter);
    this.writer = new TextWriter((chunk) => sink.write(chunk));
    this.writer.line(formatHeader(this.header));
    this.watcher =
      format === 'hashes'
        ? { afterFrame: () => this.hashFrame(emulation) }
        : new Tracer(emulation, (step) => this.traceStep(step));
    const { cycles, frames } = this.filter;
    this.watcher.from = { cycle: cycles.first, frames: frames.first - 1 };
  }

  /** Where the filter passes nothing more. */
  get end(): { cycle: number; frames: number } {
    return { cycle: this.filter.cycles.last + 1, frames: this.filter.frames.last };
  }

  flush(): void {
    this.writer.flush();
  }

  private traceStep(step: Step): Stop | undefined {
    if (!this.filter.passes(step)) return undefined;
    if (this.format === 'text') this.writer.step(step);
    else this.writer.line(JSON.stringify(toEntry(step)));
    return this.lineDone();
  }

  private hashFrame(emulation: Emulation): Stop | undefined {
    const { frames } = emulation.monitor;
    if (!within(this.filter.frames, frames) || !within(this.filter.cycles, emulation.clock.now)) return undefined;
    this.writer.line(`${frames} ${hashState(emulation)}`);
    return this.lineDone();
  }

  private lineDone(): Stop | undefined {
    if (this.sink.satisfied === undefined) return undefined;
    this.flush();
    return this.sink.satisfied ? 'breakpoint' : undefined;
  }
}

const CYCLES_BETWEEN_PAUSES = 4e6;

/** Replays a session from an earlier cycle to the present, for a recorder. */
export function* recordPast({ timeline }: MachineSession, from: number, recorder: TraceRecorder): Task<void> {
  const { now } = timeline;
  const comeBack = timeline.bookmark();
  try {
    timeline.seek(from);
    for (let stop: Stop = 'limit'; stop === 'limit' && timeline.now < now; yield) {
      stop = timeline.advance({ cycle: Math.min(now, timeline.now + CYCLES_BETWEEN_PAUSES) }, [recorder.watcher]);
    }
    recorder.flush();
  } finally {
    comeBack();
  }
}
