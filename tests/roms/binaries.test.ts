import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { GAMES } from '../../src/session/games.ts';
import { buildGame } from '../../tools/roms/games.ts';
import { hasCommand, ROOT } from '../support/needs.ts';

const hasNasm = hasCommand('nasm');

describe.each([
  ['msweep', 256, hasNasm],
  ['mswep', 65280, hasNasm],
  ['sweeper', 1024, hasCommand('arm-none-eabi-as', 'binutils-arm-none-eabi')],
  ['diamonds', 13783, true],
])('the binary of %s', (game, limit, canBuild) => {
  const committed = readFileSync(join(ROOT, 'roms', GAMES[game].path));

  it(`has at most ${limit} bytes`, () => expect(committed.length).toBeLessThanOrEqual(limit));

  it.skipIf(!canBuild)('is what its source builds', async () => {
    expect(Buffer.from(await buildGame(game))).toEqual(committed);
  });
});
