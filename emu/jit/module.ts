// Wraps one function in a WebAssembly module.
import type { Helper } from './front-end.ts';
import { flatten, Type, unsignedLeb, type Code } from './wasm.ts';

/** Takes a location and the cycles left, and returns the location at which it stopped. */
export type Compiled = (location: number, remaining: number) => number;

export interface Source {
  /** After the two parameters. */
  readonly locals: readonly Type[];
  readonly body: Code;
  readonly helpers: readonly Helper[];
}

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
// prettier-ignore
const enum Section { Types = 1, Imports = 2, Functions = 3, Exports = 7, Code = 10 }

const list = (items: readonly Code[] | readonly number[]): Code => [unsignedLeb(items.length), items];
const sized = (content: Code): Code => list([...flatten(content)]);
const name = (text: string): Code => list(Array.from(text, (character) => character.charCodeAt(0)));
const signature = (parameters: number): Code => [0x60, list(Array(parameters).fill(Type.I32)), list([Type.I32])];

/** `undefined` where the host refuses WebAssembly, as a page's Content-Security-Policy may. */
export function instantiate(source: Source, memory: WebAssembly.Memory): Compiled | undefined {
  const bytes = encode(source);
  try {
    const imports = { host: { memory, ...Object.fromEntries(source.helpers.entries()) } };
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports.run as Compiled;
  } catch (error) {
    if (!WebAssembly.validate(bytes)) throw error;
    return undefined;
  }
}

function encode({ locals, body, helpers }: Source): Uint8Array<ArrayBuffer> {
  const [FUNCTION, MEMORY, HELPER_TYPE, RUN_TYPE, END] = [0, 2, 0, 1, 0x0b];
  const imports = [
    [name('host'), name('memory'), MEMORY, 0, 0],
    ...helpers.map((_, index) => [name('host'), name(String(index)), FUNCTION, HELPER_TYPE]),
  ];
  // The body is nearly all of it, so it is flattened only once, and copied.
  const code = flatten([list(locals.map((type) => [1, type])), body, END]);
  const codeHeader = [...flatten([1, unsignedLeb(code.length)])];
  const start = flatten([
    MAGIC_AND_VERSION,
    [Section.Types, sized(list([signature(4), signature(2)]))],
    [Section.Imports, sized(list(imports))],
    [Section.Functions, sized(list([RUN_TYPE]))],
    [Section.Exports, sized(list([[name('run'), FUNCTION, helpers.length]]))],
    [Section.Code, unsignedLeb(codeHeader.length + code.length), codeHeader],
  ]);
  const bytes = new Uint8Array(start.length + code.length);
  bytes.set(start);
  bytes.set(code, start.length);
  return bytes;
}
