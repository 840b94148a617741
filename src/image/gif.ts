import { applyPalette, GIFEncoder, quantize, type Palette } from 'gifenc';
import type { Frame } from '../../emu/core/frame.ts';
import { sameBytes, wordsOf } from '../formats/bytes.ts';
import { resize } from './resize.ts';

/** A GIF counts time in hundredths of a second, and viewers slow down any picture that lasts less than two. */
const SHORTEST = 2;
const LONGEST = 0xffff;
/** The start-up screen, if it is gone within this time, does not decide the size of the film. */
const START_UP = 25;

/** Streams an animation. It has one size, so pictures from later video modes are scaled to the first one's. */
export class GifWriter {
  private readonly encoder = GIFEncoder({ auto: false });
  private size: { width: number; height: number } | undefined;
  private shown: { frame: Frame; since: number } | undefined;

  constructor(private readonly write: (chunk: Uint8Array) => void) {}

  add(frame: Frame, seconds: number): void {
    const now = Math.round(seconds * 100);
    const { shown } = this;
    const isSameSize = shown?.frame.width === frame.width && shown.frame.height === frame.height;
    if (shown && isSameSize && sameBytes(shown.frame.pixels, frame.pixels)) return;
    const tooBrief = shown && now - shown.since < (this.size || isSameSize ? SHORTEST : START_UP);
    if (!tooBrief) this.emit(now);
    this.shown = { frame, since: tooBrief ? shown.since : now };
  }

  finish(seconds: number): void {
    this.emit(Math.round(seconds * 100));
    this.encoder.finish();
    this.drain();
  }

  private emit(until: number): void {
    if (!this.shown) return;
    const first = !this.size;
    const { width, height } = (this.size ??= this.shown.frame);
    const { palette, indices } = toIndexed(resize(this.shown.frame, width, height));
    const delay = 10 * Math.min(LONGEST, Math.max(SHORTEST, until - this.shown.since));
    if (first) this.encoder.writeHeader();
    this.encoder.writeFrame(indices, width, height, { palette, delay, first });
    this.drain();
  }

  private drain(): void {
    this.write(this.encoder.bytesView());
    this.encoder.reset();
  }
}

/** Exact, unless palette changes within the frame have given it more than 256 colours. */
function toIndexed({ pixels }: Frame): { palette: Palette; indices: Uint8Array } {
  const colours = wordsOf(pixels);
  const indices = new Uint8Array(colours.length);
  const known = new Map<number, number>();
  for (let at = 0; at < colours.length && known.size <= 256; at++) {
    if (at > 0 && colours[at] === colours[at - 1]) indices[at] = indices[at - 1];
    else indices[at] = known.get(colours[at]) ?? known.set(colours[at], known.size).size - 1;
  }
  if (known.size > 256) {
    const palette = quantize(pixels.slice(), 256);
    return { palette, indices: applyPalette(pixels.slice(), palette) };
  }
  return { palette: [...known.keys()].map((rgb) => [rgb & 255, (rgb >> 8) & 255, (rgb >> 16) & 255]), indices };
}
