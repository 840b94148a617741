import { InputError } from '../../../emu/core/errors.ts';

const DATABASE = 'tercet';
/** The version of the stored format. A browser refuses a database that a later one has upgraded. */
const VERSION = 1;
const TABLE = 'items';

/** A file that the guest wrote or removed, or a saved state. */
export interface Item {
  readonly program: string;
  readonly kind: 'file' | 'state';
  /** A file's path; or when a state was saved, in ISO 8601. */
  readonly name: string;
  /** `null` marks one of the program's own files that the guest removed. */
  readonly bytes: Uint8Array | null;
}

/** What the browser keeps for one program. Every failure is an `InputError` that a person can act on. */
export class Store {
  constructor(readonly program: string) {}

  async list(kind: Item['kind']): Promise<Item[]> {
    return transact('readonly', (table) => table.getAll(this.range(kind)));
  }

  /** Without their bytes. */
  async names(kind: Item['kind']): Promise<string[]> {
    const keys = await transact('readonly', (table) => table.getAllKeys(this.range(kind)));
    return keys.map((key) => (key as string[])[2]);
  }

  async get(kind: Item['kind'], name: string): Promise<Uint8Array> {
    const item: Item | undefined = await transact('readonly', (table) => table.get([this.program, kind, name]));
    if (!item?.bytes) throw new InputError('it has been deleted, perhaps in another tab');
    return item.bytes;
  }

  /** All of the changes are made, or none. `undefined` deletes. */
  async change(kind: Item['kind'], changes: ReadonlyMap<string, Item['bytes'] | undefined>): Promise<void> {
    const { program } = this;
    await transact('readwrite', (table) => {
      for (const [name, bytes] of changes) {
        if (bytes === undefined) table.delete([program, kind, name]);
        else table.put({ program, kind, name, bytes } satisfies Item);
      }
      return table.count();
    });
  }

  async clear(kind: Item['kind']): Promise<void> {
    await transact('readwrite', (table) => table.delete(this.range(kind)));
  }

  /** An array sorts after every string. */
  private range(kind: Item['kind']): IDBKeyRange {
    return IDBKeyRange.bound([this.program, kind], [this.program, kind, []]);
  }
}

let connection: Promise<IDBDatabase> | undefined;

function connect(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: ['program', 'kind', 'name'] });
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = request.result.onclose = () => {
        request.result.close();
        connection = undefined;
      };
      resolve(request.result);
    };
  });
}

async function transact<T>(mode: IDBTransactionMode, act: (table: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  try {
    const transaction = (await (connection ??= connect())).transaction(TABLE, mode);
    return await new Promise((resolve, reject) => {
      const request = act(transaction.objectStore(TABLE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    connection = undefined;
    const causes: Record<string, string> = { QuotaExceededError: 'is full', VersionError: 'belongs to a newer Tercet' };
    throw new InputError(`the browser's storage ${causes[(error as Error | null)?.name ?? ''] ?? 'is blocked'}`);
  }
}
