import type { Frame } from '../../../emu/core/frame.ts';
import type { Display } from '../../../emu/core/machine.ts';

/** A liquid crystal takes a few frames to turn, which is what makes flipped pages look grey. */
const LCD_FRAMES = 6;

/** The canvas. It has the frame's own pixels; the page's style scales it. */
export class Screen {
  readonly canvas = document.createElement('canvas');
  private readonly context = this.canvas.getContext('2d')!;
  private recent: Uint8Array[] = [];
  private stale = false;
  private shownWidth = Infinity;

  constructor() {
    new ResizeObserver(([{ contentRect }]) => {
      this.shownWidth = contentRect.width * devicePixelRatio;
      this.chooseScaling();
    }).observe(this.canvas);
  }

  /** Call it after each frame that the guest completes. */
  noteFrame(display: Display): void {
    this.stale = true;
    if (display.annunciators) this.recent = [...this.recent.slice(1 - LCD_FRAMES), display.render(true).pixels.slice()];
  }

  /** Shows the latest frame, as the real screen would, if there is a new one. */
  showMoving(display: Display): void {
    if (!this.stale) return;
    this.stale = false;
    const frame = display.render(true);
    this.draw(this.recent.length > 0 ? { ...frame, pixels: blend(this.recent) } : frame);
  }

  /** Shows exactly what a headless run would capture. */
  showStill(display: Display): void {
    this.recent = [];
    this.draw(display.render(false));
  }

  private draw(frame: Frame): void {
    const { width, height } = frame;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.context.putImageData(toImageData(frame), 0, 0);
    this.chooseScaling();
  }

  /** Hard edges need room: near or below one screen pixel for each, whole strokes of text would drop out. */
  private chooseScaling(): void {
    this.canvas.classList.toggle('smooth', this.shownWidth < 1.5 * this.canvas.width);
  }
}

export function toImageData({ width, height, pixels }: Frame): ImageData {
  return new ImageData(
    new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, pixels.length),
    width,
    height,
  );
}

function blend(frames: readonly Uint8Array[]): Uint8Array {
  const mean = new Uint8Array(frames[0].length);
  for (let at = 0; at < mean.length; at++) {
    let sum = 0;
    for (const frame of frames) sum += frame[at];
    mean[at] = sum / frames.length;
  }
  return mean;
}
