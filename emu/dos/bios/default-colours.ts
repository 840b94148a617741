import type { VideoMode } from './video-modes.ts';

type Colour = number[];

const GREYS = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];

/** The five levels that a gun takes round each wheel of hues: three brightnesses, each at three saturations. */
const WHEELS = [
  [0, 16, 31, 47, 63],
  [31, 39, 47, 55, 63],
  [45, 49, 54, 58, 63],
  [0, 7, 14, 21, 28],
  [14, 17, 21, 24, 28],
  [20, 22, 24, 26, 28],
  [0, 4, 8, 12, 16],
  [8, 10, 12, 14, 16],
  [11, 12, 13, 15, 16],
];

const series = (length: number, colourOf: (index: number) => Colour): Colour[] =>
  Array.from({ length }, (_, index) => colourOf(index));

/** Bits 2 to 0 are two thirds of red, green and blue, and bits 5 to 3 one third. */
function egaColour(bits: number): Colour {
  return [2, 1, 0].map((gun) => 42 * ((bits >> gun) & 1) + 21 * ((bits >> (gun + 3)) & 1));
}

/** A CGA monitor turns dark yellow into brown. */
function cgaColour(index: number): Colour {
  return egaColour(index === 6 ? 0x14 : (index & 7) | (index & 8 ? 0x38 : 0));
}

/** From blue through red and green. Each gun rises for four steps, stays for eight, falls for four, and rests. */
function wheel(levels: number[]): Colour[] {
  const level = (step: number): number => levels[Math.max(0, Math.min(4, step, 16 - step))];
  return series(24, (hue) => [hue, hue + 16, hue + 8].map((step) => level(step % 24)));
}

/** What a mode set loads into the DAC, from entry 0. */
export function defaultColours(table: VideoMode['dac']): number[] {
  switch (table) {
    case 'cga':
      return series(64, (index) => cgaColour((index & 7) | ((index >> 1) & 8))).flat();
    case 'ega':
      return series(64, egaColour).flat();
    case 'mono':
      return series(64, (index) => egaColour([0, 7, 0, 63][(index >> 3) & 3])).flat();
    default:
      return [
        ...series(16, cgaColour),
        ...GREYS.map((grey) => [grey, grey, grey]),
        ...WHEELS.flatMap(wheel),
        ...series(8, () => [0, 0, 0]),
      ].flat();
  }
}
