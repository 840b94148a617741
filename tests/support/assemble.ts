import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nasm } from '../../tools/roms/nasm.ts';

/** Lines may be parted by ` / `. */
export function assembleX86(source) {
  const folder = mkdtempSync(join(tmpdir(), 'tercet-test-'));
  try {
    writeFileSync(join(folder, 'test.asm'), source.replaceAll(' / ', '\n'));
    return nasm(join(folder, 'test.asm'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
