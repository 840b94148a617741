import type { Archimedes } from '../archimedes.ts';
import type { OsError } from '../errors.ts';

/** Serves a SWI: takes its arguments from the registers, and leaves its results there, or throws an `OsError`. */
export type Service = (os: Archimedes, r: Int32Array, swi: number) => void;

/** By the names of the SWIs, or by reason code. */
export type Services = Readonly<Record<string | number, Service>>;

/** A SWI that does many things, chosen by R0. An unknown reason is reported, and gives the real system's error, if any. */
export function byReason(name: string, reasons: Services, unknown: (() => OsError) | null, mask = ~0): Service {
  return (os, r, swi) => {
    const reason = r[0] & mask;
    if (reasons[reason]) return reasons[reason](os, r, swi);
    os.unsupported(`${name} ${reason}`);
    if (unknown) throw unknown();
  };
}
