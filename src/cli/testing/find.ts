import { readdirSync } from 'node:fs';
import { join, normalize, sep } from 'node:path';
import { InputError } from '../../../emu/core/errors.ts';
import { quote } from '../../formats/text.ts';
import { isHostFolder } from '../../node/folder.ts';
import { onFile } from '../../node/read.ts';

/** The scripts in some files and folders, in an order that is the same on every host. */
export function findScripts(paths: readonly string[], grep: string | undefined): string[] {
  const found = [...new Set(paths.flatMap((path) => (isHostFolder(path) ? scriptsIn(path) : [normalize(path)])))];
  if (found.length === 0) throw new InputError(`there is no *.tercet script in ${paths.join(', ')}`);
  const pattern = toPattern(grep ?? '');
  const matching = found.filter((path) => pattern.test(portable(path)));
  if (matching.length === 0) throw new InputError(`no script's path matches --grep ${quote(grep!)}`);
  return matching.sort((a, b) => (portable(a) < portable(b) ? -1 : 1));
}

/** Deals the scripts out like cards, so that each shard gets some of every folder. */
export function takeShard(scripts: readonly string[], shard = '1/1'): string[] {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(shard) ?? []).slice(1).map(Number);
  if (!(index >= 1 && index <= count)) throw new InputError(`--shard is like 1/4, from 1 up, not ${quote(shard)}`);
  return scripts.filter((_, position) => position % count === index - 1);
}

export function portable(path: string): string {
  return path.split(sep).join('/');
}

function scriptsIn(folder: string): string[] {
  return onFile(folder, () => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return scriptsIn(join(folder, entry.name));
    return /\.tercet$/i.test(entry.name) ? [join(folder, entry.name)] : [];
  });
}

function toPattern(text: string): RegExp {
  try {
    return new RegExp(text, 'i');
  } catch {
    throw new InputError(`--grep takes a regular expression, and ${quote(text)} is not one`);
  }
}
