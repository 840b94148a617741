import { readFileSync } from 'node:fs';
import { assembleArm } from '../arm/assemble.ts';

export function build(): Uint8Array {
  return assembleArm(readFileSync(new URL('../../roms/sweeper/sweeper.s', import.meta.url), 'utf8'));
}
