/** Upper-case hexadecimal of an unsigned 32-bit value, padded to `digits`. */
export function hex(value: number, digits = 1): string {
  return (value >>> 0).toString(16).toUpperCase().padStart(digits, '0');
}
