// fflate's own reader checks no CRCs and hides the entries' attributes, so the directory is read here.
import { InputError } from '../../emu/core/errors.ts';
import { isPlainName } from '../../emu/core/files.ts';
import { hex } from '../../emu/core/hex.ts';
import { checkSize, LIMITS } from '../../emu/core/limits.ts';
import { CP437 } from '../../emu/fonts/cp437.ts';
import { crc32, inflateExactly, startsWith, viewOf } from './bytes.ts';
import { checkFileCount, type Disk } from './disk.ts';
import { quote } from './text.ts';

const END_SIGNATURE = 0x06054b50;
const ENTRY_SIGNATURE = 0x02014b50;
const END_LENGTH = 22;
const STORED = 0;
const DEFLATED = 8;
const ENCRYPTED = 1;
const UNIX_LINK = 0xa;
const ACORN_FIELD = 0x4341;
const LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$)/;

interface Entry {
  readonly path: string;
  readonly isLink: boolean;
  readonly flags: number;
  readonly method: number;
  readonly crc: number;
  readonly packedSize: number;
  readonly size: number;
  readonly headerOffset: number;
}

export function isZip(bytes: Uint8Array): boolean {
  return startsWith(bytes, 'PK\x03\x04') || startsWith(bytes, 'PK\x05\x06');
}

/** The files of a zip, without links, a Mac's litter, or a top folder that holds everything. */
export function readZip(zip: Uint8Array): Disk {
  try {
    const entries = readDirectory(zip).filter((entry) => !entry.isLink && !LITTER.test(entry.path));
    const unpackedSize = entries.reduce((total, entry) => total + entry.size, 0);
    checkSize('the unpacked zip', unpackedSize, LIMITS.diskBytes);
    const top = topFolder(entries);
    const disk: Disk = new Map();
    for (const entry of entries) {
      if (!entry.path.replace(/\/$/, '').split('/').every(isPlainName)) {
        throw new InputError(`the zip's entry ${quote(entry.path)} has a name that could lead outside it`);
      }
      if (entry.path !== top) disk.set(entry.path.slice(top.length), unpack(zip, entry));
    }
    return disk;
  } catch (error) {
    throw error instanceof RangeError ? new InputError('the zip is damaged or cut short') : error;
  }
}

function readDirectory(zip: Uint8Array): Entry[] {
  const view = viewOf(zip);
  let end = zip.length - END_LENGTH;
  while (view.getUint32(end, true) !== END_SIGNATURE) end--;
  const count = view.getUint16(end + 10, true);
  checkFileCount('the zip', count);
  let offset = view.getUint32(end + 16, true);
  return Array.from({ length: count }, () => {
    const start = offset;
    const word = (at: number): number => view.getUint16(start + at, true);
    const long = (at: number): number => view.getUint32(start + at, true);
    if (long(0) !== ENTRY_SIGNATURE) throw new RangeError();
    const extra = start + 46 + word(28);
    offset = extra + word(30) + word(32);
    const name = decodeName(zip.subarray(start + 46, extra));
    return {
      path: withFileType(name, viewOf(zip.subarray(extra, extra + word(30)))),
      isLink: long(38) >>> 28 === UNIX_LINK,
      flags: word(8),
      method: word(10),
      crc: long(16),
      packedSize: long(20),
      size: long(24),
      headerOffset: long(42),
    };
  });
}

function decodeName(bytes: Uint8Array): string {
  let name: string;
  try {
    name = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    name = Array.from(bytes, (byte) => CP437[byte]).join('');
  }
  return name.replaceAll('\\', '/').replace(/^(\.\/)+(?=.)/, '');
}

/** A zip made on RISC OS keeps each file's type in its load address. Here the type is a `,xxx` suffix. */
function withFileType(name: string, extra: DataView): string {
  if (/(\/|,[\da-f]{3})$/i.test(name) || extra.byteLength < 12 || extra.getUint16(0, true) !== ACORN_FIELD) return name;
  const loadAddress = extra.getUint32(8, true);
  return loadAddress >>> 20 === 0xfff ? `${name},${hex((loadAddress >> 8) & 0xfff, 3).toLowerCase()}` : name;
}

function topFolder(entries: readonly Entry[]): string {
  const top = /^[^/]+\//.exec(entries[0]?.path ?? '')?.[0] ?? '';
  return entries.every((entry) => entry.path.startsWith(top)) ? top : '';
}

function unpack(zip: Uint8Array, entry: Entry): Uint8Array {
  const name = `the zip's entry ${quote(entry.path)}`;
  if (entry.flags & ENCRYPTED) throw new InputError(`${name} needs a password; unpack the zip first`);
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    throw new InputError(`${name} is packed by method ${entry.method}, not by deflate; unpack the zip first`);
  }
  const header = viewOf(zip.subarray(entry.headerOffset));
  const start = entry.headerOffset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = zip.subarray(start, start + entry.packedSize);
  const bytes = entry.method === STORED ? packed : inflateExactly(packed, entry.size);
  if (bytes?.length !== entry.size || crc32(bytes) !== entry.crc) throw new InputError(`${name} is damaged`);
  return bytes;
}
