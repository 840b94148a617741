import type { FileEntry } from '../../core/files.ts';
import type { Archimedes } from '../archimedes.ts';
import { badParameters, OsError } from '../errors.ts';
import { addressesOf, DATA, stampedAddresses, TEXT, typeOf } from '../kernel/file-names.ts';
import { discFull, notFound } from '../kernel/filing.ts';
import { byReason, type Service, type Services } from './service.ts';

/** Readable and writable by its owner. */
const DEFAULT_ATTRIBUTES = 3;
const FILE_CYCLES = 2000;

/** A name ends at a space too. */
export function nameAt({ clock, memory }: Archimedes, address: number): string {
  clock.spend(FILE_CYCLES);
  return memory.line(address).trimStart().split(' ')[0];
}

/** The load and execution addresses, length and attributes; then 1 for a file or 2 for a directory. */
export function catalogueEntry(file: FileEntry): number[] {
  return [...addressesOf(file), file.size, file.tags.attributes ?? DEFAULT_ATTRIBUTES, file.isDirectory ? 2 : 1];
}

function describe(file: FileEntry | undefined, r: Int32Array): void {
  const entry = file ? catalogueEntry(file) : [0];
  r[0] = entry.pop()!;
  r.set(entry, 2);
}

const readInfo: Service = (os, r) => {
  const path = os.filing.resolve(nameAt(os, r[1]));
  if (path === '') r.set([2, r[1], 0, 0, 0, 0]);
  else describe(path === undefined ? undefined : os.filing.files.find(path), r);
};

/** Loads at R2, or at the file's own address if the low byte of R3 is not zero. */
const load: Service = (os, r) => {
  const file = os.filing.findFile(nameAt(os, r[1]));
  os.memory.setBytes(r[3] & 0xff ? addressesOf(file)[0] : r[2], os.filing.files.read(file));
  describe(file, r);
};

/** Saves the memory from R4 to R5, or makes a file of that length. R2 is a type, or R2 and R3 are addresses. */
function save(withData: boolean, typed: boolean): Service {
  return (os, r) => {
    const length = (r[5] - r[4]) >>> 0;
    if (length > os.filing.files.freeBytes) throw discFull();
    os.clock.spend(length >> 1);
    const data = withData ? os.memory.bytes(r[4], length).slice() : new Uint8Array(length);
    const [load, exec] = typed ? stampedAddresses(r[2], os.time.date) : [r[2], r[3]];
    os.filing.save(nameAt(os, r[1]), data, load, exec);
  };
}

/** `change` is given the file's addresses, and gives the new ones. */
function writeInfo(change: (old: number[], r: Int32Array, os: Archimedes) => number[]): Service {
  return (os, r) => {
    const name = nameAt(os, r[1]);
    const file = os.filing.find(name);
    if (!file) throw notFound(name);
    const [load, exec] = change(addressesOf(file), r, os);
    os.filing.setAddresses(file, load, exec);
    if (r[0] === 1 || r[0] === 4) file.tags.attributes = r[5];
  };
}

const FILE_REASONS: Services = {
  0: save(true, false),
  1: writeInfo((_old, r) => [r[2], r[3]]),
  2: writeInfo((old, r) => [r[2], old[1]]),
  3: writeInfo((old, r) => [old[0], r[3]]),
  4: writeInfo((old) => old),
  5: readInfo,
  6(os, r) {
    const { filing } = os;
    const file = filing.find(nameAt(os, r[1]));
    if (file && !filing.files.remove(filing.closed(file).path)) throw new OsError(0xb4, 'Directory not empty');
    describe(file, r);
  },
  7: save(false, false),
  8(os, r) {
    const { filing, time } = os;
    const name = nameAt(os, r[1]);
    const existing = filing.find(name);
    if (existing && !existing.isDirectory) throw new OsError(0xc4, 'Already exists');
    if (!existing && !filing.files.makeDirectory(filing.newPath(name), time.date)) throw discFull();
  },
  9: writeInfo((old, _r, os) => stampedAddresses(typeOf(old[0]) ?? DATA, os.time.date)),
  10: save(true, true),
  11: save(false, true),
  16: load,
  17: readInfo,
  18: writeInfo((_old, r, os) => stampedAddresses(r[2], os.time.date)),
  255: load,
};

const CONTROL_REASONS: Services = {
  /** Sets the current directory. */
  0(os, r) {
    const name = nameAt(os, r[1]) || '$';
    const path = os.filing.resolve(name);
    if (path === undefined || !os.filing.files.isDirectory(path)) throw notFound(name);
    os.filing.directory = path;
  },
  22: ({ filing }) => filing.close(0),
  /** Renames. */
  25(os, r) {
    const { filing } = os;
    const [from, to] = [nameAt(os, r[1]), nameAt(os, r[2])];
    const file = filing.find(from);
    if (!file) throw notFound(from);
    const path = filing.newPath(to, typeOf(addressesOf(file)[0]) ?? TEXT);
    const isFree = (filing.find(to) ?? file) === file;
    if (!isFree || !filing.files.rename(filing.closed(file).path, path)) throw new OsError(0xb0, 'Bad rename');
  },
};

/** Calls on whole files. */
export const FILE_SWIS: Services = {
  OS_File: byReason('OS_File', FILE_REASONS, badParameters, 0xff),
  OS_FSControl: byReason('OS_FSControl', CONTROL_REASONS, badParameters),
};
