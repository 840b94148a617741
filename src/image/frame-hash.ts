import type { Frame } from '../../emu/core/frame.ts';
import { bytesOf, joinBytes, sha256Hex } from '../formats/bytes.ts';

/** The first sixteen digits of the SHA-256 of the width, the height (32 bits each) and the pixels. */
export function hashFrame({ width, height, pixels }: Frame): string {
  return sha256Hex(joinBytes([bytesOf(Uint32Array.of(width, height)), pixels])).slice(0, 16);
}
