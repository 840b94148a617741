import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path inside the installed package, or the checkout. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('tercet/package.json')), ...parts);
}
