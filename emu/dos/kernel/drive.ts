import { nameOf, parentOf, type FileEntry, type GuestFiles } from '../../core/files.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Pc } from '../pc.ts';
import { ErrorCode, fail } from './errors.ts';
import { matches, pack, shortNames, unpack } from './names.ts';

/** Counted from 1 for A. */
export const DRIVE_C = 3;

export const enum Attribute {
  ReadOnly = 0x01,
  Hidden = 0x02,
  System = 0x04,
  Volume = 0x08,
  Directory = 0x10,
  Archive = 0x20,
}

const CYCLES_PER_ENTRY = 100;
const LONGEST_DIRECTORY = 64;

export interface DirectoryEntry {
  /** Packed. */
  readonly name: string;
  readonly file: FileEntry;
}

/** A packed name, perhaps with wildcards, in a directory of the guest's files. The root itself has an empty name. */
export interface Place {
  readonly directory: string;
  readonly name: string;
}

export function attributesOf(file: FileEntry): number {
  return file.isDirectory
    ? Attribute.Directory | (file.tags.dosAttributes ?? 0)
    : (file.tags.dosAttributes ?? Attribute.Archive);
}

/** As a directory entry holds it: the date in the high word, and the time in the low. */
export function packTime(time: number): number {
  const date = new Date(time);
  const day = ((date.getUTCFullYear() - 1980) << 9) | ((date.getUTCMonth() + 1) << 5) | date.getUTCDate();
  return (day << 16) | (date.getUTCHours() << 11) | (date.getUTCMinutes() << 5) | (date.getUTCSeconds() >> 1);
}

export function unpackTime(day: number, time: number): number {
  return Date.UTC(1980 + (day >> 9), ((day >> 5) & 15) - 1, day & 31, time >> 11, (time >> 5) & 63, 2 * (time & 31));
}

/** Drive C: the guest's files, under DOS's rules for names and paths. */
export class Drive implements Stateful {
  /** As a path of the guest's files. */
  current = '';
  private readonly files: GuestFiles;
  private listing: { directory: string; revision: number; entries: DirectoryEntry[] } | undefined;

  constructor(private readonly pc: Pc) {
    this.files = pc.files;
  }

  /** Sorted by name. */
  list(directory: string): DirectoryEntry[] {
    const { revision } = this.files;
    if (this.listing?.directory !== directory || this.listing.revision !== revision) {
      const files = this.files.list(directory);
      const entries = shortNames(files.map((file) => nameOf(file.path))).map((name, index) => ({
        name,
        file: files[index],
      }));
      this.listing = { directory, revision, entries: entries.sort((a, b) => (a.name < b.name ? -1 : 1)) };
    }
    this.pc.clock.spend(CYCLES_PER_ENTRY * (this.listing.entries.length + 1));
    return this.listing.entries;
  }

  /** The entries that a search finds. Hidden files, system files and directories must be asked for. */
  search({ directory, name }: Place, attributes: number): DirectoryEntry[] {
    if (attributes === Attribute.Volume) return [];
    const file = this.files.find(directory);
    const dots = file ? ['.', '..'].map((dot) => ({ name: dot.padEnd(11), file })) : [];
    const excluded = (Attribute.Hidden | Attribute.System | Attribute.Directory) & ~attributes;
    return [...dots, ...this.list(directory)].filter(
      (entry) => matches(name, entry.name) && !(attributesOf(entry.file) & excluded),
    );
  }

  /** Follows a DOS path as far as its last name. */
  locate(path: string): Place {
    const [, drive, rest] = /^(?:(.):)?(.*)$/s.exec(path)!;
    if ((drive && drive.toUpperCase() !== 'C') || rest === '') fail(ErrorCode.PathNotFound);
    let directory = /^[\\/]/.test(rest) ? '' : this.current;
    const names = rest.split(/[\\/]/).filter((name) => name !== '');
    for (const [index, text] of names.entries()) {
      const name = pack(text) ?? fail(ErrorCode.PathNotFound);
      if (text === '..') directory = directory ? parentOf(directory) : fail(ErrorCode.PathNotFound);
      if (name[0] === '.') continue;
      if (index === names.length - 1) return { directory, name };
      const file = this.find({ directory, name });
      directory = file?.isDirectory ? file.path : fail(ErrorCode.PathNotFound);
    }
    return this.placeOf(directory);
  }

  find({ directory, name }: Place): FileEntry | undefined {
    return this.list(directory).find((entry) => entry.name === name)?.file;
  }

  /** The path that a new file would have among the guest's files. */
  newPath({ directory, name }: Place): string {
    if (pack(unpack(name)) !== name || /[?.]/.test(name)) fail(ErrorCode.PathNotFound);
    return (directory && `${directory}/`) + unpack(name);
  }

  /** Makes a file, or empties one. */
  create(place: Place, attributes: number): FileEntry {
    const old = this.find(place);
    const refused =
      attributes & (Attribute.Volume | Attribute.Directory) || (old && attributesOf(old) & Attribute.ReadOnly);
    const path = old?.path ?? this.newPath(place);
    const file =
      (!refused && this.files.put(path, new Uint8Array(0), this.pc.calendar.time)) || fail(ErrorCode.AccessDenied);
    file.tags.dosAttributes = (attributes & 7) | Attribute.Archive;
    return file;
  }

  remove(file: FileEntry): void {
    if (attributesOf(file) & (Attribute.ReadOnly | Attribute.Directory)) fail(ErrorCode.AccessDenied);
    this.files.remove(file.path);
  }

  rename(file: FileEntry, to: Place): void {
    const holdsCurrent = `${this.current}/`.startsWith(`${file.path}/`);
    if (holdsCurrent || this.find(to) || !this.files.rename(file.path, this.newPath(to))) fail(ErrorCode.AccessDenied);
  }

  /** Writes, and returns how many bytes fitted on the disk. Writing nothing sets the size. */
  write(file: FileEntry, position: number, bytes: Uint8Array): number {
    const oldSize = file.size;
    const fitted = bytes.length > 0 ? this.files.write(file, position, bytes) : this.files.resize(file, position);
    this.pc.clock.spend(Math.abs(file.size - oldSize) + (bytes.length > 0 ? bytes.length : file.size));
    file.modified = this.pc.calendar.time;
    return fitted ? bytes.length : 0;
  }

  read(file: FileEntry, position: number, length: number): Uint8Array {
    const bytes = this.files.read(file).subarray(position, position + length);
    this.pc.clock.spend(bytes.length);
    return bytes;
  }

  changeDirectory(place: Place): void {
    const file = this.find(place);
    if (place.name !== '' && (!file?.isDirectory || this.dosPath(file.path).length >= LONGEST_DIRECTORY))
      fail(ErrorCode.PathNotFound);
    this.current = file?.path ?? '';
  }

  /** The short names that lead to one of the guest's files, without the drive or the first backslash. */
  dosPath(path: string): string {
    if (path === '') return '';
    const { directory, name } = this.placeOf(path);
    return (directory && `${this.dosPath(directory)}\\`) + unpack(name);
  }

  syncState(state: StateFields): void {
    this.current = state.string('currentDirectory', this.current);
    if (state.restoring) this.listing = undefined;
  }

  private placeOf(path: string): Place {
    const file = this.files.find(path);
    const directory = parentOf(path);
    return { directory, name: this.list(directory).find((entry) => entry.file === file)?.name ?? '' };
  }
}
