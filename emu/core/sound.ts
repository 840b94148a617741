import type { Clock } from './clock.ts';
import type { Stateful, StateFields } from './state.ts';

export const VOICE_COUNT = 8;

/**
 * What the loudspeaker is being driven with: a few voices, each a square wave or a steady level.
 * Machines only describe it; a listener turns the description into samples.
 */
export class Sound implements Stateful {
  /** In hertz. Zero is a steady level. */
  readonly frequencies = new Float64Array(VOICE_COUNT);
  /** From 0 to 1. */
  readonly amplitudes = new Float64Array(VOICE_COUNT);
  /** Called just before a voice changes, with the current cycle. */
  beforeChange: ((cycle: number) => void) | undefined;

  constructor(private readonly clock: Clock) {}

  tone(voice: number, frequency: number, amplitude: number): void {
    if (this.frequencies[voice] === frequency && this.amplitudes[voice] === amplitude) return;
    this.beforeChange?.(this.clock.now);
    this.frequencies[voice] = frequency;
    this.amplitudes[voice] = amplitude;
  }

  /** For a speaker whose cone the program moves itself. Level 0 is silence. */
  level(voice: number, level: number): void {
    this.tone(voice, 0, level);
  }

  syncState(state: StateFields): void {
    state.array('frequencies', this.frequencies);
    state.array('amplitudes', this.amplitudes);
  }
}
