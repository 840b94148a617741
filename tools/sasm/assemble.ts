import { readFileSync, statSync } from 'node:fs';
import { AssemblyError } from './errors.ts';
import { formatListing } from './output.ts';
import { Pass } from './pass.ts';
import { Reader } from './reader.ts';
import { Symbols } from './symbols.ts';

/** A pass resolves one more link of any chain of forward references. */
const MOST_PASSES = 12;
const MISTAKES_SHOWN = 50;
const LARGEST_FILE = 16 << 20;

export interface AssemblyOptions {
  /** The source's path: it is named in messages, and included files are found beside it. */
  readonly file?: string;
  /** The address of the first nibble, 0 by default. */
  readonly origin?: number;
  /** Symbols that the source may use, or define anew. */
  readonly symbols?: Readonly<Record<string, number>>;
  /** Gives the text of an included file, by default from the disk. */
  readonly readFile?: (path: string) => string;
}

export interface Assembly {
  /** One in each byte. */
  readonly nibbles: Uint8Array;
  /** A local label is listed as `routine.label`. */
  readonly symbols: ReadonlyMap<string, number>;
  readonly warnings: readonly string[];
  listing(): string;
}

/** Assembles source in the SASM dialect. Throws an `AssemblyError` that gives each mistake's file and line. */
export function assemble(source: string, options: AssemblyOptions = {}): Assembly {
  const { file = 'source', origin = 0, readFile = readSource } = options;
  const given = new Map(Object.entries(options.symbols ?? {}));
  let symbols: Symbols | undefined;
  for (let count = 1; ; count++) {
    symbols = new Symbols(given, symbols);
    const pass = new Pass(new Reader(file, source, readFile), symbols, origin);
    pass.run();
    const unsettled = symbols.unsettled();
    if (unsettled !== undefined && count < MOST_PASSES) continue;

    const { mistakes, warnings, nibbles } = pass;
    if (unsettled !== undefined) mistakes.unshift(`${file}: the value of ${unsettled} does not settle`);
    if (mistakes.length > MISTAKES_SHOWN) {
      mistakes.splice(MISTAKES_SHOWN, Infinity, `${file}: and ${mistakes.length - MISTAKES_SHOWN} more`);
    }
    if (mistakes.length > 0) throw new AssemblyError(mistakes);
    const listing = (): string => formatListing(pass.listed, nibbles, pass.origin);
    return { nibbles: Uint8Array.from(nibbles), symbols: symbols.named(), warnings, listing };
  }
}

export function readSource(path: string): string {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status?.isFile()) throw new Error('there is no such file');
  if (status.size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE >> 20} MiB`);
  return readFileSync(path, 'utf8');
}
