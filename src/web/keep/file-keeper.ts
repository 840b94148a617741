import type { GuestFiles } from '../../../emu/core/files.ts';
import { sameBytes } from '../../formats/bytes.ts';
import { findOnDisk, NO_BYTES, type Disk } from '../../formats/disk.ts';
import type { Item, Store } from './store.ts';

/** The disk that a program came with, after the changes that were kept from earlier runs. */
export function withKeptFiles(disk: Disk, kept: readonly Item[]): Disk {
  const merged = new Map(disk);
  for (const { name } of kept) merged.delete(findOnDisk(disk, name) ?? name);
  for (const { name, bytes } of kept) if (bytes) merged.set(name, bytes);
  return merged;
}

/**
 * Stores the changes that a guest makes to its files. Only what the guest itself does counts: going back in time,
 * or loading an old state, never undoes a high score that has been kept.
 */
export class FileKeeper {
  private known: Disk = new Map();
  private revision = -1;
  /** Changes that the store has not yet taken. They are offered again with the next. */
  private unsaved = new Map<string, Uint8Array | null | undefined>();

  constructor(
    private readonly store: Store,
    private readonly files: GuestFiles,
    private readonly original: Disk,
  ) {
    this.skipChanges();
  }

  get hasChanges(): boolean {
    return this.files.revision !== this.revision;
  }

  skipChanges(): void {
    this.takeChanges();
  }

  async keepChanges(): Promise<void> {
    const fresh = this.takeChanges();
    if (fresh.size === 0) return;
    const changes = (this.unsaved = new Map([...this.unsaved, ...fresh]));
    await this.store.change('file', changes);
    if (this.unsaved === changes) this.unsaved = new Map();
  }

  private takeChanges(): typeof this.unsaved {
    const changes: typeof this.unsaved = new Map();
    if (!this.hasChanges) return changes;
    const now: Disk = new Map();
    for (const file of this.files.all()) {
      const path = file.isDirectory ? `${file.path}/` : file.path;
      const bytes = file.isDirectory ? NO_BYTES : this.files.read(file);
      const old = this.known.get(path);
      now.set(path, old && sameBytes(old, bytes) ? old : bytes.slice());
      if (now.get(path) !== old) changes.set(path, now.get(path));
    }
    for (const path of this.known.keys()) {
      if (!now.has(path)) changes.set(path, findOnDisk(this.original, path) ? null : undefined);
    }
    this.known = now;
    this.revision = this.files.revision;
    return changes;
  }
}
