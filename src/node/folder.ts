// The only ways between the guest's disk and the host's. Neither follows a symbolic link.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../emu/core/errors.ts';
import { isPlainName } from '../../emu/core/files.ts';
import { checkSize, LIMITS } from '../../emu/core/limits.ts';
import { sameBytes } from '../formats/bytes.ts';
import { checkFileCount, isFolder, NO_BYTES, type Disk } from '../formats/disk.ts';
import { blaming, quote } from '../formats/text.ts';
import { isZip, readZip } from '../formats/zip.ts';
import { atMost, onFile, readInput } from './read.ts';
import { writeOutput } from './write.ts';

export function isHostFolder(path: string): boolean {
  return onFile(path, () => fs.statSync(path)).isDirectory();
}

/** Reads a folder or a zip. `warn` is told of each file that the guest will not see. */
export function readDisk(root: string, warn: (message: string) => void): Disk {
  if (!isHostFolder(root)) {
    const bytes = readInput(root, atMost('the zip', LIMITS.diskBytes));
    if (!isZip(bytes)) throw new InputError(`${root}: this is neither a folder nor a zip`);
    return blaming(root, () => readZip(bytes));
  }
  const read = (path: string): Uint8Array => onFile(join(root, path), () => fs.readFileSync(join(root, path)));
  return new Map(listFolder(root, warn).map((path) => [path, isFolder(path) ? NO_BYTES : read(path)]));
}

/** Checks the limits before any file is read. */
function listFolder(root: string, warn: (message: string) => void): string[] {
  const paths = new Map<string, string>();
  let size = 0;
  const visit = (folder: string): void => {
    for (const name of onFile(join(root, folder), () => fs.readdirSync(join(root, folder))).sort()) {
      const path = folder + name;
      const info = fs.lstatSync(join(root, path), { throwIfNoEntry: false });
      const twin = paths.get(path.toLowerCase());
      const skip = (why: string): void => warn(`the guest will not see ${join(root, path)}: ${why}`);
      if (!info || !isPlainName(name)) skip('no guest can spell its name');
      else if (!info.isFile() && !info.isDirectory()) skip('it is a link or a device');
      else if (twin) skip(`its name is the same as ${twin} but for letter case`);
      else {
        paths.set(path.toLowerCase(), info.isDirectory() ? `${path}/` : path);
        checkFileCount(`${root}: the folder`, paths.size);
        checkSize(`${root}: the folder`, (size += info.isFile() ? info.size : 0), LIMITS.diskBytes);
        if (info.isDirectory()) visit(`${path}/`);
      }
    }
  };
  visit('');
  return [...paths.values()];
}

/**
 * Makes the guest's changes in a folder: only what differs between `before` and `after` is touched.
 * It writes all that it can before it complains, and removes nothing unless everything was written.
 */
export function writeBack(root: string, before: Disk, after: Disk): void {
  const oldPaths = new Map([...before.keys()].map((path) => [path.toLowerCase(), path]));
  const kept = new Set<string>();
  const problems: string[] = [];
  const attempt = (path: string, action: (hostPath: string) => void): void => {
    try {
      const hostPath = confine(root, path);
      onFile(hostPath, () => action(hostPath));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
    }
  };
  // A name that only changed its letter case keeps the old one: some hosts cannot hold both.
  const spell = (path: string): string => {
    const cut = path.lastIndexOf('/', path.length - 2) + 1;
    return oldPaths.get(path.toLowerCase()) ?? (cut > 0 ? spell(path.slice(0, cut)) + path.slice(cut) : path);
  };
  for (const [guestPath, bytes] of after) {
    const path = spell(guestPath);
    const old = before.get(path);
    kept.add(path);
    if (old && sameBytes(old, bytes)) continue;
    attempt(path, (hostPath) =>
      isFolder(path) ? fs.mkdirSync(hostPath, { recursive: true }) : writeOutput(hostPath, bytes),
    );
  }
  const removed = problems.length > 0 ? [] : [...before.keys()].filter((path) => !kept.has(path));
  for (const path of removed.sort().reverse()) {
    attempt(path, (hostPath) => {
      if (!isFolder(path)) fs.rmSync(hostPath, { force: true });
      else if (fs.readdirSync(hostPath).length === 0) fs.rmdirSync(hostPath);
    });
  }
  if (problems.length > 0) throw new InputError(`not all of the guest's changes were written: ${problems[0]}`);
}

/** The host's path for a guest's, provided that no part of it leads anywhere else. */
function confine(root: string, path: string): string {
  let hostPath = root;
  for (const name of path.replace(/\/$/, '').split('/')) {
    // Windows drops trailing dots and spaces, which would make `.. ` the parent.
    if (!isPlainName(name) || /^[. ]+$/.test(name)) throw new InputError(`${quote(path)} is not a safe name`);
    hostPath = join(hostPath, name);
    const info = onFile(hostPath, () => fs.lstatSync(hostPath, { throwIfNoEntry: false }));
    if (info && !info.isFile() && !info.isDirectory()) throw new InputError(`${hostPath} is a link or a device`);
  }
  return hostPath;
}
