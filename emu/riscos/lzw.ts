const CLEAR = 256;
const FIRST_WIDTH = 9;
const HEADER_BYTES = 3;

/**
 * Expands a Unix `compress` stream, which is what Squash writes. It stops once the output is longer than
 * `limit`, and gives `undefined` for a stream that is corrupt. A stream cut short gives what it holds.
 */
export function expandLzw(input: Uint8Array, limit: number): Uint8Array | undefined {
  const widest = input[2] & 31;
  if (input[0] !== 0x1f || input[1] !== 0x9d || widest < FIRST_WIDTH || widest > 16) return undefined;
  // Each string in the dictionary has been output before, so its place there describes it.
  const starts = new Int32Array(1 << widest);
  const lengths = new Int32Array(1 << widest);
  let output = new Uint8Array(4096);
  let size = 0;
  let width = FIRST_WIDTH;
  let nextCode = CLEAR + 1;
  let previousLength = 0;
  let position = HEADER_BYTES * 8;
  let groupStart = position;
  // Codes are written in groups of eight, and a change of width abandons the rest of a group.
  const changeWidth = (newWidth: number): void => {
    position = groupStart += Math.ceil((position - groupStart) / (width * 8)) * width * 8;
    width = newWidth;
  };

  while (position + width <= input.length * 8 && size <= limit) {
    const index = position >>> 3;
    const code = ((input[index] | (input[index + 1] << 8) | (input[index + 2] << 16)) >> (position & 7)) % (1 << width);
    position += width;
    if (code === CLEAR) {
      changeWidth(FIRST_WIDTH);
      nextCode = CLEAR + 1;
      previousLength = 0;
      continue;
    }
    if (previousLength > 0 && nextCode < starts.length) {
      starts[nextCode] = size - previousLength;
      lengths[nextCode++] = previousLength + 1;
    }
    if (code >= nextCode) return undefined;
    previousLength = code < CLEAR ? 1 : lengths[code];
    if (size + previousLength > output.length) {
      const larger = new Uint8Array(2 * (size + previousLength));
      larger.set(output);
      output = larger;
    }
    if (code < CLEAR) output[size++] = code;
    else for (let offset = 0; offset < previousLength; offset++) output[size++] = output[starts[code] + offset];
    if (nextCode >> width && width < widest) changeWidth(width + 1);
  }
  return output.subarray(0, size);
}
