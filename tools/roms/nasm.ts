import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** Assembles a flat binary. Its includes lie beside it. */
export function nasm(source: string): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'tercet-nasm-'));
  try {
    const output = join(folder, 'out');
    execFileSync('nasm', ['-f', 'bin', '-Werror', '-o', output, basename(source)], {
      cwd: dirname(source),
      stdio: 'pipe',
    });
    return new Uint8Array(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
