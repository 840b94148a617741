import { boot } from 'tercet';
import { describe, expect, it } from 'vitest';
import { assembleArm } from '../../../tools/arm/assemble.ts';
import { ARM_CHECKSUMS } from '../../../tools/bench/programs.ts';
import { assembleX86 } from '../../support/assemble.ts';
import { hasCommand, ROOT } from '../../support/needs.ts';
import { readFileSync } from 'node:fs';

const source = (name) => readFileSync(`${ROOT}/bench/dos/${name}`, 'utf8');

async function run(bytes, options) {
  const session = await boot(bytes, options);
  session.run({ time: '1000s' });
  return [session.output.trim(), session.stateHash()];
}

describe("the benchmark's programs print the checksums that the peers print", () => {
  it.skipIf(!hasCommand('nasm')).each([
    ['alu', 'F4AD'],
    ['vga', '2501'],
    ['calls', 'DC48'],
    ['smc', 'FC44'],
  ])('DOS %s, for ten passes, on both engines', async (name, checksum) => {
    const bytes = assembleX86(
      `%define ITER 10\n${source(`${name}.asm`).replace('%include "common.inc"', source('common.inc'))}`,
    );
    const interpreted = await run(bytes, { name: 'a.com', engine: 'interpreter' });
    expect(await run(bytes, { name: 'a.com' })).toEqual([checksum, interpreted[1]]);
  });

  it.skipIf(!hasCommand('arm-none-eabi-as', 'binutils-arm-none-eabi')).each(Object.entries(ARM_CHECKSUMS))(
    'ARM %s',
    async (name, checksum) => {
      const bytes = assembleArm(`.include "${name}.s"`, { assembler: ['-I', `${ROOT}/bench/riscos`] });
      expect((await run(bytes, { name: 'a,ff8' }))[0]).toBe(checksum);
    },
  );
});
