import { MARK_OPEN, type GuestMemory } from '../../core/memory.ts';
import { ADDRESS_MASK, GRANULE_SHIFT, PAGE_SHIFT, PAGE_SIZE, UNMAPPED, type SaturnBus } from './bus.ts';
import { crcAfter, crcAfterWord, createCrcTable } from './crc.ts';
import { Span } from './fields.ts';
import type { PageTables } from './page-tables.ts';
import type { Registers } from './registers.ts';

/** The processor's way to memory: transfers of fields, and the CRC of what is read. */
export class MemoryPort {
  crc = 0;
  readonly readPages: Int32Array;
  readonly writePages: Int32Array;
  /** Compiled code reads it too. */
  readonly crcTable: Uint16Array;
  readonly memory: GuestMemory;
  private readonly view: DataView;
  private readonly words: Int32Array;

  constructor(
    private readonly bus: SaturnBus,
    pages: PageTables,
    private readonly registers: Registers,
    private readonly spans: Int32Array,
  ) {
    const memory = (this.memory = bus.memory);
    this.readPages = pages.read;
    this.writePages = pages.write;
    const table = createCrcTable();
    this.crcTable = new Uint16Array(memory.buffer, memory.reserve(table.byteLength), table.length);
    this.crcTable.set(table);
    this.view = bus.memory.view;
    this.words = registers.words;
  }

  offsetOf(address: number): number {
    const page = this.readPages[address >> PAGE_SHIFT];
    return page === UNMAPPED ? UNMAPPED : page + (address & (PAGE_SIZE - 1));
  }

  readonly peek = (address: number): number => {
    const offset = this.offsetOf(address);
    return (offset === UNMAPPED ? this.bus.peek(address) : this.memory.bytes[offset]) & 15;
  };

  /** Reads one nibble of data. */
  read(address: number): number {
    if (this.offsetOf(address) === UNMAPPED) return this.bus.read(address) & 15;
    const nibble = this.peek(address);
    this.crc = crcAfter(this.crc, nibble);
    return nibble;
  }

  /** Reads into a field of register x. */
  load(x: number, span: number, address: number): void {
    const { spans, words } = this;
    const count = spans[span + Span.Count];
    const page = this.readPages[address >> PAGE_SHIFT];
    const within = address & (PAGE_SIZE - 1);
    if (page === UNMAPPED || within + count > PAGE_SIZE || spans[span + Span.First] !== 0) {
      return this.loadNibbles(x, span, address);
    }
    for (let half = 0, left = count, offset = page + within; left > 0; half++, left -= 8, offset += 8) {
      const word = pack(this.view.getInt32(offset, true)) | (pack(this.view.getInt32(offset + 4, true)) << 16);
      words[x + half] ^= (words[x + half] ^ word) & spans[span + Span.LowMask + half];
      this.crc = crcAfterWord(this.crcTable, this.crc, word, Math.min(left, 8));
    }
  }

  /** Writes a field of register x. */
  store(x: number, span: number, address: number): void {
    const { spans, words, view } = this;
    const count = spans[span + Span.Count];
    const page = this.writePages[address >> PAGE_SHIFT];
    const within = address & (PAGE_SIZE - 1);
    if (page === UNMAPPED || within + count > PAGE_SIZE || spans[span + Span.First] !== 0) {
      return this.storeNibbles(x, span, address);
    }
    const start = page + within;
    let index = 0;
    for (; index + 4 <= count; index += 4) {
      view.setInt32(start + index, unpack(words[x + (index >> 3)] >> (index * 4)), true);
    }
    for (; index < count; index++) view.setUint8(start + index, (words[x + (index >> 3)] >> (index * 4)) & 15);
    const { marks } = this.memory;
    const isOpen =
      marks[start >> GRANULE_SHIFT] === MARK_OPEN && marks[(start + count - 1) >> GRANULE_SHIFT] === MARK_OPEN;
    if (!isOpen) this.memory.stored(start, count);
  }

  private loadNibbles(x: number, span: number, address: number): void {
    const first = this.spans[span + Span.First];
    for (let index = 0; index < this.spans[span + Span.Count]; index++) {
      this.registers.setNibble(x, first + index, this.read((address + index) & ADDRESS_MASK));
    }
  }

  private storeNibbles(x: number, span: number, start: number): void {
    const first = this.spans[span + Span.First];
    for (let index = 0; index < this.spans[span + Span.Count]; index++) {
      const address = (start + index) & ADDRESS_MASK;
      const nibble = this.registers.nibble(x, first + index);
      const page = this.writePages[address >> PAGE_SHIFT];
      if (page === UNMAPPED) this.bus.write(address, nibble);
      else this.memory.write8(page + (address & (PAGE_SIZE - 1)), nibble);
    }
  }
}

/** Four nibbles, from one in each byte to side by side. */
function pack(bytes: number): number {
  const pairs = (bytes & 0x000f000f) | ((bytes >> 4) & 0x00f000f0);
  return (pairs | (pairs >> 8)) & 0xffff;
}

function unpack(nibbles: number): number {
  const pairs = (nibbles & 0xff) | ((nibbles & 0xff00) << 8);
  return (pairs | (pairs << 4)) & 0x0f0f0f0f;
}
