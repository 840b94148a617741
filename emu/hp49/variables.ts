import type { Clock } from '../core/clock.ts';
import { InputError } from '../core/errors.ts';
import type { FileEntry, GuestFiles } from '../core/files.ts';
import { hex } from '../core/hex.ts';
import { cells, joinNibbles, unpackNibbles } from './nibbles.ts';
import { Prologue } from './objects.ts';
import { familyOf, objectIn, toTransferFile } from './transfer-file.ts';

/** No larger file could be received: this is all of system RAM. */
const LARGEST_FILE = 0x40000;

/** The variables of the HOME directory, each as a transfer file at the root of the guest's disk. */
export class Variables {
  constructor(
    private readonly files: GuestFiles,
    private readonly clock: Clock,
    private readonly startTime: number,
  ) {}

  names(): string[] {
    const names = this.files.list('').map(({ path }) => path.replace(/%([\dA-F]{2})/g, unescape));
    return names.filter((name) => this.find(name));
  }

  /** A file that holds no HP 49 object arrives as a string, as it does over the calculator's cable. */
  recall(name: string): Uint8Array | undefined {
    const file = this.find(name);
    if (!file) return undefined;
    const bytes = this.files.read(file);
    try {
      if (familyOf(bytes) === '49') return objectIn(bytes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return joinNibbles(cells(Prologue.String, 5 + 2 * bytes.length), unpackNibbles(bytes));
  }

  /** False if there is no room for it. */
  store(name: string, object: Uint8Array): boolean {
    const path = this.find(name)?.path ?? pathsFor(name).find((free) => !this.files.find(free));
    const now = this.startTime + Math.floor((this.clock.now * 1000) / this.clock.hz);
    return path !== undefined && this.files.put(path, toTransferFile(object), now) !== undefined;
  }

  purge(name: string): void {
    const file = this.find(name);
    if (file) this.files.remove(file.path);
  }

  private find(name: string): FileEntry | undefined {
    for (const path of pathsFor(name)) {
      const file = this.files.find(path);
      if (file?.path === path && !file.isDirectory && file.size <= LARGEST_FILE) return file;
    }
    return undefined;
  }
}

/** The disk ignores letter case and the calculator does not, so a name has a second spelling to fall back on. */
function pathsFor(name: string): string[] {
  const escape = (character: string): string => `%${hex(character.charCodeAt(0), 2)}`;
  return [name.replace(/^\.|[^\w.-]/g, escape), name.replace(/./gs, escape)];
}

function unescape(_: string, code: string): string {
  return String.fromCharCode(parseInt(code, 16));
}
