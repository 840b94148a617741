const FIRST_DAY = Date.UTC(1994, 0, 1);
const DAYS = 4 * 365 + 1;
const MS_PER_DAY = 86_400_000;

/** A well-mixed 32-bit value for one purpose, such as a timer's phase. */
export function seededValue(seed: number, purpose: string): number {
  let value = seed | 0;
  for (let index = 0; index < purpose.length; index++) {
    value = Math.imul(value ^ purpose.charCodeAt(index), 0x9e3779b1);
    value = Math.imul(value ^ (value >>> 15), 0x85ebca6b);
    value ^= value >>> 13;
  }
  return value >>> 0;
}

/** When the machine is switched on: milliseconds since 1970, to be read as UTC. Every guest can show these years. */
export function startTime(seed: number): number {
  return FIRST_DAY + (seededValue(seed, 'date') % DAYS) * MS_PER_DAY + (seededValue(seed, 'time') % MS_PER_DAY);
}
