import type { Timer } from '../../core/clock.ts';
import type { Chassis } from '../../core/machine.ts';
import { VOICE_COUNT } from '../../core/sound.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { syncNumbers } from '../state.ts';

const MIDDLE_C = 261.6255653005986;
const OCTAVE = 0x1000;
const FOR_EVER = 255;
const LOUDEST = 127;

/** Two to the power of `steps / OCTAVE`, from square roots, which round alike everywhere. */
function ratio(steps: number): number {
  const octaves = steps >> 12;
  let result = octaves < 0 ? 1 / (1 << -octaves) : 1 << octaves;
  for (let bit = OCTAVE >> 1, root = Math.SQRT2; bit > 0; bit >>= 1, root = Math.sqrt(root)) {
    if (steps & bit) result *= root;
  }
  return result;
}

/** The sound system's eight channels, each with the one voice: a plain tone. */
export class Speaker implements Stateful {
  /** As the Sound SWIs read them, where 2 is on and 1 is off. */
  readonly settings = { channels: 1, enabled: 2, speaker: 2, volume: LOUDEST };
  private readonly endings: Timer[];

  constructor(private readonly chassis: Chassis) {
    this.endings = Array.from({ length: VOICE_COUNT }, (_, voice) =>
      chassis.clock.timer(`sound${voice + 1}`, () => chassis.sound.level(voice, 0)),
    );
  }

  /** BASIC's SOUND. The duration is in twentieths of a second. */
  play(channel: number, amplitude: number, pitch: number, duration: number): void {
    const { clock, sound } = this.chassis;
    const { channels, enabled, speaker, volume } = this.settings;
    if (channel < 1 || channel > channels) return;
    // From &100 an amplitude is logarithmic, doubling every 16 steps; below zero it is the BBC Micro's 15 steps.
    const loudness = amplitude >= 0x100 ? amplitude & LOUDEST : amplitude < 0 ? 67 + 4 * Math.min(15, -amplitude) : 0;
    const isHeard = loudness > 0 && enabled === 2 && speaker === 2;
    // Below &100 a pitch is in quarter semitones, with middle C at 53; above, middle C is &4000.
    const steps = pitch < 0x100 ? Math.round(((pitch - 53) * OCTAVE) / 48) : (pitch & 0x7fff) - 4 * OCTAVE;
    if (isHeard) sound.tone(channel - 1, MIDDLE_C * ratio(steps), ratio((loudness + volume - 2 * LOUDEST) << 8) / 2);
    else sound.level(channel - 1, 0);
    if (duration === FOR_EVER) this.endings[channel - 1].cancel();
    else this.endings[channel - 1].set(clock.now + (duration * clock.hz) / 20);
  }

  silence(): void {
    for (let voice = 0; voice < VOICE_COUNT; voice++) this.chassis.sound.level(voice, 0);
  }

  syncState(state: StateFields): void {
    syncNumbers(state, this.settings);
  }
}
