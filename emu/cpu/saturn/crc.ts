/** The CRC after one more nibble. The calculator's BYTES checksum is this over an object, from 0. */
export function crcAfter(crc: number, nibble: number): number {
  return (crc >> 4) ^ (((crc ^ nibble) & 15) * 0x1081);
}

/** For each of the four bytes of a word, and each value: the CRC of a word that holds that byte alone. */
export function createCrcTable(): Uint16Array {
  const table = new Uint16Array(4 * 256);
  for (let index = table.length - 1; index >= 0; index--) {
    // A byte one place earlier is followed by two more nibbles of zero.
    const isLast = index >= 3 * 256;
    table[index] = crcAfter(crcAfter(isLast ? index & 255 : table[index + 256], 0), 0);
  }
  return table;
}

/** The CRC after the low `count` nibbles of a word, 1 to 8 of them. */
export function crcAfterWord(table: Uint16Array, crc: number, word: number, count: number): number {
  // Leading zeros leave a CRC of zero as it is, so a short run can be moved up to the end of a whole word.
  const run = (crc ^ word) << (32 - count * 4);
  const kept = count < 4 ? crc >> (count * 4) : 0;
  return (
    kept ^
    table[run & 255] ^
    table[256 + ((run >> 8) & 255)] ^
    table[512 + ((run >> 16) & 255)] ^
    table[768 + (run >>> 24)]
  );
}
