import type { Clock } from './clock.ts';
import type { Stateful, StateFields } from './state.ts';

/** A guest that calls ever new services must not grow the list without bound. */
const MOST_UNSUPPORTED = 256;

export interface SystemCall {
  /** Such as `INT 21h/09h Write string` or `OS_Byte`. */
  readonly name: string;
  /** The caller's location. */
  readonly location: number;
  readonly arguments: string;
  readonly result: string;
}

export interface UnsupportedService {
  readonly name: string;
  /** The first caller's location. */
  readonly location: number;
}

export type Ending =
  | { readonly kind: 'exit'; readonly code: number }
  | { readonly kind: 'fault'; readonly message: string; readonly location: number };

/** How a machine tells the host what is happening. Nothing here changes what the guest sees. */
export class Monitor implements Stateful {
  /** Scans completed. */
  frames = 0;
  ending: Ending | null = null;
  /** The run is over: a fault, or an exit and the frame that follows it. */
  finished = false;
  unsupportedServices: UnsupportedService[] = [];
  onPrint: ((text: string) => void) | undefined;
  /** Set only while calls are traced: use `monitor.onCall?.({…})`, which builds no text otherwise. */
  onCall: ((call: SystemCall) => void) | undefined;

  constructor(private readonly clock: Clock) {}

  /** The display has finished a scan. Call it from a timer, at a steady rate even while the display is off. */
  completeFrame(): void {
    this.frames++;
    if (this.ending) this.finished = true;
  }

  /** Console output, as Unicode. A line ends in `\n` or `\r\n`. */
  print(text: string): void {
    this.onPrint?.(text);
  }

  /** The guest asked for something that is not emulated. Each name is reported once. */
  unsupported(name: string, location: number): void {
    const known = this.unsupportedServices;
    if (known.length < MOST_UNSUPPORTED && !known.some((service) => service.name === name)) {
      known.push({ name, location });
    }
  }

  /** The program has ended. The processor runs no more, and the display completes one more frame. */
  exit(code: number): void {
    this.ending ??= { kind: 'exit', code };
    this.clock.endSlice();
  }

  /** The guest cannot go on. `location` is that of the instruction to blame. */
  fault(message: string, location: number): void {
    this.ending ??= { kind: 'fault', message, location };
    this.finished = true;
    this.clock.endSlice();
  }

  syncState(state: StateFields): void {
    this.frames = state.number('frames', this.frames);
    this.ending = state.data('ending', this.ending);
    this.finished = state.boolean('finished', this.finished);
    this.unsupportedServices = state.data('unsupported', this.unsupportedServices);
  }
}
