import type { Display } from '../../../emu/core/machine.ts';
import type { Stop } from '../../api.ts';
import type { MachineSession } from '../../session/session.ts';
import type { Task } from '../../session/task.ts';
import type { Timeline, Watcher } from '../../session/timeline.ts';
import { LiveInput } from '../input/live-input.ts';
import type { Screen } from './screen.ts';
import type { Speaker } from './speaker.ts';

/** After a stall, no more than this is made up. */
const MOST_CATCH_UP_MS = 100;
/** A guest that cannot keep up runs slowly instead of freezing the page. */
const MOST_WORK_MS = 14;
const SLICE_SECONDS = 0.005;
const SLICE_CYCLES = 400_000;
const REWIND_SPEED = 2;
const HISTORY = { intervalSeconds: 0.5, checkpoints: 240, bytes: 64 << 20 };

export type Mode = 'playing' | 'paused' | 'rewinding' | 'busy' | 'ended';

export interface TransportListener {
  /** The mode or the place in time has changed. */
  changed(): void;
  /** The guest is about to run for an animation frame. */
  running(): void;
  /** The guest has run forwards. `stop` says why it could go no further, if so. */
  ran(stop: Stop | undefined): void;
  /** The run threw, and is paused. */
  failed(error: unknown): void;
  /** The machine is about to be put in another state. */
  leaving(): void;
  /** The machine has been put in another state, without the guest having done anything new. */
  jumped(): void;
}

/** Moves a session through time as a tape deck would: at the pace of the wall clock, forwards or back. */
export class Transport {
  mode: Mode = 'paused';
  speed = 1;
  /** The log is someone else's, and the user has given no input yet. */
  isWatching = false;
  readonly input: LiveInput;
  /** The furthest cycle that the input log is good for. */
  private end = 0;
  private request = 0;
  private lastTick: number | undefined;
  /** The fraction of a cycle, or the overshoot, left from the last tick. */
  private owed = 0;
  private isLive = true;
  private isSuspended = false;
  /** Where the session was last left. A page's own script may move it too. */
  private seen: { timeline?: Timeline; cycle: number } = { cycle: 0 };

  constructor(
    private readonly session: MachineSession,
    private readonly screen: Screen,
    private readonly speaker: Speaker,
    private readonly listener: TransportListener,
  ) {
    this.input = new LiveInput(session, (isDeliberate) => this.acceptsInput(isDeliberate));
    this.adoptTimeline();
    screen.showStill(this.display);
  }

  /** Logged input is playing out, not the user's. */
  get isReplaying(): boolean {
    return !this.isLive && this.session.cycles < this.end;
  }

  /** In seconds, as is `length`. */
  get position(): number {
    return this.secondsAt(this.session.cycles);
  }

  get length(): number {
    return this.secondsAt(this.end);
  }

  /** The log holds someone else's input, up to `end`. */
  watch(end: number): void {
    this.end = end;
    this.isWatching = true;
    this.leaveLive();
  }

  /** Plays on from here. Input that the log already has plays out, until the user gives some. */
  play(): void {
    this.enter('playing');
  }

  pause(): void {
    this.enter('paused');
  }

  rewind(): void {
    if (this.mode === 'busy') return;
    this.leavePresent();
    this.enter('rewinding');
  }

  /** Whoever rewinds their own play wants another try, so what happened later is forgotten. */
  endRewind(): void {
    if (this.mode !== 'rewinding') return;
    if (!this.isWatching) this.goLive();
    this.play();
  }

  seek(seconds: number): void {
    if (this.mode === 'busy') return;
    const { session } = this;
    this.leavePresent();
    session.timeline.seek(Math.min(this.end, session.cycleAfter(Math.max(0, seconds), session.timeline.start)));
    this.listener.jumped();
    this.enter('paused');
  }

  /** Pauses, and lets `run` take the guest forwards by itself. */
  step(run: () => Stop): void {
    if (this.mode === 'busy') return;
    this.speaker.forget();
    this.finishRun(run());
    this.enter('paused');
  }

  /** Does long work in the past, a little at a time. The guest waits. */
  async work<T>(task: Task<T>, thenPause = false): Promise<T | undefined> {
    if (this.mode === 'busy') return undefined;
    const before = this.mode;
    this.input.releaseAll();
    if (thenPause) this.leaveLive();
    this.listener.leaving();
    this.speaker.forget();
    this.enter('busy');
    try {
      for (let since = performance.now(); ;) {
        const next = task.next();
        if (next.done) return next.value;
        if (performance.now() - since < MOST_WORK_MS) continue;
        await new Promise((resolve) => setTimeout(resolve));
        if (this.isSuspended) return undefined;
        since = performance.now();
      }
    } finally {
      this.mode = 'paused';
      this.listener.jumped();
      this.enter(before === 'playing' && !thenPause ? 'playing' : 'paused');
    }
  }

