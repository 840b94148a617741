// Turns nested code into WebAssembly's bytes.

/** What a branch names. Any one thing will do, as long as no block inside its own has the same. */
export type Label = symbol | object;

/** Bytes, nested as they were built. A function stands for code that depends on the labels around it. */
export type Code = readonly Part[];
export type Part = number | Code | Label | Lazy;
type Lazy = (labels: readonly Label[]) => Code;

/** These stand among the bytes. All but `Close` say what to do with the part after them. */
export const enum Escape {
  Unsigned = 0x100,
  Signed,
  /** How many blocks out a label is. */
  Depth,
  /** A block with this label begins. */
  Open,
  Close,
}

const [NO_RESULT, END] = [0x40, 0x0b];
/** The most bytes that one part makes. */
const LONGEST_NUMBER = 5;

class Encoder {
  private bytes = new Uint8Array(1 << 16);
  private length = 0;
  private readonly labels: Label[] = [];

  encode(whole: Code): Uint8Array<ArrayBuffer> {
    this.length = this.labels.length = 0;
    this.write(whole);
    return this.bytes.slice(0, this.length);
  }

  private write(parts: Code): void {
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (typeof part !== 'number') {
        this.write(typeof part === 'function' ? (part as Lazy)(this.labels) : (part as Code));
        continue;
      }
      if (this.length + LONGEST_NUMBER > this.bytes.length) this.grow();
      if (part < Escape.Unsigned) this.bytes[this.length++] = part;
      else if (part === Escape.Close) this.close();
      else this.escape(part, parts[++index]);
    }
  }

  private escape(escape: Escape, part: Part): void {
    const { labels } = this;
    if (escape === Escape.Unsigned) this.unsigned(part as number);
    else if (escape === Escape.Signed) this.signed(part as number);
    else if (escape === Escape.Depth) this.unsigned(labels.length - 1 - labels.lastIndexOf(part as Label));
    else {
      this.bytes[this.length++] = NO_RESULT;
      labels.push(part as Label);
    }
  }

  private close(): void {
    this.bytes[this.length++] = END;
    this.labels.pop();
  }

  /** Seven bits to a byte, the lowest first. */
  private unsigned(value: number): void {
    for (; value >= 0x80; value >>>= 7) this.bytes[this.length++] = value | 0x80;
    this.bytes[this.length++] = value;
  }

  private signed(value: number): void {
    for (; value < -0x40 || value >= 0x40; value >>= 7) this.bytes[this.length++] = value | 0x80;
    this.bytes[this.length++] = value & 0x7f;
  }

  private grow(): void {
    const bytes = new Uint8Array(2 * this.bytes.length);
    bytes.set(this.bytes);
    this.bytes = bytes;
  }
}

const encoder = new Encoder();

export function flatten(whole: Code): Uint8Array<ArrayBuffer> {
  return encoder.encode(whole);
}
