import { boot } from 'tercet';
import { describe, expect, it } from 'vitest';
import { assembleArm } from '../../../tools/arm/assemble.ts';
import { ARM_CHECKSUMS } from '../../../tools/bench/programs.ts';
import { assembleX86 } from '../../support/assemble.ts';
import { hasCommand, ROOT } from '../../support/needs.ts';
import { readFileSync } from 'node:fs';

const source = (name) => readFileSync(`${ROOT}/bench/dos/${name}`, 'utf8');
const shortened = (name, passes) =>
  assembleX86(
    `%define ITER ${passes}\n${source(`${name}.asm`).replace('%include "common.inc"', source('common.inc'))}`,
  );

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
    const bytes = shortened(name, 10);
    const interpreted = await run(bytes, { name: 'a.com', engine: 'interpreter' });
    expect(await run(bytes, { name: 'a.com' })).toEqual([checksum, interpreted[1]]);
  });

  it.skipIf(!hasCommand('nasm'))('DOS wide, whose code is compiled only about once', async () => {
    const bytes = shortened('wide', 800);
    const session = await boot(bytes, { name: 'a.com' });
    session.run();
    expect([session.output.trim(), session.stateHash()]).toEqual([
      '776F',
      (await run(bytes, { name: 'a.com', engine: 'interpreter' }))[1],
    ]);
    const { regions, compiledInstructions } = session.processor.compiler;
    const compiledBytes = regions.all.flatMap((region) => region.bytes).reduce((sum, span) => sum + span.length, 0);
    expect(compiledInstructions / session.instructions).toBeGreaterThan(0.5);
    expect(compiledBytes).toBeLessThan(1.25 * bytes.length);
  });

  it.skipIf(!hasCommand('arm-none-eabi-as', 'binutils-arm-none-eabi')).each(Object.entries(ARM_CHECKSUMS))(
    'ARM %s',
    async (name, checksum) => {
      const bytes = assembleArm(`.include "${name}.s"`, { assembler: ['-I', `${ROOT}/bench/riscos`] });
      expect((await run(bytes, { name: 'a,ff8' }))[0]).toBe(checksum);
    },
  );
});
