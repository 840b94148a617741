import { InputError } from '../../emu/core/errors.ts';
import { GuestFiles, HOST_FILE_TIME, parentOf } from '../../emu/core/files.ts';
import { checkSize, LIMITS } from '../../emu/core/limits.ts';
import { sha256Hex } from './bytes.ts';
import { encodeText, quote } from './text.ts';

/** Files by path, with `/` between names. A path that ends in `/` is a folder, and has no bytes. */
export type Disk = Map<string, Uint8Array>;

export const NO_BYTES = new Uint8Array(0);

export function isFolder(path: string): boolean {
  return path.endsWith('/');
}

export function checkFileCount(what: string, count: number): void {
  if (count > LIMITS.diskFiles) throw new InputError(`${what} is over the limit of 10,000 files`);
}

/** The disk's own spelling of a path that is given in any letter case. */
export function findOnDisk(disk: Disk, path: string): string | undefined {
  const wanted = path.replaceAll('\\', '/').toLowerCase();
  return [...disk.keys()].find((candidate) => candidate.toLowerCase() === wanted);
}

export function mountDisk(disk: Disk): GuestFiles {
  checkFileCount('the disk', disk.size);
  const size = [...disk.values()].reduce((total, bytes) => total + bytes.length, 0);
  checkSize('the disk', size, LIMITS.diskBytes);
  const files = new GuestFiles();
  const makeFolder = (path: string): boolean =>
    files.isDirectory(path) || (makeFolder(parentOf(path)) && !!files.makeDirectory(path, HOST_FILE_TIME));
  for (const path of [...disk.keys()].sort()) {
    const twin = files.find(path);
    if (twin) throw new InputError(`the guest cannot tell ${quote(path)} from ${quote(twin.path)}; rename one`);
    const fits = path.length <= 1024 && makeFolder(parentOf(path));
    if (!fits || !(isFolder(path) || files.put(path, disk.get(path)!, HOST_FILE_TIME))) {
      throw new InputError(`the guest's disk cannot hold a file named ${quote(path)}`);
    }
  }
  return files;
}

/** A copy of what is on the guest's disk now. */
export function copyDisk(files: GuestFiles): Disk {
  return new Map(
    files.all().map((file) => (file.isDirectory ? [`${file.path}/`, NO_BYTES] : [file.path, files.read(file).slice()])),
  );
}

/** Names a set of files: the SHA-256 of a sorted list of their hashes and paths. */
export function hashDisk(disk: Disk): string {
  const paths = [...disk.keys()].filter((path) => !isFolder(path)).sort();
  return sha256Hex(encodeText(paths.map((path) => `${sha256Hex(disk.get(path)!)}  ${path}\n`).join('')));
}
