// Where the library finds a program by name, in Node. src/web/host.ts does the same in a browser.
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../emu/core/errors.ts';
import { findGame, GAMES } from '../session/games.ts';
import { checkProgramSize, gameSource, type ProgramSource } from '../session/program.ts';
import { packagePath } from './package.ts';
import { readInput } from './read.ts';

export function readProgram(program: string | URL): ProgramSource {
  const path = program instanceof URL ? fileURLToPath(program) : program;
  if (typeof path !== 'string' || path === '') throw new InputError('a program is a name, a path or a Uint8Array');
  const game = findGame(path);
  if (game) return gameSource(game, readInput(packagePath('roms', GAMES[game].path), checkProgramSize));
  return { name: basename(path), bytes: readInput(path, checkProgramSize) };
}
