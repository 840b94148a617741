import { basename, join } from 'node:path';
import { toTransferFile } from '../../emu/hp49/transfer-file.ts';
import { artSource, parseArt } from '../diamonds/art.ts';
import { levelSource, parseLevels } from '../diamonds/levels.ts';
import { assemble, readSource, type Assembly } from '../sasm/assemble.ts';

export const FOLDER = join(import.meta.dirname, '../../roms/diamonds');

export function readGameFile(name: string): string {
  return readSource(join(FOLDER, name));
}

/** Assembles the game, with its text pictures turned into source. */
export function assembleGame(levelText = readGameFile('levels.txt')): Assembly {
  const converted: Record<string, string> = {
    'art.txt': artSource(parseArt(readGameFile('art.txt'), 'roms/diamonds/art.txt')),
    'levels.txt': levelSource(parseLevels(levelText, 'roms/diamonds/levels.txt')),
  };
  const readFile = (path: string): string => converted[basename(path)] ?? readSource(path);
  return assemble(readGameFile('diamonds.a'), { file: join(FOLDER, 'diamonds.a'), readFile });
}

export function build(): Uint8Array {
  return toTransferFile(assembleGame().nibbles);
}
