import { hex } from '../../core/hex.ts';
import type { Archimedes } from '../archimedes.ts';
import { badParameters, bufferOverflow, OsError } from '../errors.ts';
import { swiName, swiNumber, X_BIT } from '../kernel/swi-names.ts';
import { millisecondsOf } from '../kernel/time.ts';
import { bytesOf } from '../memory.ts';
import type { Service, Services } from './service.ts';

const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
/** In R0 of OS_ReadUnsigned. */
const [MUST_END, ONLY_A_BYTE, AT_MOST_R2] = [1 << 31, 1 << 30, 1 << 29];

/** Writes text at R1, where there are R2 bytes. R0 is left at its start, R1 at its end, and R2 with the room left. */
function conversion(format: (value: number, os: Archimedes, r: Int32Array) => string): Service {
  return (os, r) => {
    const text = format(r[0], os, r);
    if (text.length >= r[2] >>> 0) throw bufferOverflow();
    r.set([r[1], os.memory.setText(r[1], text), r[2] - text.length]);
  };
}

const cardinal = (value: number, bytes: number): number => (value << (32 - 8 * bytes)) >>> (32 - 8 * bytes);
const integer = (value: number, bytes: number): number => (value << (32 - 8 * bytes)) >> (32 - 8 * bytes);
const spaced = (value: number): string => `${value}`.replace(/\B(?=(\d{3})+$)/g, ' ');
const padded = (value: number, digits = 2): string => `${value}`.padStart(digits, '0');

/** The families of conversions, each given the digit that ends its name. */
const FAMILIES: Record<string, (value: number, size: number) => string> = {
  Hex: (value, digits) => hex(value, 8).slice(-digits),
  Cardinal: (value, bytes) => `${cardinal(value, bytes)}`,
  Integer: (value, bytes) => `${integer(value, bytes)}`,
  Binary: (value, bytes) =>
    cardinal(value, bytes)
      .toString(2)
      .padStart(8 * bytes, '0'),
  SpacedCardinal: (value, bytes) => spaced(cardinal(value, bytes)),
  SpacedInteger: (value, bytes) => spaced(integer(value, bytes)),
};

function fileSize(bytes: number, fixed: boolean): string {
  let [size, unit] = [bytes >>> 0, 0];
  for (; size >= 4096 && unit < 2; unit++) size = Math.round(size / 1024);
  const name = `${' KM'[unit]}byte${size === 1 ? ' ' : 's'}`;
  return fixed ? `${`${size}`.padStart(4)} ${name}` : `${size} ${name.trim()}`;
}

function netStation({ memory }: Archimedes, block: number, fixed: boolean): string {
  const [station, network] = [memory.word(block) >>> 0, memory.word(block + 4) >>> 0];
  if (network > 255) throw new OsError(0x307, 'Bad network number');
  if (station === 0 || station > 255) throw new OsError(0x306, 'Bad station number');
  const text = network ? `${network}.${padded(station, fixed ? 3 : 1)}` : `${station}`;
  return fixed ? text.padStart(7) : text;
}

/** `format` holds fields such as `%24` and `%MI`. A `Z` after the `%` drops leading zeros. */
export function formatDate(milliseconds: number, format: string): string {
  const date = new Date(milliseconds);
  const [year, month, day, hour] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), date.getUTCHours()];
  const weekday = DAYS[date.getUTCDay()];
  const fields: Record<string, string | number> = {
    CS: Math.floor(date.getUTCMilliseconds() / 10),
    SE: date.getUTCSeconds(),
    MI: date.getUTCMinutes(),
    12: hour % 12 || 12,
    24: hour,
    AM: hour < 12 ? 'am' : 'pm',
    PM: hour < 12 ? 'am' : 'pm',
    WE: weekday,
    W3: weekday.slice(0, 3),
    WN: `${date.getUTCDay() + 1}`,
    DY: day,
    ST: ((day < 10 || day > 20) && ['', 'st', 'nd', 'rd'][day % 10]) || 'th',
    MO: MONTHS[month],
    M3: MONTHS[month].slice(0, 3),
    MN: month + 1,
    CE: Math.floor(year / 100),
    YR: year % 100,
    '%': '%',
  };
  return format.replace(/%(z?)(%|..?|$)/gi, (_, dropZeros: string, name: string) => {
    const field = fields[name.toUpperCase()];
    if (field === undefined) throw new OsError(0x2c2, "Unknown '%' field");
    return typeof field === 'number' && !dropZeros ? padded(field) : `${field}`;
  });
}

