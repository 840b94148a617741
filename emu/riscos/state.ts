import type { StateFields } from '../core/state.ts';

/** Saves or restores each field of a record of numbers under its own name. */
export function syncNumbers(state: StateFields, record: Record<string, number>): void {
  for (const name of Object.keys(record)) record[name] = state.number(name, record[name]);
}
