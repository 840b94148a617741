import type { InputEvent, MouseButton } from '../../../emu/core/input.ts';
import { CLICK_MS, move, typeText } from '../../session/gestures.ts';
import type { MachineSession } from '../../session/session.ts';
import type { LogEntry } from '../../session/timeline.ts';

type Edge = Extract<InputEvent, { down: boolean }>;

/**
 * A person's input, on its way into the log. Events keep their order, and each key or button stays down, and up,
 * for long enough that a polling guest sees it, however quick the hand was.
 */
export class LiveInput {
  private readonly held = new Map<string, Edge>();
  private readonly lastEdges = new Map<string, number>();
  private busyUntil = 0;
  private pendingMove: { kind: 'move' | 'move-by'; x: number; y: number } | undefined;

  /** `accept` says whether the guest takes input now. A deliberate one, unlike a mouse movement, may change that. */
  constructor(
    private readonly session: MachineSession,
    private readonly accept: (isDeliberate: boolean) => boolean,
  ) {}

  isDown(key: string): boolean {
    return this.held.has(`key ${key}`);
  }

  key(key: string, down: boolean): void {
    this.edge({ kind: 'key', key, down });
  }

  button(button: MouseButton, down: boolean): void {
    this.edge({ kind: 'button', button, down });
  }

  type(text: string): void {
    if (!this.accept(true)) return;
    this.busyUntil = this.session.schedule(typeText(this.session.setup.type.keyboard, text), this.nextCycle);
  }

  /** Movements are merged until `flush`, so that a fast mouse does not swell the log. */
  move(kind: 'move' | 'move-by', x: number, y: number): void {
    const earlier = kind === 'move-by' && this.pendingMove?.kind === kind ? this.pendingMove : { x: 0, y: 0 };
    this.pendingMove = { kind, x: earlier.x + x, y: earlier.y + y };
  }

  flush(): void {
    const pending = this.pendingMove;
    this.pendingMove = undefined;
    if (!pending || !this.accept(false)) return;
    const eighths = (pixels: number): number => Math.floor(pixels * 8 + (pending.kind === 'move' ? 0 : 0.5)) / 8;
    this.session.schedule([move(pending.kind, eighths(pending.x), eighths(pending.y))], this.nextCycle);
  }

  releaseAll(): void {
    for (const edge of this.held.values()) this.edge({ ...edge, down: false });
  }

  /** Time has jumped, so what was held or waiting no longer counts. */
  forget(): void {
    this.held.clear();
    this.lastEdges.clear();
    this.busyUntil = 0;
  }

  /** Releases whatever an earlier stretch of input left held. */
  releaseAfter(past: readonly LogEntry[]): void {
    this.forget();
    for (const { event } of past) if ('down' in event) this.note(event);
    this.releaseAll();
  }

  private get nextCycle(): number {
    return Math.max(this.busyUntil, this.session.cycles);
  }

  private edge(edge: Edge): void {
    const name = nameOf(edge);
    if (this.held.has(name) === edge.down || (edge.down && !this.accept(true))) return;
    this.flush();
    const settled = this.session.cycleAfter(CLICK_MS / 1000, this.lastEdges.get(name) ?? -Infinity);
    this.busyUntil = this.session.schedule([edge], Math.max(this.nextCycle, settled));
    this.lastEdges.set(name, this.busyUntil);
    this.note(edge);
  }

  private note(edge: Edge): void {
    if (edge.down) this.held.set(nameOf(edge), edge);
    else this.held.delete(nameOf(edge));
  }
}

function nameOf(edge: Edge): string {
  return edge.kind === 'key' ? `key ${edge.key}` : edge.button;
}
