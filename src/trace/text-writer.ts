import { viewOf } from '../formats/bytes.ts';
import { encodeText } from '../formats/text.ts';
import type { RegisterSlot } from '../session/registers.ts';
import { formatCall, toCall } from './entry.ts';
import type { EncodedListing, Listing } from './listings.ts';
import type { Step } from './tracer.ts';
import { LONGEST_SHOWN, type Writes } from './writes.ts';

const BUFFER_BYTES = 1 << 18;
/** More than any line needs, apart from its free text. */
const LINE_ROOM = 1 << 14;
const CYCLE_WIDTH = 12;
const BYTES_WIDTH = 12;
const TEXT_WIDTH = 26;
const SPACE = 0x20;

/** Four decimal digits for each number below 10,000, as one little-endian word. */
let decimalQuads: Int32Array | undefined;

/**
 * Writes the lines of a text trace. It builds bytes, not strings, and copies the constant parts a word at a time:
 * formatting is most of the cost of tracing.
 */
export class TextWriter {
  private readonly bytes = new Uint8Array(BUFFER_BYTES);
  private readonly view = viewOf(this.bytes);
  private readonly quads = (decimalQuads ??= makeQuads());
  private length = 0;
  private cycleBase = Infinity;
  private readonly cycleDigits = new Float64Array(1);
  private registerOfWord: ShownRegister[] | undefined;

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

  /** All but the last four digits seldom change. */
  private cycle(cycle: number): void {
    const { view, length } = this;
    const rest = cycle - this.cycleBase;
    if (rest < 0 || rest >= 1e4) return this.cycleAfresh(cycle);
    view.setFloat64(length, this.cycleDigits[0], true);
    view.setInt32(length + 8, this.quads[rest | 0], true);
    this.length = length + CYCLE_WIDTH;
  }

  private cycleAfresh(cycle: number): void {
    const start = this.length;
    const digits = String(cycle).padStart(CYCLE_WIDTH);
    for (let at = 0; at < digits.length; at++) this.bytes[this.length++] = digits.charCodeAt(at);
    if (cycle < 1e4 || digits.length > CYCLE_WIDTH) return;
    this.cycleBase = cycle - (cycle % 1e4);
    this.cycleDigits[0] = this.view.getFloat64(start, true);
  }

  private listing(listing: Listing): void {
    const { words, size } = (listing.encoded ??= encodeListing(listing));
    const { view, length } = this;
    for (let index = 0; index < words.length; index++) view.setFloat64(length + 8 * index, words[index], true);
    this.length = length + size;
  }

  private registers({ slots, before, after }: Step): void {
    const registerOfWord = (this.registerOfWord ??= slots.flatMap(showRegister));
    const count = after.length;
    for (let changed = 0; changed < count; changed++) {
      // Passing over the others in a loop that stores nothing lets the JavaScript engine check the arrays once.
      while (changed < count && (before[changed] ^ after[changed]) === 0) changed++;
      if (changed === count) break;
      const { label, labelLength, firstWord, lastWord, topDigits } = registerOfWord[changed];
      this.view.setFloat64(this.length, label, true);
      this.length += labelLength;
      this.hex(after[lastWord] | 0, topDigits);
      for (let word = lastWord - 1; word >= firstWord; word--) this.hex(after[word] | 0, 8);
      changed = lastWord;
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

  /** Up to eight digits. It writes whole words, and what follows covers the excess. */
  private hex(value: number, digits: number): void {
    const { view, length } = this;
    const aligned = value << (32 - 4 * digits);
    view.setInt32(length, hexQuad(aligned >>> 16));
    if (digits > 4) view.setInt32(length + 4, hexQuad(aligned & 0xffff));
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

function encodeListing({ label, bytes, text }: Listing): EncodedListing {
  const encoded = encodeText(` ${label} ${(bytes || '-').padEnd(BYTES_WIDTH)} ${text.padEnd(TEXT_WIDTH)} |`);
  const padded = new Uint8Array((encoded.length + 7) & ~7);
  padded.set(encoded);
  // Text never has the bit pattern of a NaN, so doubles carry it unchanged.
  const words = Array.from({ length: padded.length / 8 }, (_, index) => viewOf(padded).getFloat64(8 * index, true));
  return { words, size: encoded.length };
}

interface ShownRegister {
  /** ` NAME=`, as eight bytes. */
  readonly label: number;
  readonly labelLength: number;
  readonly firstWord: number;
  readonly lastWord: number;
  readonly topDigits: number;
}

/** Once for each of its words. */
function showRegister({ name, firstWord, wordCount, digits }: RegisterSlot): ShownRegister[] {
  return Array<ShownRegister>(wordCount).fill({
    label: viewOf(encodeText(` ${name}=`.padEnd(8))).getFloat64(0, true),
    labelLength: name.length + 2,
    firstWord,
    lastWord: firstWord + wordCount - 1,
    topDigits: digits - 8 * (wordCount - 1),
  });
}

function makeQuads(): Int32Array {
  const digit = (value: number, unit: number): number => 0x30 + (Math.floor(value / unit) % 10);
  return new Int32Array(10_000).map(
    (_, value) => digit(value, 1000) | (digit(value, 100) << 8) | (digit(value, 10) << 16) | (digit(value, 1) << 24),
  );
}

/** The four hexadecimal digits of a number, as one big-endian word. */
function hexQuad(value: number): number {
  const pairs = (value | (value << 8)) & 0x00ff00ff;
  const nibbles = (pairs | (pairs << 4)) & 0x0f0f0f0f;
  const isLetter = ((nibbles + 0x06060606) >> 4) & 0x01010101;
  return (nibbles + 0x30303030 + 7 * isLetter) | 0;
}
