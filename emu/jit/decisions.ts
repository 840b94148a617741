// A choice among many, made by comparisons. A table would make it with one indirect jump, and a host's processor
// foresees a long run of those far less well than it does conditional branches.
import { below, ifThen, type Code, type Value } from './wasm.ts';

/** Each case counts for at least this share of an average one, so that none lies very deep. */
const LEAST_SHARE = 1 / 32;

export interface Case {
  /** It ends with a branch. */
  readonly code: Code;
  /** How often it is expected. */
  readonly weight: number;
}

/**
 * Runs the case that a held index picks, or the last if it is beyond them. The likelier a case, the fewer its
 * comparisons.
 */
export function decide(index: Value, cases: readonly Case[]): Code {
  const least = 1 + (LEAST_SHARE * cases.reduce((sum, { weight }) => sum + weight, 0)) / cases.length;
  const weightBefore = [0];
  for (const [place, { weight }] of cases.entries()) weightBefore.push(weightBefore[place] + weight + least);
  const among = (first: number, end: number): Code => {
    if (end - first === 1) return cases[first].code;
    const twiceHalfway = weightBefore[first] + weightBefore[end];
    let middle = first + 1;
    while (middle < end - 1 && weightBefore[middle] + weightBefore[middle + 1] < twiceHalfway) middle++;
    return [ifThen(below(index, middle), among(first, middle)), among(middle, end)];
  };
  return among(0, cases.length);
}
