// WebAssembly instructions, built as expressions.
import { Escape, type Code, type Label, type Part } from './encoding.ts';

export type { Code };

/** A 32-bit constant, or code that leaves one value on the stack. */
export type Value = number | Code;

export const enum Type {
  I32 = 0x7f,
  I64 = 0x7e,
  F64 = 0x7c,
}

/** Most constants fit in 32 bits. */
function longLeb(value: number | bigint): Part {
  if (value >= -0x8000_0000 && value <= 0x7fff_ffff) return [Escape.Signed, Number(value)];
  if (typeof value === 'bigint') return [Number(value & 0x7fn) | 0x80, longLeb(value >> 7n)];
  return [(value & 0x7f) | 0x80, longLeb(Math.floor(value / 0x80))];
}

export const code = (value: Value): Code => (typeof value === 'number' ? [0x41, Escape.Signed, value | 0] : value);

const unary =
  (opcode: number) =>
  (a: Value): Code => [code(a), opcode];

/** Constants are worked out at once, and so is an operation with its `identity` on the right. */
function binary(opcode: number, fold?: (a: number, b: number) => number | boolean, identity?: number) {
  return (a: Value, b: Value): Value => {
    if (typeof b === 'number' && (b | 0) === identity) return a;
    if (fold && typeof a === 'number' && typeof b === 'number') return Number(fold(a | 0, b | 0)) | 0;
    return [code(a), code(b), opcode];
  };
}

export const add = binary(0x6a, (a, b) => a + b, 0);
export const sub = binary(0x6b, (a, b) => a - b, 0);
export const mul = binary(0x6c, Math.imul, 1);
export const and = binary(0x71, (a, b) => a & b, -1);
export const or = binary(0x72, (a, b) => a | b, 0);
export const xor = binary(0x73, (a, b) => a ^ b, 0);
export const shl = binary(0x74, (a, b) => a << b, 0);
export const sar = binary(0x75, (a, b) => a >> b, 0);
export const shr = binary(0x76, (a, b) => a >>> b, 0);
export const rotl = binary(0x77);
export const rotr = binary(0x78);
export const eq = binary(0x46, (a, b) => a === b);
export const ne = binary(0x47, (a, b) => a !== b);
export const less = binary(0x48, (a, b) => a < b);
export const below = binary(0x49, (a, b) => a >>> 0 < b >>> 0);
export const clz = unary(0x67);
export const isZero = (a: Value): Value => (typeof a === 'number' ? Number(a === 0) : [a, 0x45]);
export const not = (a: Value): Value => xor(a, -1);
export const bit = (a: Value, index: Value): Value => and(shr(a, index), 1);
export const divide = (a: Value, b: Value, signed: boolean): Code => [code(a), code(b), signed ? 0x6d : 0x6e];

/** The low 1, 2 or 4 bytes, extended with zeros or with their sign. */
export const unsigned = (a: Value, size: number): Value => and(a, -1 >>> (32 - 8 * size));
export function signed(a: Value, size: number): Value {
  if (typeof a === 'number') return (a << (32 - 8 * size)) >> (32 - 8 * size);
  return size === 4 ? a : [a, size === 1 ? 0xc0 : 0xc1];
}

/** Both values are worked out, so there is no branch to mispredict. */
export function select(condition: Value, ifTrue: Value, ifFalse: Value): Value {
  if (typeof condition === 'number') return condition ? ifTrue : ifFalse;
  return [code(ifTrue), code(ifFalse), condition, 0x1b];
}

const wideBinary =
  (opcode: number) =>
  (a: Code, b: Code): Code => [a, b, opcode];
const wideShift =
  (opcode: number) =>
  (a: Code, bits: Value): Code =>
    bits === 0 ? a : [a, i64.widen(bits, false), opcode];

