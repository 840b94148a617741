import { viewOf } from '../formats/bytes.ts';
import { encodeText } from '../formats/text.ts';
import { formatCall, toCall } from './entry.ts';
import type { Listing } from './listings.ts';
import type { Step } from './tracer.ts';
import { LONGEST_SHOWN, type Writes } from './writes.ts';

const BUFFER_BYTES = 1 << 18;
/** More than any line needs, apart from its free text. */
const LINE_ROOM = 1 << 14;
const CYCLE_WIDTH = 12;
const BYTES_WIDTH = 12;
const TEXT_WIDTH = 26;
const SPACE = 0x20;

const HEX_DIGITS = encodeText('0123456789ABCDEF');
/** Four decimal digits for each number below 10,000, as one little-endian word. */
let decimalQuads: Uint32Array | undefined;

/**
 * Writes the lines of a text trace. It builds bytes, not strings, and copies the constant parts a word at a time:
 * formatting is most of the cost of tracing.
 */
export class TextWriter {
  private readonly bytes = new Uint8Array(BUFFER_BYTES);
  private readonly view = viewOf(this.bytes);
  private readonly quads = (decimalQuads ??= makeQuads());
  private length = 0;
  private registerTables: RegisterTables | undefined;

  /** `write` must use up each chunk before it returns. */
  constructor(private readonly write: (chunk: Uint8Array) => void) {}

  line(text: string): void {
    this.text(`${text}\n`);
  }

  step(step: Step): void {
    if (this.length > BUFFER_BYTES - LINE_ROOM) this.flush();
    this.cycle(step.cycle);
    this.listing(step.listing);
    this.registers(step);
    if (step.writes.count > 0) this.writes(step.writes);
    for (let index = 0; index < step.calls.length; index++) this.text(` | ${formatCall(toCall(step.calls[index]))}`);
    this.bytes[this.length++] = 0x0a;
  }

  flush(): void {
    const { length } = this;
    this.length = 0;
    if (length > 0) this.write(this.bytes.subarray(0, length));
  }

  private cycle(cycle: number): void {
    if (cycle >= 1e12) return this.text(String(cycle));
    const { view, bytes, quads, length } = this;
    const high = Math.floor(cycle / 1e8);
    const low = (cycle - high * 1e8) | 0;
    const middle = (low / 1e4) | 0;
    view.setUint32(length, quads[high], true);
    view.setUint32(length + 4, quads[middle], true);
    view.setUint32(length + 8, quads[low - middle * 1e4], true);
    for (let at = length; bytes[at] === 0x30 && at < length + CYCLE_WIDTH - 1; at++) bytes[at] = SPACE;
    this.length = length + CYCLE_WIDTH;
  }

  private listing(listing: Listing): void {
    const encoded = (listing.encoded ??= encodeListing(listing));
    const { view, length } = this;
    const size = encoded.byteLength;
    // Text never has the bit pattern of a NaN, so doubles carry it unchanged.
    for (let at = 0; at < size - 8; at += 8) view.setFloat64(length + at, encoded.getFloat64(at, true), true);
    view.setFloat64(length + size - 8, encoded.getFloat64(size - 8, true), true);
    this.length = length + size;
  }

  private registers(step: Step): void {
    const { slots, before, after } = step;
    const { names, slotOfWord } = (this.registerTables ??= makeRegisterTables(slots));
    for (let changed = 0; changed < after.length; changed++) {
      if (before[changed] === after[changed]) continue;
      const index = slotOfWord[changed];
      const { name, firstWord, wordCount, digits } = slots[index];
      this.view.setFloat64(this.length, names[index], true);
      this.length += name.length + 2;
      for (let word = wordCount - 1; word >= 0; word--)
        this.hex(after[firstWord + word] | 0, Math.min(8, digits - 8 * word));
      changed = firstWord + wordCount - 1;
    }
  }

  private writes(writes: Writes): void {
    const { bytes } = this;
    const { memory } = writes;
    for (let index = 0; index < writes.count; index++) {
      const start = writes.starts[index];
      const end = writes.ends[index];
      bytes[this.length++] = SPACE;
      bytes[this.length++] = 0x5b;
      this.hex(start, writes.addressDigits);
      bytes[this.length++] = 0x5d;
      bytes[this.length++] = 0x3d;
      if (end - start > LONGEST_SHOWN) this.text(writes.data(index));
      else for (let address = start; address < end; address++) this.hex(memory.peek(address), memory.cellBits >> 2);
    }
  }

  private hex(value: number, digits: number): void {
    const { bytes, length } = this;
    for (let at = digits - 1; at >= 0; at--, value >>= 4) bytes[length + at] = HEX_DIGITS[value & 15];
    this.length = length + digits;
  }

  private text(text: string): void {
    const encoded = encodeText(text);
    if (this.length + encoded.length > BUFFER_BYTES - LINE_ROOM) {
      this.flush();
      return this.write(encoded);
    }
    this.bytes.set(encoded, this.length);
    this.length += encoded.length;
  }
}

function encodeListing({ label, bytes, text }: Listing): DataView {
  return viewOf(encodeText(` ${label} ${(bytes || '-').padEnd(BYTES_WIDTH)} ${text.padEnd(TEXT_WIDTH)} |`));
}

interface RegisterTables {
  /** Each ` NAME=`, as eight bytes. */
  readonly names: Float64Array;
  readonly slotOfWord: Uint8Array;
}

function makeRegisterTables(slots: Step['slots']): RegisterTables {
  return {
    names: Float64Array.from(slots, ({ name }) => viewOf(encodeText(` ${name}=`.padEnd(8))).getFloat64(0, true)),
    slotOfWord: Uint8Array.from(slots.flatMap(({ wordCount }, index) => Array<number>(wordCount).fill(index))),
  };
}

function makeQuads(): Uint32Array {
  const digit = (value: number, unit: number): number => 0x30 + (Math.floor(value / unit) % 10);
  return new Uint32Array(10_000).map(
    (_, value) => digit(value, 1000) | (digit(value, 100) << 8) | (digit(value, 10) << 16) | (digit(value, 1) << 24),
  );
}
