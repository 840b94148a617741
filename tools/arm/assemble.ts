import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface ArmBuild {
  /** More options for the assembler, such as `-I` and `--defsym`. */
  readonly assembler?: readonly string[];
  readonly linker?: readonly string[];
  /** Keeps the linked ELF file, where otherwise the result is a RISC OS Absolute. */
  readonly elf?: boolean;
}

/** Assembles ARM2 source with GNU binutils (Debian: binutils-arm-none-eabi). */
export function assembleArm(source: string, { assembler = [], linker, elf }: ArmBuild = {}): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'tercet-arm-'));
  const [object, output] = [join(folder, 'program.o'), join(folder, 'program')];
  try {
    execFileSync('arm-none-eabi-as', ['-march=armv2', ...assembler, '-o', object], { input: `${source}\n` });
    execFileSync('arm-none-eabi-ld', [...(linker ?? ['-Ttext=0x8000', '-e', '0x8000']), object, '-o', output]);
    if (!elf) execFileSync('arm-none-eabi-objcopy', ['-O', 'binary', output]);
    return new Uint8Array(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
