import type { Emulation } from '../../../emu/core/emulation.ts';
import { goBackToWrite } from '../../session/hindsight.ts';
import type { Range } from '../../session/probes.ts';
import { formatRegisters, resolveAddress } from '../../session/registers.ts';
import type { Watcher } from '../../session/timeline.ts';
import { formatCall, toCall } from '../../trace/entry.ts';
import type { Loaded } from '../play/deck.ts';

const CALLS_KEPT = 100;

interface LoggedCall {
  readonly cycle: number;
  readonly text: string;
}

/** What the debugger does to a machine, and remembers of it. */
export class Inspector implements Watcher {
  /** The registers now, and at the place before. */
  registers: Record<string, string>;
  previous: Record<string, string>;
  private calls: LoggedCall[] = [];
  private shownCycle: number;
  /** The breakpoint that ends a step over a call. */
  private landing: Range | undefined;

  constructor(readonly loaded: Loaded) {
    const { session } = loaded;
    this.registers = this.previous = formatRegisters(session.processor);
    this.shownCycle = session.cycles;
    session.watchers.add(this);
  }

  /** The latest first. */
  get callLog(): LoggedCall[] {
    return this.calls
      .filter((call) => call.cycle <= this.loaded.session.cycles)
      .slice(-CALLS_KEPT)
      .reverse();
  }

  get breakpoints(): Range[] {
    return [...this.loaded.session.probes.breakpoints].filter((point) => point !== this.landing);
  }

  attach({ monitor, clock, machine }: Emulation): void {
    const other = monitor.onCall;
    while ((this.calls.at(-1)?.cycle ?? 0) > clock.now) this.calls.pop();
    monitor.onCall = (call) => {
      other?.(call);
      const text = `${machine.processor.formatLocation(call.location)} ${formatCall(toCall(call))}`;
      if (this.calls.push({ cycle: clock.now, text }) > 2 * CALLS_KEPT) this.calls = this.calls.slice(-CALLS_KEPT);
    };
  }

  detach({ monitor }: Emulation): void {
    monitor.onCall = undefined;
  }

  /** Call it before showing the machine. */
  refresh(): void {
    const { session, transport } = this.loaded;
    if (this.landing && transport.mode !== 'playing') session.probes.breakpoints.delete(this.landing);
    if (session.cycles === this.shownCycle) return;
    this.shownCycle = session.cycles;
    this.previous = this.registers;
    this.registers = formatRegisters(session.processor);
  }

  close(): void {
    const { watchers, probes } = this.loaded.session;
    watchers.delete(this);
    probes.breakpoints.clear();
    probes.watchpoints.clear();
  }

  resume(): void {
    this.leaveBreakpoint();
    this.loaded.transport.replay();
  }

  step(length: { instructions: number } | { frames: number } = { instructions: 1 }): void {
    this.leaveBreakpoint();
    this.loaded.transport.step(() => this.loaded.session.run(length));
  }

  stepOver(): void {
    const { processor, probes } = this.loaded.session;
    const { isCall, length } = processor.disassemble(processor.location);
    if (!isCall) return this.step();
    this.landing = { address: processor.addressOf(processor.location + length), length: 1 };
    probes.breakpoints.add(this.landing);
    this.resume();
  }

  stepBack(): void {
    this.loaded.transport.travel(() => this.loaded.session.stepBack());
  }

  /** Returns whether anything had written there. */
  async runBackToWrite(address: number): Promise<boolean> {
    return !!(await this.loaded.transport.work(goBackToWrite(this.loaded.session.timeline, address), true));
  }

  toggle(kind: 'breakpoints' | 'watchpoints', address: number): void {
    const points = this.loaded.session.probes[kind];
    const old = [...points].find((point) => point.address === address && point !== this.landing);
    if (old) points.delete(old);
    else points.add({ address, length: 1 });
  }

  resolve(address: string): number {
    return resolveAddress(this.loaded.session.emulation.machine, address.trim());
  }

  private leaveBreakpoint(): void {
    this.loaded.session.probes.passBreakpointAt(this.loaded.session.cycles);
  }
}
