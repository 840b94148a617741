import { InputError } from './errors.ts';

const MIB = 1024 * 1024;

/** The most that Tercet accepts of each kind of input. */
export const LIMITS = {
  programBytes: 16 * MIB,
  scriptBytes: 64 * MIB,
  diskBytes: 256 * MIB,
  diskFiles: 10_000,
  stateBytes: 64 * MIB,
  imageSide: 4096,
} as const;

/** Refuses `what` when its size is over a limit. Call it before the memory is spent. */
export function checkSize(what: string, size: number, limit: number): void {
  if (size > limit) throw new InputError(`${what} is over the limit of ${limit / MIB} MiB`);
}
