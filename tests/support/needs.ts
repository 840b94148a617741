import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');

/** For `describe.skipIf(!available(…))`. Says what is missing; where nothing may be skipped, fails instead. */
export function available(present, advice) {
  if (present) return true;
  if (process.env.TERCET_NO_SKIP) throw new Error(`This suite may not be skipped: ${advice}`);
  console.warn(`Skipped: ${advice}`);
  return false;
}

export const isInstalled = (command) => !spawnSync(command, ['--version'], { stdio: 'ignore' }).error;

export function hasCommand(command, debianPackage = command) {
  return available(isInstalled(command), `install ${command} (Debian: ${debianPackage})`);
}

/** The Python that has Unicorn, if any. */
export function pythonWithUnicorn() {
  const python = ['/usr/bin/python3', 'python3'].find((name) => spawnSync(name, ['-c', 'import unicorn']).status === 0);
  return available(python, 'install Unicorn for Python (Debian: python3-unicorn)') ? python : undefined;
}

/** The folder of one processor's vectors, if it is there. */
export function vectorFolder(processor) {
  const folder = join(process.env.TERCET_VECTORS ?? join(ROOT, '../shared/vectors'), processor);
  if (existsSync(folder)) return folder;
  console.warn(`Skipped: set TERCET_VECTORS to a folder that holds the ${processor} vectors`);
  return undefined;
}

/** Other people's programs and ROMs are never part of the project; a variable names their folder. */
export function programsFolder(subfolder) {
  const root = process.env.TERCET_PROGRAMS;
  if (root && existsSync(join(root, subfolder))) return join(root, subfolder);
  console.warn(`Skipped: set TERCET_PROGRAMS to a folder that holds ${subfolder}`);
  return undefined;
}