function dateAt({ memory }: Archimedes, block: number): number {
  return millisecondsOf((memory.word(block) >>> 0) + memory.byte(block + 4) * 2 ** 32);
}

/** Reads `123`, `&7B` or `2_1111011`. Gives the value and the number of characters that it took. */
export function readUnsigned(text: string, defaultBase: number): [value: number, length: number] {
  const [prefix, ampersand, explicit] = /^ *(?:(&)|(\d+)_)?/.exec(text)!;
  const base = ampersand ? 16 : explicit ? +explicit : defaultBase;
  if (base < 2 || base > 36) throw new OsError(0x16a, 'Base not recognised');
  let [value, length] = [0, prefix.length];
  for (; length < text.length && parseInt(text[length], 36) < base; length++)
    value = value * base + parseInt(text[length], 36);
  if (length === prefix.length) throw badNumber();
  if (value >= 2 ** 32) throw numberTooBig();
  return [value, length];
}

const badNumber = (): OsError => new OsError(0x16b, 'Number not recognised');
const numberTooBig = (): OsError => new OsError(0x16c, 'Number too big');

export const CONVERSION_SWIS: Services = {
  ...Object.fromEntries(
    Object.entries(FAMILIES).flatMap(([family, format]) =>
      (family === 'Hex' ? [1, 2, 4, 6, 8] : [1, 2, 3, 4]).map((size) => [
        `OS_Convert${family}${size}`,
        conversion((value) => format(value, size)),
      ]),
    ),
  ),
  OS_ConvertFileSize: conversion((value) => fileSize(value, false)),
  OS_ConvertFixedFileSize: conversion((value) => fileSize(value, true)),
  OS_ConvertNetStation: conversion((block, os) => netStation(os, block, false)),
  OS_ConvertFixedNetStation: conversion((block, os) => netStation(os, block, true)),
  OS_ConvertDateAndTime: conversion((block, os, r) => formatDate(dateAt(os, block), os.memory.line(r[3]))),
  OS_ConvertStandardDateAndTime: conversion((block, os) => formatDate(dateAt(os, block), '%24:%MI:%SE %DY-%M3-%CE%YR')),

  OS_BinaryToDecimal({ memory }, r) {
    const text = `${r[0]}`;
    if (text.length > r[2] >>> 0) throw bufferOverflow();
    memory.setBytes(r[1], bytesOf(text));
    r[2] = text.length;
  },

  OS_ReadUnsigned({ memory }, r) {
    const text = memory.line(r[1]);
    const base = r[0] & 0xff;
    const [value, length] = readUnsigned(text, base >= 2 && base <= 36 ? base : 10);
    if (r[0] & MUST_END && text[length] > ' ') throw badNumber();
    if ((r[0] & ONLY_A_BYTE && value > 255) || (r[0] & AT_MOST_R2 && value > r[2] >>> 0)) throw numberTooBig();
    r[1] += length;
    r[2] = value;
  },

  OS_SWINumberToString({ memory }, r) {
    const swi = r[0] & 0xffffff;
    const name = swiName(swi) ?? (swi & X_BIT ? 'X' : '') + ((swi & ~X_BIT) < 0x100 ? 'OS_Undefined' : 'User');
    if (name.length >= r[2] >>> 0) throw bufferOverflow();
    r[2] = memory.setText(r[1], name) + 1 - r[1];
  },

  OS_SWINumberFromString({ memory }, r) {
    const swi = swiNumber(memory.line(r[1]).split(' ')[0]);
    if (swi === undefined) throw new OsError(0x1e6, 'SWI name not known');
    r[0] = swi;
  },

  /** CRC-16 of every R3th byte from R1 up to R2, going on from R0. */
  OS_CRC({ memory, clock }, r) {
    if (r[3] === 0) throw badParameters();
    for (let address = r[1]; address !== r[2]; address = (address + r[3]) | 0) {
      r[0] ^= memory.byte(address);
      for (let bit = 0; bit < 8; bit++) r[0] = (r[0] >>> 1) ^ (r[0] & 1 ? 0xa001 : 0);
      clock.spend(40);
    }
  },
};
