import { VOICE_COUNT } from '../../core/sound.ts';
import type { Service, Services } from './service.ts';

/** Gives the old setting in R0, and changes it unless R0 is zero. */
function setting(name: 'enabled' | 'speaker' | 'volume', highest: number): Service {
  return ({ speaker }, r) => {
    const old = speaker.settings[name];
    if (r[0] !== 0) speaker.settings[name] = Math.min(r[0] >>> 0, highest);
    if (speaker.settings.enabled !== 2 || speaker.settings.speaker !== 2) speaker.silence();
    r[0] = old;
  };
}

export const SOUND_SWIS: Services = {
  Sound_Enable: setting('enabled', 2),
  Sound_Speaker: setting('speaker', 2),
  Sound_Volume: setting('volume', 127),
  Sound_Control: ({ speaker }, r) => speaker.play(r[0], (r[1] << 16) >> 16, r[2] & 0xffff, r[3] & 0xffff),
  Sound_ControlPacked: ({ speaker }, r) => speaker.play(r[0] & 15, r[0] >> 16, r[1] & 0xffff, r[1] >>> 16),

  /** The number of channels is rounded up to a power of two. The rest is the default: 208 samples, 48 µs apart. */
  Sound_Configure(os, r) {
    const { settings } = os.speaker;
    const old = settings.channels;
    if (r[0] !== 0) settings.channels = 1 << (32 - Math.clz32(Math.min(r[0] >>> 0, VOICE_COUNT) - 1));
    if (r[3] !== 0 || r[4] !== 0) os.unsupported('Sound_Configure with a handler');
    r.set([old, 208, 48, 0, 0]);
  },

  /** The output is mono, so every channel is in the centre. */
  Sound_Stereo: (_os, r) => void (r[1] = 0),
};
