// Wraps functions in a WebAssembly module.
import { Escape, flatten } from './encoding.ts';
import { Type, type Code } from './wasm.ts';

/** Every compiled function takes two numbers and returns one. */
export type Compiled = (first: number, second: number) => number;
/** And every function that they call takes four. */
export type Import = (a: number, b: number, c: number, d: number) => number;

export interface Source {
  /** After the two parameters. */
  readonly locals: readonly Type[];
  readonly body: Code;
  readonly imports: readonly Import[];
}

/** The host has no WebAssembly, or forbids it, as a page's Content-Security-Policy may. */
export class Refusal extends Error {}

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
// prettier-ignore
const enum Section { Types = 1, Imports = 2, Functions = 3, Exports = 7, Code = 10 }
// prettier-ignore
const enum External { Function, Table, Memory }

const list = (items: readonly Code[] | readonly number[]): Code => [Escape.Unsigned, items.length, items];
const sized = (content: Code): Code => list([...flatten(content)]);
const name = (text: string): Code => list(Array.from(text, (character) => character.charCodeAt(0)));
const signature = (parameters: number): Code => [0x60, list(Array(parameters).fill(Type.I32)), list([Type.I32])];

/** A module that imports a table keeps a copy of all of it, so only the dispatcher does. */
export function instantiate(source: Source, memory: WebAssembly.Memory, table?: WebAssembly.Table): Compiled {
  const bytes = encode(source, table !== undefined);
  try {
    const host = { memory, table: table!, ...Object.fromEntries(source.imports.entries()) };
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), { host }).exports.run as Compiled;
  } catch (error) {
    throw WebAssembly.validate(bytes) ? new Refusal() : error;
  }
}

function encode({ locals, body, imports }: Source, hasTable: boolean): Uint8Array<ArrayBuffer> {
  const [IMPORT_TYPE, COMPILED_TYPE, FUNCTION_REFERENCES, END] = [0, 1, 0x70, 0x0b];
  const externals = [
    [name('host'), name('memory'), External.Memory, 0, 0],
    ...(hasTable ? [[name('host'), name('table'), External.Table, FUNCTION_REFERENCES, 0, 0]] : []),
    ...imports.map((_, index) => [name('host'), name(String(index)), External.Function, IMPORT_TYPE]),
  ];
  // The body is nearly all of it, so it is flattened only once, and copied.
  const code = flatten([list(locals.map((type) => [1, type])), body, END]);
  const codeHeader = [...flatten([1, Escape.Unsigned, code.length])];
  const start = flatten([
    MAGIC_AND_VERSION,
    [Section.Types, sized(list([signature(4), signature(2)]))],
    [Section.Imports, sized(list(externals))],
    [Section.Functions, sized(list([COMPILED_TYPE]))],
    [Section.Exports, sized(list([[name('run'), External.Function, imports.length]]))],
    [Section.Code, Escape.Unsigned, codeHeader.length + code.length, codeHeader],
  ]);
  const bytes = new Uint8Array(start.length + code.length);
  bytes.set(start);
  bytes.set(code, start.length);
  return bytes;
}
