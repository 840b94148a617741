import { LIMITS } from './limits.ts';
import type { Stateful, StateFields } from './state.ts';

/** The time stamp of every file that comes from the host, whose own stamps would make runs differ. */
export const HOST_FILE_TIME = Date.UTC(1994, 0, 1);

const LONGEST_PATH = 1024;

export interface FileEntry {
  /** From the root, with `/` between names, in the letter case it was made with. */
  readonly path: string;
  readonly isDirectory: boolean;
  readonly size: number;
  /** Milliseconds since 1970, to be read as UTC. */
  modified: number;
  /** Whatever else the machine's filing system keeps about a file, such as attributes. */
  readonly tags: Record<string, number>;
}

interface StoredEntry extends FileEntry {
  path: string;
  size: number;
  /** May be longer than `size`, with zeros beyond it. */
  data: Uint8Array;
  /** `data` also belongs to a saved state or to the host, so it is copied before a write. */
  shared: boolean;
}

type SavedEntry = Omit<StoredEntry, 'shared' | 'size'>;

/**
 * The guest's disk, held in memory. Names keep their letter case and match in any. Paths are already
 * resolved: each machine turns its own syntax into them, and the root is the empty path.
 * An operation that cannot be done returns `undefined` or `false`, and changes nothing.
 */
export class GuestFiles implements Stateful {
  /** Goes up at each change, so that a host can tell when to store the files. It is not saved. */
  revision = 0;
  private entries = new Map<string, StoredEntry>();
  private usedBytes = 0;

  get freeBytes(): number {
    return LIMITS.diskBytes - this.usedBytes;
  }

  find(path: string): FileEntry | undefined {
    return this.entries.get(keyOf(path));
  }

  isDirectory(path: string): boolean {
    return path === '' || this.find(path)?.isDirectory === true;
  }

  /** Every entry, sorted by path. */
  all(): FileEntry[] {
    return [...this.entries.keys()].sort().map((key) => this.entries.get(key)!);
  }

  /** The entries of one directory, sorted by name. */
  list(directory: string): FileEntry[] {
    const key = keyOf(directory);
    return this.all().filter((entry) => keyOf(parentOf(entry.path)) === key);
  }

  /** A view of the content, good until the next change. Do not write to it. */
  read(file: FileEntry): Uint8Array {
    return (file as StoredEntry).data.subarray(0, file.size);
  }

  /** Makes or replaces a file, in a directory that exists. `data` is not copied, and is never changed. */
  put(path: string, data: Uint8Array, modified: number): FileEntry | undefined {
    const existing = this.entries.get(keyOf(path));
    if (existing?.isDirectory || data.length - (existing?.size ?? 0) > this.freeBytes) return undefined;
    const file = existing ?? this.add(path, false, modified);
    if (!file) return undefined;
    this.usedBytes += data.length - file.size;
    this.revision++;
    return Object.assign(file, { data, size: data.length, shared: true, modified });
  }

  makeDirectory(path: string, modified: number): FileEntry | undefined {
    return this.add(path, true, modified);
  }

  /** Writes into a file, which grows as needed. False means that the disk is full. */
  write(file: FileEntry, offset: number, bytes: Uint8Array): boolean {
    if (!this.resize(file, Math.max(file.size, offset + bytes.length))) return false;
    (file as StoredEntry).data.set(bytes, offset);
    return true;
  }

  /** Cuts a file short, or extends it with zeros. False means that the disk is full. */
  resize(file: FileEntry, size: number): boolean {
    const stored = this.entries.get(keyOf(file.path));
    if (stored !== file || size - stored.size > this.freeBytes) return false;
    if (stored.shared || size > stored.data.length || size < stored.size) {
      const room = size > stored.size ? Math.min(size + (size >> 1), stored.size + this.freeBytes) : size;
      const data = new Uint8Array(room);
      data.set(stored.data.subarray(0, Math.min(size, stored.size)));
      Object.assign(stored, { data, shared: false });
    }
    this.usedBytes += size - stored.size;
    stored.size = size;
    this.revision++;
    return true;
  }

  /** Removes a file or an empty directory. */
  remove(path: string): boolean {
    const entry = this.find(path);
    if (!entry || (entry.isDirectory && this.list(path).length > 0)) return false;
    this.entries.delete(keyOf(path));
    this.usedBytes -= entry.size;
    this.revision++;
    return true;
  }

  /** Moves a file, or a directory with all that it holds, to a name that is free. */
  rename(from: string, to: string): boolean {
    const source = this.find(from);
    const inside = `${keyOf(from)}/`;
    if (!source || !this.canHold(to) || keyOf(to).startsWith(inside)) return false;
    if ((this.find(to) ?? source) !== source) return false;
    const oldLength = source.path.length;
    const newPath = this.spell(to);
    for (const [key, entry] of [...this.entries]) {
      if (entry !== source && !key.startsWith(inside)) continue;
      this.entries.delete(key);
      entry.path = newPath + entry.path.slice(oldLength);
      this.entries.set(keyOf(entry.path), entry);
    }
    this.revision++;
    return true;
  }

  /** Restoring makes new entries, so a machine remembers an open file by its path. */
  syncState(state: StateFields): void {
    const saved = state.frozen('entries', state.restoring ? [] : this.all().map((entry) => this.share(entry)));
    if (!state.restoring) return;
    this.entries = new Map();
    this.usedBytes = 0;
    for (const entry of saved) {
      this.entries.set(keyOf(entry.path), { ...entry, tags: { ...entry.tags }, size: entry.data.length, shared: true });
      this.usedBytes += entry.data.length;
    }
    this.revision++;
  }

  private share(entry: FileEntry): SavedEntry {
    (entry as StoredEntry).shared = true;
    const { path, isDirectory, modified, tags } = entry;
    return { path, isDirectory, modified, tags: { ...tags }, data: this.read(entry) };
  }

  private add(path: string, isDirectory: boolean, modified: number): StoredEntry | undefined {
    if (!this.canHold(path) || this.find(path) || this.entries.size >= LIMITS.diskFiles) return undefined;
    const data = new Uint8Array(0);
    const entry = { path: this.spell(path), isDirectory, modified, tags: {}, size: 0, data, shared: false };
    this.entries.set(keyOf(path), entry);
    this.revision++;
    return entry;
  }

  private canHold(path: string): boolean {
    return path.length <= LONGEST_PATH && path.split('/').every(isPlainName) && this.isDirectory(parentOf(path));
  }

  /** The path with its directories in the letter case that they already have. */
  private spell(path: string): string {
    const parent = this.find(parentOf(path));
    return parent ? `${parent.path}/${nameOf(path)}` : path;
  }
}

/** A name that cannot lead out of its directory on any host. */
export function isPlainName(name: string): boolean {
  // eslint-disable-next-line no-control-regex
  return name !== '' && name !== '.' && name !== '..' && !/[\x00-\x1f/\\:]/.test(name);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function keyOf(path: string): string {
  return path.toLowerCase();
}
