import { createFrame, type Frame } from '../../emu/core/frame.ts';
import { wordsOf } from '../formats/bytes.ts';

/** Scales by taking the nearest pixel, which adds no colours. */
export function resize(source: Frame, width: number, height: number): Frame {
  if (source.width === width && source.height === height) return source;
  const from = wordsOf(source.pixels);
  const { frame, colours } = createFrame(width, height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y * source.height) / height) * source.width;
    for (let x = 0; x < width; x++) colours[y * width + x] = from[row + Math.floor((x * source.width) / width)];
  }
  return frame;
}
