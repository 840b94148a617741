import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './needs.ts';

export const CLI = join(ROOT, 'dist/cli.cjs');

/** A folder of a test's own, and the command run in it. Words are parted by spaces, or given as an array. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tercet-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const wordsOf = (line) => (Array.isArray(line) ? line : line.split(' '));
  const space = {
    folder,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name)),
    text: (name) => readFileSync(join(folder, name), 'utf8'),
    write(name, content) {
      mkdirSync(dirname(space.path(name)), { recursive: true });
      writeFileSync(space.path(name), content);
    },
    tercet: (line, { node = [], ...options } = {}) =>
      spawnSync(process.execPath, [...node, CLI, ...wordsOf(line)], {
        cwd: folder,
        encoding: 'utf8',
        maxBuffer: 1 << 28,
        ...options,
      }),
    start(line) {
      const child = spawn(process.execPath, [CLI, ...wordsOf(line)], { cwd: folder });
      onTestFinished(() => void child.kill('SIGKILL'));
      return child;
    },
  };
  for (const [name, content] of Object.entries(files)) space.write(name, content);
  return space;
}

export const hexBytes = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
