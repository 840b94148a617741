// The one country and code page that DOS knows.
import { dwordBytes, far, wordBytes, type FarPointer } from '../far-memory.ts';
import { Stub, stubAddress } from '../firmware.ts';
import { decodeText, encodeText, upperCase } from './names.ts';

export const UNITED_STATES = 1;
export const CODE_PAGE = 437;
export const COUNTRY_TABLES = far(0x0060, 0);

/** The date order, the currency sign, the separators, and the currency and time formats. */
const FORMATS = '\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0';
const NOT_IN_NAMES = '."/\\[]:|<>+=;,';

const UPPER_CASE = COUNTRY_TABLES;
const NAME_CHARACTERS = UPPER_CASE + 2 + 0x80;
const COLLATING = NAME_CHARACTERS + 10 + NOT_IN_NAMES.length;
export const LEAD_BYTES = COLLATING + 2 + 0x100;

/** The tables of function 65h, by subfunction. Each begins with its length. */
export const TABLE_ADDRESSES: Readonly<Record<number, FarPointer>> = {
  2: UPPER_CASE,
  4: UPPER_CASE,
  5: NAME_CHARACTERS,
  6: COLLATING,
  7: LEAD_BYTES,
};

export function countryInformation(): number[] {
  return [...encodeText(FORMATS), ...dwordBytes(stubAddress(Stub.CaseMap)), ...encodeText(',\0')];
}

export function upperCaseCode(code: number): number {
  return encodeText(upperCase(decodeText([code])))[0];
}

/** All of the tables, in order. No character takes two bytes, so the last is empty. */
export function countryTables(): number[] {
  const codes = Array.from({ length: 0x100 }, (_, code) => code);
  const sized = (bytes: number[]): number[] => [...wordBytes(bytes.length), ...bytes];
  // A letter sorts with the capital that has no accent.
  const rank = (code: number): number => {
    const base = decodeText([code]).normalize('NFD').charCodeAt(0);
    return base < 0x80 ? upperCaseCode(base) : code;
  };
  // Names may hold characters 00h to FFh, except 00h to 20h and those listed.
  const nameRules = [1, 0x00, 0xff, 0, 0x00, 0x20, 2, NOT_IN_NAMES.length, ...encodeText(NOT_IN_NAMES)];
  return [...sized(codes.slice(0x80).map(upperCaseCode)), ...sized(nameRules), ...sized(codes.map(rank)), 0, 0, 0, 0];
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}
