import { nameOf, parentOf, type FileEntry, type GuestFiles } from '../../core/files.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { dateOf, guestName, hostName, TEXT, typeOf } from './file-names.ts';

const FIRST_HANDLE = 255;
const MOST_OPEN_FILES = 64;
const CYCLES_PER_ENTRY = 200;

export interface Channel {
  readonly handle: number;
  readonly path: string;
  readonly writable: boolean;
  position: number;
  /** A read has met the end, so the next is an error. */
  pastEnd: boolean;
}

export const discFull = (): OsError => new OsError(0xc6, 'Disc full');
export const notFound = (name: string): OsError => new OsError(0xd6, `File '${name}' not found`);

/** The one filing system: RISC OS's names, types and handles over the guest's disk. */
export class Filing implements Stateful {
  /** The currently selected directory, and the program's own. Both are paths on the disk. */
  directory = '';
  home = '';
  private channels: Channel[] = [];

  constructor(private readonly os: Archimedes) {}

  get files(): GuestFiles {
    return this.os.chassis.files;
  }

  list(directory: string): FileEntry[] {
    this.os.clock.spend(CYCLES_PER_ENTRY * this.files.all().length);
    return this.files.list(directory);
  }

  /** The path of the object with a RISC OS name. The root, which has no entry, is the empty path. */
  resolve(name: string): string | undefined {
    // No Obey file has run, so any <Something$Dir> or path prefix is taken to be the program's directory.
    const rest = name.replace(/^(<[^>]*>|[^.:]+:(?![:$]))\.?/, '');
    const parts = rest.replace(/^[^.]*:[^.$]*\.?/, '').split('.');
    let path: string | undefined = rest === name ? this.directory : this.home;
    for (const part of rest === '' ? [] : parts) {
      if (path === undefined || !this.files.isDirectory(path)) return undefined;
      if (part === '$' || part === '&') path = '';
      else if (part === '^') path = parentOf(path);
      else if (part !== '@') path = this.list(path).find((entry) => matches(part, guestName(nameOf(entry.path))))?.path;
    }
    return path;
  }

  find(name: string): FileEntry | undefined {
    const path = this.resolve(name);
    return path === undefined ? undefined : this.files.find(path);
  }

  findFile(name: string): FileEntry {
    const file = this.find(name);
    if (!file) throw notFound(name);
    if (file.isDirectory) throw new OsError(0xa8, `'${name}' is a directory`);
    return file;
  }

  /** The path that a new object of this name would have. */
  newPath(name: string, type = TEXT): string {
    const split = Math.max(name.lastIndexOf('.'), name.lastIndexOf(':'));
    const leaf = name.slice(split + 1);
    const parent = split < 0 ? this.directory : this.resolve(name.slice(0, name[split] === ':' ? split + 1 : split));
    if (parent === undefined || !this.files.isDirectory(parent)) throw notFound(name);
    if (!/^[^ "#$%&*@\\^|<>]+$/.test(leaf) || /^\/+$/.test(leaf)) throw new OsError(0xcc, 'Bad file name');
    return (parent && `${parent}/`) + hostName(leaf, type);
  }

  /** Makes or replaces a file. */
  save(name: string, data: Uint8Array, load: number, exec: number): FileEntry {
    const path = this.find(name) ? this.closed(this.findFile(name)).path : this.newPath(name);
    const file = this.files.put(path, data, this.os.time.date);
    if (!file) throw discFull();
    this.setAddresses(file, load, exec);
    return file;
  }

  setAddresses(file: FileEntry, load: number, exec: number): void {
    if (file.isDirectory) return;
    const type = typeOf(load);
    const name = nameOf(file.path);
    const oldPath = file.path;
    this.files.rename(oldPath, oldPath.slice(0, -name.length) + hostName(guestName(name), type ?? TEXT));
    this.channels = this.channels.map((open) => (open.path === oldPath ? { ...open, path: file.path } : open));
    if (type === undefined) return void Object.assign(file.tags, { load, exec });
    file.modified = dateOf(load, exec);
    delete file.tags.load;
    delete file.tags.exec;
  }

  /** Refuses a file that is open, or a directory that holds one. */
  closed(file: FileEntry): FileEntry {
    const isOpen = this.channels.some(({ path }) => `${path}/`.startsWith(`${file.path}/`));
    if (isOpen) throw new OsError(0xc2, 'File open');
    return file;
  }

  open(file: FileEntry, writable: boolean): number {
    if (this.channels.length >= MOST_OPEN_FILES) throw new OsError(0xc0, 'Too many open files');
    if (writable || this.channels.some((open) => open.writable && open.path === file.path)) this.closed(file);
    let handle = FIRST_HANDLE;
    while (this.channels.some((open) => open.handle === handle)) handle--;
    this.channels.push({ handle, path: file.path, writable, position: 0, pastEnd: false });
    return handle;
  }

  /** Handle 0 closes every file. */
  close(handle: number): void {
    if (handle !== 0) this.channel(handle);
    this.channels = this.channels.filter((open) => handle !== 0 && open.handle !== handle);
  }

  channel(handle: number, toWrite = false): [Channel, FileEntry] {
    const channel = this.channels.find((open) => open.handle === handle);
    const file = channel && this.files.find(channel.path);
    if (!channel || !file) throw new OsError(0xde, 'Channel');
    if (toWrite && !channel.writable) throw new OsError(0xc1, 'Not open for update');
    return [channel, file];
  }

  syncState(state: StateFields): void {
    this.directory = state.string('directory', this.directory);
    this.home = state.string('home', this.home);
    this.channels = state.data('channels', this.channels);
  }
}

/** `#` stands for any one character, and `*` for any number. Letter case does not count. */
export function matches(pattern: string, name: string): boolean {
  const wanted = pattern.toLowerCase();
  const text = name.toLowerCase();
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (wanted[next] === '*') [star, resume] = [next++, at];
    else if (wanted[next] === '#' || wanted[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star < 0) return false;
    else [at, next] = [++resume, star + 1];
  }
  return /^\**$/.test(wanted.slice(next));
}
