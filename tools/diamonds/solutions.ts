import type { Steering } from './model.ts';

/** A state of the two move keys, held for so many steps of the ball. */
export interface Stroke {
  readonly steering: Steering;
  readonly steps: number;
}

/** For F1, neither key, and F6. */
const SIGNS = '<.>';

/** A line for each level, such as `<16.8>24`. */
export function formatSolutions(solutions: readonly Stroke[][]): string {
  const format = ({ steering, steps }: Stroke): string => SIGNS[steering + 1] + steps;
  return solutions.map((strokes) => `${strokes.map(format).join('')}\n`).join('');
}

export function parseSolutions(text: string): Stroke[][] {
  const parse = ([, sign, steps]: string[]): Stroke => ({
    steering: (SIGNS.indexOf(sign) - 1) as Steering,
    steps: Number(steps),
  });
  return text
    .trim()
    .split('\n')
    .map((line) => Array.from(line.matchAll(/([<.>])(\d+)/g), parse));
}