export const i64 = {
  constant: (value: number | bigint): Code => [
    0x42,
    longLeb(typeof value === 'bigint' ? BigInt.asIntN(64, value) : value),
  ],
  load: (address: Value, offset = 0): Code => [code(address), 0x29, 0, Escape.Unsigned, offset],
  store: (address: Value, value: Code): Code => [code(address), value, 0x37, 0, 0],
  widen: (a: Value, isSigned: boolean): Code => [code(a), isSigned ? 0xac : 0xad],
  join: (high: Value, low: Value): Code => i64.or(i64.shl(i64.widen(high, false), 32), i64.widen(low, false)),
  low: unary(0xa7),
  high: (a: Code): Code => i64.low(i64.shr(a, 32)),
  isZero: unary(0x50),
  ne: wideBinary(0x52),
  below: wideBinary(0x54),
  add: wideBinary(0x7c),
  sub: wideBinary(0x7d),
  mul: wideBinary(0x7e),
  divide: (a: Code, b: Code, isSigned: boolean): Code => [a, b, isSigned ? 0x7f : 0x80],
  and: wideBinary(0x83),
  or: wideBinary(0x84),
  xor: wideBinary(0x85),
  not: (a: Code): Code => i64.xor(a, i64.constant(-1)),
  shl: wideShift(0x86),
  shr: wideShift(0x88),
  rotl: wideShift(0x89),
};

export const f64 = {
  constant: (value: number): Code => [0x44, [...new Uint8Array(Float64Array.of(value).buffer)]],
  eq: wideBinary(0x61),
  ne: wideBinary(0x62),
  less: wideBinary(0x63),
  atMost: wideBinary(0x65),
  add: wideBinary(0xa0),
  sub: wideBinary(0xa1),
  mul: wideBinary(0xa2),
  divide: wideBinary(0xa3),
  abs: unary(0x99),
  negate: unary(0x9a),
  ceil: unary(0x9b),
  floor: unary(0x9c),
  trunc: unary(0x9d),
  nearest: unary(0x9e),
  sqrt: unary(0x9f),
  fromInteger: unary(0xb7),
  /** Saturates, so that it never traps. */
  toInteger: (a: Code): Code => [a, 0xfc, 0x02],
  fromSingleBits: (a: Value): Code => [code(a), 0xbe, 0xbb],
  toSingleBits: (a: Code): Code => [a, 0xb6, 0xbc],
};

const LOADS: Record<number, number> = { 1: 0x2d, 2: 0x2f, 4: 0x28, 8: 0x2b };
const STORES: Record<number, number> = { 1: 0x3a, 2: 0x3b, 4: 0x36, 8: 0x39 };

/** 1, 2 or 4 bytes, extended with zeros; or 8, as a double. */
export function load(size: number, address: Value, offset = 0): Code {
  return [code(address), LOADS[size], 0, Escape.Unsigned, offset];
}

export function store(size: number, address: Value, offset: number, value: Value): Code {
  return [code(address), code(value), STORES[size], 0, Escape.Unsigned, offset];
}

export const getLocal = (local: number): Code => [0x20, Escape.Unsigned, local];
export const setLocal = (local: number, value: Value): Code => [code(value), 0x21, Escape.Unsigned, local];
export const call = (index: number, ...values: Value[]): Code => [values.map(code), 0x10, Escape.Unsigned, index];

/** Calls the function in a slot of the table, which has the module's second type. */
export const callSlot = (slot: Value, ...values: Value[]): Code => [values.map(code), code(slot), 0x11, 1, 0];

const [BLOCK, LOOP, IF, ELSE] = [0x02, 0x03, 0x04, 0x05];
const UNNAMED = Symbol('unnamed');

/** A branch to a block leaves it, and a branch to a loop starts it again. */
export const block = (label: Label, body: Code): Code => [BLOCK, Escape.Open, label, body, Escape.Close];
export const loop = (label: Label, body: Code): Code => [LOOP, Escape.Open, label, body, Escape.Close];

export const branch = (label: Label): Code => [0x0c, Escape.Depth, label];
export const branchIf = (condition: Value, label: Label): Code => [code(condition), 0x0d, Escape.Depth, label];

export type Labelled = readonly [label: Label, code: Code];

/** Lays out pieces of code one after another, so that a branch to a piece's label goes to its start. */
export function sequence(first: Code, pieces: readonly Labelled[]): Code {
  const openings = pieces.map(([label]) => [BLOCK, Escape.Open, label]).reverse();
  return [openings, first, pieces.map(([, piece]) => [Escape.Close, piece])];
}

export function ifThen(condition: Value, body: Code, otherwise: Code = []): Code {
  if (typeof condition === 'number') return condition ? body : otherwise;
  const branches = otherwise.length > 0 ? [body, ELSE, otherwise] : body;
  return [condition, IF, Escape.Open, UNNAMED, branches, Escape.Close];
}
