import type { Clock, Timer } from '../../core/clock.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { PortDevice } from './ports.ts';

export const KEYBOARD_DATA = 0x60;
export const EXTENDED = 0xe0;
export const RELEASED = 0x80;

const ACKNOWLEDGE = 0xfa;
const MOST_QUEUED = 64;
const BYTES_PER_SECOND = 1000;
const REPEAT_DELAY = 0.5;
const REPEATS_PER_SECOND = 30;
/** The controller's commands that take a byte at the data port. */
const WRITE_COMMANDS = [0x60, 0xd1, 0xd2, 0xd3, 0xd4];

/** The keyboard and its 8042 controller, at ports 60h and 64h, giving scan code set 1. */
export class Keyboard implements PortDevice, Stateful {
  private output = 0;
  private outputFull = false;
  private queue: number[] = [];
  /** Scan codes, with `EXTENDED` in the high byte for the keys that send it first. The last one repeats. */
  private held: number[] = [];
  private awaitsParameter = false;
  private readonly transfer: Timer;
  private readonly repeat: Timer;

  constructor(
    private readonly clock: Clock,
    interrupt: () => void,
  ) {
    this.transfer = clock.timer('keyboard', () => {
      this.output = this.queue.shift() ?? this.output;
      this.outputFull = true;
      interrupt();
    });
    this.repeat = clock.timer('keyRepeat', (due) => {
      if (this.queue.length === 0) this.sendKey(this.held.at(-1) ?? 0, 0);
      this.repeat.set(due + clock.hz / REPEATS_PER_SECOND);
    });
  }

  setKey(code: number, down: boolean): void {
    if (down === this.held.includes(code)) return;
    if (down) this.repeat.set(this.clock.now + this.clock.hz * REPEAT_DELAY);
    else if (code === this.held.at(-1)) this.repeat.cancel();
    this.held = down ? [...this.held, code] : this.held.filter((other) => other !== code);
    this.sendKey(code, down ? 0 : RELEASED);
  }

  /** The data port keeps its byte until the next arrives, so that a handler can read it and then chain. */
  readPort(port: number): number {
    if (port !== KEYBOARD_DATA) return 0x1c | Number(this.outputFull);
    if (this.outputFull && this.queue.length > 0) this.startTransfer();
    this.outputFull = false;
    return this.output;
  }

  /** Commands change nothing, but those for the keyboard itself are acknowledged. */
  writePort(port: number, value: number): void {
    if (port === KEYBOARD_DATA && !this.awaitsParameter) this.send(ACKNOWLEDGE);
    this.awaitsParameter = port !== KEYBOARD_DATA && WRITE_COMMANDS.includes(value);
  }

  syncState(state: StateFields): void {
    this.output = state.number('output', this.output);
    this.outputFull = state.boolean('outputFull', this.outputFull);
    this.queue = state.data('queue', this.queue);
    this.held = state.data('held', this.held);
    this.awaitsParameter = state.boolean('awaitsParameter', this.awaitsParameter);
  }

  private sendKey(code: number, released: number): void {
    if (code > 0xff) this.send(EXTENDED);
    this.send((code & 0x7f) | released);
  }

  private send(byte: number): void {
    if (this.queue.length >= MOST_QUEUED) return;
    if (this.queue.push(byte) === 1 && !this.outputFull) this.startTransfer();
  }

  private startTransfer(): void {
    this.transfer.set(this.clock.now + this.clock.hz / BYTES_PER_SECOND);
  }
}
