import { InputError } from '../core/errors.ts';
import { hex } from '../core/hex.ts';
import { checkSize, LIMITS } from '../core/limits.ts';
import type { ProgramFile } from '../core/machine.ts';
import { expandLzw } from './lzw.ts';

export const ABSOLUTE = 0xff8;
export const UTILITY = 0xffc;
const MODULE = 0xffa;
const BASIC = 0xffb;
const SQUASH = 0xfca;

const SQUASH_MAGIC = 0x48535153;
const SQUASH_HEADER_BYTES = 20;
const SWI_OS_EXIT = 0xef000011;
const BRANCH_WITH_LINK = 0xeb;
const WIMP_INITIALISE = 0x400c0;
const WIMP_POLL = 0x400c7;
const WIMP_POLL_IDLE = 0x400e1;

const TYPE_NAMES: Record<number, string> = {
  [ABSOLUTE]: 'Absolute',
  [UTILITY]: 'Utility',
  [MODULE]: 'relocatable module',
  [BASIC]: 'BBC BASIC program',
  0xfeb: 'Obey file',
  0xff9: 'sprite file',
};

/** A program out of its wrapping. */
export interface Image {
  readonly type: number;
  readonly bytes: Uint8Array;
  /** Such as `Absolute, AIF, squeezed`. */
  readonly format: string;
  /** Why it cannot run here, if so. */
  readonly refusal?: string;
}

/** The type that a host file carries as a `,xxx` suffix. */
export function typeInName(name: string): number | undefined {
  return /,[0-9a-f]{3}$/i.test(name) ? parseInt(name.slice(-3), 16) : undefined;
}

export function recognise({ name, bytes }: ProgramFile): number {
  if (wordAt(bytes, 0) === SQUASH_MAGIC || isAif(bytes)) return 3;
  if (typeInName(name) !== undefined) return 2;
  return isBasic(bytes) || isModule(bytes) || looksLikeArmCode(bytes) ? 1 : 0;
}

export function unwrap(file: ProgramFile): Image {
  let type = typeInName(file.name);
  let { bytes } = file;
  const notes: string[] = [];
  if (wordAt(bytes, 0) === SQUASH_MAGIC || type === SQUASH) {
    const load = wordAt(bytes, 8);
    type = load >>> 20 === 0xfff ? (load >>> 8) & 0xfff : undefined;
    bytes = unsquash(bytes);
    notes.push('in a Squash file');
  }
  type ??= isBasic(bytes) ? BASIC : isModule(bytes) ? MODULE : ABSOLUTE;
  if (type === ABSOLUTE && isAif(bytes)) notes.unshift(bytes[3] === BRANCH_WITH_LINK ? 'AIF, squeezed' : 'AIF');
  const name = TYPE_NAMES[type] ?? `file of type &${hex(type, 3)}`;
  return { type, bytes, format: [name, ...notes].join(', '), refusal: refusalOf(type, name, bytes) };
}

function refusalOf(type: number, name: string, bytes: Uint8Array): string | undefined {
  if (type !== ABSOLUTE && type !== UTILITY) return `this is a RISC OS ${name}; only Absolute files and Utilities run`;
  if (bytes.length < 4) return `this RISC OS ${name} is too short to hold an instruction`;
  const polls = callsSwi(bytes, WIMP_POLL) || callsSwi(bytes, WIMP_POLL_IDLE);
  return polls && callsSwi(bytes, WIMP_INITIALISE) ? DESKTOP_REFUSAL : undefined;
}

export const DESKTOP_REFUSAL = 'this is a RISC OS desktop program, and the Window Manager is not emulated';

function unsquash(file: Uint8Array): Uint8Array {
  const length = wordAt(file, 4);
  if (wordAt(file, 0) === SQUASH_MAGIC) checkSize('the program in this Squash file', length, LIMITS.programBytes);
  const bytes = expandLzw(file.subarray(SQUASH_HEADER_BYTES), Math.min(length, LIMITS.programBytes));
  if (bytes?.length !== length) throw new InputError('this Squash file is damaged: it does not expand to its length');
  return bytes;
}

function wordAt(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

function isAif(bytes: Uint8Array): boolean {
  return bytes.length >= 128 && bytes[15] === BRANCH_WITH_LINK && wordAt(bytes, 16) === SWI_OS_EXIT;
}

/** Each line is a CR, a line number and the line's length. CR, &FF ends the program. */
function isBasic(bytes: Uint8Array): boolean {
  let at = 0;
  while (bytes[at] === 13 && bytes[at + 1] !== 0xff && bytes[at + 3] >= 4) at += bytes[at + 3];
  return at > 0 && bytes[at] === 13 && bytes[at + 1] === 0xff;
}

/** A module starts with seven offsets into itself. The fifth leads to its title. */
function isModule(bytes: Uint8Array): boolean {
  const offsets = [0, 4, 8, 12, 16, 20, 24].map((at) => wordAt(bytes, at));
  return offsets[4] >= 28 && offsets.every((offset) => offset < bytes.length) && bytes[offsets[4]] > 32;
}

function callsSwi(bytes: Uint8Array, swi: number): boolean {
  for (let at = 0; at < bytes.length; at += 4) if ((wordAt(bytes, at) & 0x0ffdffff) === (0x0f000000 | swi)) return true;
  return false;
}

/** Most ARM instructions have the condition "always". A first branch is followed, since data may come next. */
function looksLikeArmCode(bytes: Uint8Array): boolean {
  const start = bytes[3] === 0xea ? 8 + 4 * (wordAt(bytes, 0) & 0xffffff) : 0;
  const count = Math.min(16, (bytes.length - start) >> 2);
  let unconditional = 0;
  for (let index = 0; index < count; index++) if (bytes[start + 4 * index + 3] >> 4 === 14) unconditional++;
  return count > 0 && bytes[3] >> 4 === 14 && 2 * unconditional > count;
}
