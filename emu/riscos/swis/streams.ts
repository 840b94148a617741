import { nameOf, type FileEntry } from '../../core/files.ts';
import { C } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { badParameters, OsError } from '../errors.ts';
import { DATA, guestName, stampedAddresses } from '../kernel/file-names.ts';
import { discFull, matches, notFound, type Channel } from '../kernel/filing.ts';
import { catalogueEntry, nameAt } from './files.ts';
import { byReason, type Service, type Services } from './service.ts';

/** In R0 of OS_Find. */
const [OPEN_BITS, OPEN_IN, OPEN_OUT, MUST_EXIST] = [0xc0, 0x40, 0x80, 0x08];

function resize({ clock, filing }: Archimedes, file: FileEntry, size: number): void {
  if (!filing.files.resize(file, size)) throw discFull();
  clock.spend(size >> 2);
}

/** A pointer beyond the end extends a file that is open for update. */
function seek(os: Archimedes, handle: number, position: number): void {
  const [channel, file] = os.filing.channel(handle);
  if (position > file.size && !channel.writable) throw new OsError(0xb7, 'Outside file');
  if (position > file.size) resize(os, file, position);
  channel.position = position;
  channel.pastEnd = false;
}

function write(os: Archimedes, handle: number, bytes: Uint8Array): Channel {
  const [channel, file] = os.filing.channel(handle, true);
  if (!os.filing.files.write(file, channel.position, bytes)) throw discFull();
  channel.position += bytes.length;
  return channel;
}

/** OS_GBPB 1 to 4: R3 bytes at R2, to or from the file R1, at R4 if the reason is odd. */
const transfer: Service = (os, r) => {
  if (r[0] & 1) seek(os, r[1], r[4] >>> 0);
  const [channel, file] = os.filing.channel(r[1]);
  const start = channel.position;
  if (r[0] <= 2) write(os, r[1], os.memory.bytes(r[2], r[3]));
  else {
    const bytes = os.filing.files.read(file).subarray(start, start + (r[3] >>> 0));
    os.memory.setBytes(r[2], bytes);
    channel.position += bytes.length;
  }
  const count = channel.position - start;
  r.set([r[2] + count, r[3] - count, channel.position], 2);
  os.cpu.setFlag(C, r[3] !== 0);
};

/** OS_GBPB 9 and 10: up to R3 names from entry R4 on that match R6, into the R5 bytes at R2. */
const readDirectory: Service = (os, r) => {
  const { filing, memory } = os;
  const name = nameAt(os, r[1]);
  const path = filing.resolve(name || '@');
  if (path === undefined || !filing.files.isDirectory(path)) throw notFound(name);
  const entries = filing.list(path);
  const pattern = (r[6] && memory.line(r[6])) || '*';
  let [address, count, index] = [r[2], 0, r[4] >>> 0];
  for (; index < entries.length && count < r[3]; index++) {
    const leaf = guestName(nameOf(entries[index].path));
    if (!matches(pattern, leaf)) continue;
    const words = r[0] === 10 ? catalogueEntry(entries[index]) : [];
    const size = words.length > 0 ? (4 * words.length + leaf.length + 4) & ~3 : leaf.length + 1;
    if (address + size > r[2] + r[5]) break;
    memory.setWords(address, words);
    memory.setText(address + 4 * words.length, leaf);
    address += size;
    count++;
  }
  r.set([count, index < entries.length ? index : -1], 3);
  os.cpu.setFlag(C, count > 0);
};

const ARGS_REASONS: Services = {
  0: ({ filing }, r) => void (r[2] = filing.channel(r[1])[0].position),
  1: (os, r) => seek(os, r[1], r[2] >>> 0),
  2: ({ filing }, r) => void (r[2] = filing.channel(r[1])[1].size),
  3(os, r) {
    const [channel, file] = os.filing.channel(r[1], true);
    resize(os, file, r[2] >>> 0);
    channel.position = Math.min(channel.position, file.size);
  },
  4: ({ filing }, r) => void (r[2] = filing.channel(r[1])[1].size),
  5({ filing }, r) {
    const [channel, file] = filing.channel(r[1]);
    r[2] = channel.position >= file.size ? -1 : 0;
  },
  /** Flushes, and nothing is buffered. */
  255: ({ filing }, r) => void (r[1] !== 0 && filing.channel(r[1])),
};

/** Calls on open files. */
export const STREAM_SWIS: Services = {
  OS_Args: byReason('OS_Args', ARGS_REASONS, badParameters),
  OS_GBPB: byReason(
    'OS_GBPB',
    { 1: transfer, 2: transfer, 3: transfer, 4: transfer, 9: readDirectory, 10: readDirectory },
    badParameters,
  ),
  OS_BPut: (os, r) => void write(os, r[1], Uint8Array.of(r[0])),

  OS_BGet({ cpu, filing }, r) {
    const [channel, file] = filing.channel(r[1]);
    const isAtEnd = channel.position >= file.size;
    if (isAtEnd && channel.pastEnd) throw new OsError(0xdf, 'End of file');
    channel.pastEnd = isAtEnd;
    if (!isAtEnd) r[0] = filing.files.read(file)[channel.position++];
    cpu.setFlag(C, isAtEnd);
  },

  OS_Find(os, r) {
    const { filing, time } = os;
    const how = r[0] & OPEN_BITS;
    if (how === 0) return filing.close(r[1]);
    const name = nameAt(os, r[1]);
    if (how === OPEN_OUT) filing.save(name, new Uint8Array(0), ...stampedAddresses(DATA, time.date));
    r[0] = r[0] & MUST_EXIST || filing.find(name) ? filing.open(filing.findFile(name), how !== OPEN_IN) : 0;
  },
};
