/** Sound is queued this far ahead, in seconds, which hides a late animation frame. */
const LEAD = 0.06;
const MOST_QUEUED = 0.25;
const USUAL_VOLUME = 0.7;
const SILENCE = 1e-4;

/** Plays blocks of samples as they come. The browser's audio is opened only once there is something to hear. */
export class Speaker {
  readonly sampleRate = 48_000;
  private context: AudioContext | undefined;
  private gain: GainNode | undefined;
  private level = USUAL_VOLUME;
  private queuedUntil = 0;
  private heardBeforeGesture = false;

  constructor(private readonly onChange: () => void) {}

  /** The guest has made a sound that the browser will not play before a click or a key. */
  get blocked(): boolean {
    return this.level > 0 && (this.context ? this.context.state === 'suspended' : this.heardBeforeGesture);
  }

  get volume(): number {
    return this.level;
  }

  set volume(level: number) {
    this.level = level;
    if (this.gain) this.gain.gain.value = level * level;
  }

  mute(on: boolean): void {
    this.volume = on ? 0 : this.level || USUAL_VOLUME;
  }

  /** Call it on a user's gesture. */
  unblock(): void {
    if (this.blocked) void this.open()?.resume();
  }

  play(samples: Float32Array): void {
    if (this.level === 0 || samples.every((sample) => Math.abs(sample) < SILENCE)) return;
    const context = this.context ?? (navigator.userActivation?.hasBeenActive === false ? undefined : this.open());
    if (!context && !this.heardBeforeGesture) {
      this.heardBeforeGesture = true;
      this.onChange();
    }
    if (context?.state !== 'running' || this.queuedUntil > context.currentTime + MOST_QUEUED) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: this.sampleRate });
    buffer.getChannelData(0).set(samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    if (this.queuedUntil < context.currentTime) this.queuedUntil = context.currentTime + LEAD;
    source.connect(this.gain!);
    source.start(this.queuedUntil);
    this.queuedUntil += buffer.duration;
  }

  close(): void {
    void this.context?.close();
    this.context = this.gain = undefined;
    this.queuedUntil = 0;
  }

  private open(): AudioContext | undefined {
    if (this.context || typeof AudioContext === 'undefined') return this.context;
    this.context = new AudioContext({ sampleRate: this.sampleRate });
    this.context.onstatechange = this.onChange;
    this.gain = new GainNode(this.context, { gain: this.level * this.level });
    this.gain.connect(this.context.destination);
    this.onChange();
    return this.context;
  }
}
