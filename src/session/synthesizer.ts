import type { Emulation } from '../../emu/core/emulation.ts';
import { VOICE_COUNT } from '../../emu/core/sound.ts';
import type { Watcher } from './timeline.ts';

const BLOCK_SAMPLES = 4096;
const VOLUME = 0.4;
/** A loudspeaker's cone drifts back to rest, so a steady level fades. This is the corner of that filter, in hertz. */
const LOWEST_TONE = 20;

/** Turns the machine's description of its sound into samples, from -1 to 1. Each is the mean over its interval. */
export class Synthesizer implements Watcher {
  private readonly block = new Float32Array(BLOCK_SAMPLES);
  private readonly phases = new Float64Array(VOICE_COUNT);
  private filled = 0;
  private emulation!: Emulation;
  private cycle = 0;
  /** The sample being made: how much of its interval has passed, and the sum over that part. */
  private progress = 0;
  private sum = 0;
  private rest = 0;

  /** `play` must use up each block before it returns. */
  constructor(
    public sampleRate: number,
    private readonly play: (samples: Float32Array) => void,
  ) {}

  attach(emulation: Emulation): void {
    this.emulation = emulation;
    this.cycle = emulation.clock.now;
    emulation.sound.beforeChange = (cycle) => this.renderTo(cycle);
  }

  detach({ sound, clock }: Emulation): void {
    sound.beforeChange = undefined;
    this.renderTo(clock.now);
  }

  /** Plays the samples that have not yet filled a block. */
  flush(): void {
    if (this.filled > 0) this.play(this.block.subarray(0, this.filled));
    this.filled = 0;
  }

  private renderTo(cycle: number): void {
    let samples = ((cycle - this.cycle) * this.sampleRate) / this.emulation.clock.hz;
    this.cycle = Math.max(cycle, this.cycle);
    while (samples > 0) {
      const part = Math.min(samples, 1 - this.progress);
      this.sum += this.integrate(part);
      samples -= part;
      this.progress += part;
      if (this.progress > 1 - 1e-9) this.finishSample();
    }
  }

  private integrate(part: number): number {
    const { frequencies, amplitudes } = this.emulation.sound;
    let sum = 0;
    for (let voice = 0; voice < VOICE_COUNT; voice++) {
      if (amplitudes[voice] === 0) continue;
      const turnsPerSample = frequencies[voice] / this.sampleRate;
      if (turnsPerSample === 0) {
        sum += amplitudes[voice] * part;
        continue;
      }
      const phase = this.phases[voice] + turnsPerSample * part;
      sum += (amplitudes[voice] * (timeHigh(phase) - timeHigh(this.phases[voice]))) / turnsPerSample;
      this.phases[voice] = phase % 1;
    }
    return sum;
  }

  private finishSample(): void {
    this.rest += ((this.sum - this.rest) * 2 * Math.PI * LOWEST_TONE) / this.sampleRate;
    this.block[this.filled++] = Math.max(-1, Math.min(1, VOLUME * (this.sum - this.rest)));
    this.progress = this.sum = 0;
    if (this.filled === BLOCK_SAMPLES) this.flush();
  }
}

/** How many turns a square wave has spent high, up to a phase. */
function timeHigh(phase: number): number {
  return Math.floor(phase) / 2 + Math.min(phase % 1, 0.5);
}
