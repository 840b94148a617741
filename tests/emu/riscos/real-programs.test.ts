import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boot } from 'tercet';
import { describe, expect, it } from 'vitest';
import { programsFolder } from '../../support/needs.ts';

const folder = programsFolder('riscos');

/** The hash of every tenth frame, and the state at the end. */
async function film(name, engine, play = () => {}) {
  const session = await boot(join(folder, name), { cpu: 'arm2', engine });
  session.run({ frames: 100 });
  const hashes = Array.from({ length: 20 }, (_, shot) => {
    play(session, shot);
    session.run({ frames: 10 });
    return session.frameHash();
  });
  expect([session.fault, session.unsupported]).toEqual([undefined, []]);
  return { session, hashes, state: session.stateHash() };
}

function fly({ mouse }, shot) {
  if (shot === 0) mouse.down('left');
  if (shot === 4) mouse.moveBy(10, -20);
}

describe.skipIf(!folder)("other people's RISC OS programs", () => {
  it.each(['Lander,ff8', 'LanderPacked.bin'])('%s takes off, alike on both engines', async (name) => {
    const flight = await film(name, 'interpreter', fly);
    const { pixels } = flight.session.frame();
    // High above the landscape, nearly all is black sky.
    const lit = new Uint32Array(pixels.buffer).filter((colour) => colour & 0xffffff).length;
    expect([new Set(flight.hashes).size > 15, lit < 8000, flight.session.screenText()[0]]).toEqual([
      true,
      true,
      expect.stringContaining('Lander'),
    ]);
    expect(await film(name, 'jit', fly)).toMatchObject({ hashes: flight.hashes, state: flight.state });
  });

  it('globe animates, alike on both engines', async () => {
    const { hashes, state } = await film('globe,ff8', 'interpreter');
    expect(new Set(hashes).size).toBe(20);
    expect(await film('globe,ff8', 'jit')).toMatchObject({ hashes, state });
  });

  const greetings = ['', '_s', '_n', '_c', '_i', '_pp'].map((suffix) => `hello_world${suffix}`);
  const conversions = 'hex cardinal integer spacedcardinal spacedinteger binary filesize netstation'
    .split(' ')
    .map((name) => `convert${name}`);

  it.each([...greetings, ...conversions, 'binary_to_decimal', 'readunsigned', 'swifromnumber', 'swifromstring'])(
    'riscos-tests: %s',
    async (name) => {
      const tests = join(folder, 'riscos-tests/testcode');
      const session = await boot(join(tests, `bin/${name},ffc`));
      const expected = readFileSync(join(tests, 'expect/core', name.replace(/(?<=world)_.*/, '')), 'latin1').replaceAll(
        '\r',
        '',
      );
      expect(session.run()).toBe('exit');
      // RISC OS 3.1 has no Socket module.
      expect(session.output).toBe(expected.replace(/^000[46]1212$/gm, 'Error: [&000001E6] SWI name not known'));
    },
  );
});
