import { createRequire } from 'node:module';

/** Stands in for the portable SHA-256, which takes a tenth of a second over a frame or a ROM before it is warm. */
export function sha256(bytes: Uint8Array): Uint8Array {
  // Most commands hash nothing, and need not wait for this to load.
  const { createHash } = createRequire(import.meta.url)('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(bytes).digest();
}
