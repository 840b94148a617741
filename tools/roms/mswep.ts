import { packagePath } from '../../src/node/package.ts';
import { nasm } from './nasm.ts';

export function build(): Uint8Array {
  return nasm(packagePath('roms/mswep/mswep.asm'));
}