  /** Takes note of what has been done through the session itself: a run, a step back or a restore. */
  catchUp(): void {
    const { session, seen } = this;
    if (this.mode === 'busy' || (seen.timeline === session.timeline && seen.cycle === session.cycles)) return;
    this.speaker.forget();
    if (seen.timeline === session.timeline && session.cycles > seen.cycle) {
      const { monitor } = session.emulation;
      this.finishRun(monitor.finished ? monitor.ending!.kind : 'limit');
    } else {
      if (seen.timeline === session.timeline) this.leaveLive();
      else this.adoptTimeline();
      this.listener.jumped();
    }
    this.enter(this.mode === 'ended' ? 'paused' : this.mode);
  }

  /** Call it when the page has been hidden or shown, so that the time between is not made up. */
  resetPace(): void {
    this.lastTick = undefined;
  }

  /** While suspended it keeps its mode, but asks for no frames and leaves the screen alone. */
  suspend(isSuspended: boolean): void {
    this.isSuspended = isSuspended;
    this.speaker.forget();
    this.enter(this.mode);
  }

  private get display(): Display {
    return this.session.emulation.machine.display;
  }

  private secondsAt(cycle: number): number {
    return (cycle - this.session.timeline.start) / this.session.setup.clockHz;
  }

  private adoptTimeline(): void {
    const { session } = this;
    session.timeline.keepHistory(session.cycleAfter(HISTORY.intervalSeconds, 0), HISTORY.checkpoints, HISTORY.bytes);
    this.end = session.cycles;
    this.isLive = true;
    this.input.forget();
    this.markSeen();
  }

  private markSeen(): void {
    this.seen = { timeline: this.session.timeline, cycle: this.session.cycles };
  }

  private acceptsInput(isDeliberate: boolean): boolean {
    if (this.mode !== 'playing') return false;
    if (isDeliberate) {
      this.goLive();
      this.isWatching = false;
    }
    return this.isLive;
  }

  private leavePresent(): void {
    this.listener.leaving();
    this.leaveLive();
    this.speaker.forget();
  }

  private leaveLive(): void {
    if (!this.isLive) return;
    this.input.forget();
    this.isLive = false;
  }

  private goLive(): void {
    if (this.isLive) return;
    const { timeline } = this.session;
    this.isLive = true;
    timeline.forgetFuture();
    this.end = timeline.now;
    this.input.releaseAfter(timeline.past);
    this.listener.jumped();
    this.listener.changed();
  }

  private enter(mode: Mode): void {
    if (this.mode === 'busy') return;
    const isOver = this.session.emulation.monitor.finished && (mode === 'playing' || mode === 'paused');
    this.mode = isOver ? 'ended' : mode;
    this.lastTick = undefined;
    cancelAnimationFrame(this.request);
    if (this.isSuspended) return;
    if (this.mode !== 'playing' && this.mode !== 'ended') this.speaker.stop();
    if (this.mode === 'playing' || this.mode === 'rewinding') this.request = requestAnimationFrame(this.tick);
    else this.screen.showStill(this.display);
    this.markSeen();
    this.listener.changed();
  }

  private readonly tick = (time: number): void => {
    this.request = requestAnimationFrame(this.tick);
    this.catchUp();
    const elapsed = document.hidden ? 0 : Math.min(time - (this.lastTick ?? time), MOST_CATCH_UP_MS);
    this.lastTick = time;
    const cycles = (elapsed / 1000) * this.session.setup.clockHz;
    try {
      if (this.mode === 'playing') this.runFor(cycles * this.speed);
      else if (this.mode === 'rewinding') this.goBack(cycles * REWIND_SPEED);
    } catch (error) {
      this.enter('paused');
      this.listener.failed(error);
    }
  };

  private goBack(cycles: number): void {
    const { timeline } = this.session;
    timeline.seek(Math.max(timeline.start, Math.floor(timeline.now - cycles)));
    this.markSeen();
    this.screen.showStill(this.display);
    this.listener.jumped();
    this.listener.changed();
  }

  private runFor(cycles: number): void {
    const { session, speaker, display } = this;
    const deadline = performance.now() + MOST_WORK_MS;
    const target = session.cycles + this.owed + cycles;
    const slice = Math.min(SLICE_CYCLES, session.cycleAfter(SLICE_SECONDS, 0));
    const scanner = {
      afterFrame: () => void this.screen.noteFrame(display),
      afterSlice: () => (performance.now() < deadline ? undefined : 'limit'),
    } satisfies Watcher;
    let stop: Stop = 'limit';
    const listeners = speaker.listen(this.speed);
    this.listener.running();
    this.input.flush();
    while (stop === 'limit' && session.cycles + 1 <= target && performance.now() < deadline) {
      stop = session.advance({ cycle: Math.min(Math.floor(target), session.cycles + slice) }, scanner, ...listeners);
    }
    speaker.flush();
    this.owed = Math.min(1, target - session.cycles);
    this.screen.showMoving(display);
    if (stop !== 'limit') this.enter('paused');
    this.finishRun(stop);
  }

  private finishRun(stop: Stop): void {
    if (this.session.cycles >= this.end) this.goLive();
    this.end = Math.max(this.end, this.session.cycles);
    this.markSeen();
    this.listener.ran(stop === 'limit' ? undefined : stop);
  }
}
