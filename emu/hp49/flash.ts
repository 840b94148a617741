import * as v from 'valibot';
import type { GuestMemory } from '../core/memory.ts';
import { BYTE, listOf, whole, type Shape } from '../core/shapes.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import { FLASH_SIZE } from './recognise.ts';

export { FLASH_SIZE };
const ERASE_BLOCK = 0x20000;

const READY = 0x80;
const BAD_SEQUENCE = 0x30;
const CONFIRM = 0xd0;
const MAKER_AND_DEVICE = [0xb0, 0xd0];

const MODES = ['array', 'identity', 'status', 'program', 'erase', 'count', 'buffer', 'confirm'] as const;
type Mode = (typeof MODES)[number];

const BLOCK_COUNT = FLASH_SIZE / ERASE_BLOCK;
const BLOCK = v.pipe(v.instance(Uint8Array), v.length(ERASE_BLOCK));
const WRITTEN_BLOCKS = listOf(v.strictObject({ index: whole(0, BLOCK_COUNT - 1), nibbles: BLOCK }), BLOCK_COUNT);

const COMMANDS: Readonly<Record<number, Mode>> = {
  0x10: 'program',
  0x20: 'erase',
  0x40: 'program',
  0x60: 'confirm',
  0x70: 'status',
  0x90: 'identity',
  0xb8: 'confirm',
  0xe8: 'count',
  0xff: 'array',
};

/** As `unpackNibbles`, four at a time and with no copy, since a ROM is large. */
function unpackWords(bytes: Uint8Array, words: Int32Array): void {
  for (let index = 0; index < words.length; index++) {
    const pairs = bytes[2 * index] | (bytes[2 * index + 1] << 16);
    words[index] = (pairs & 0x000f000f) | ((pairs << 4) & 0x0f000f00);
  }
}

/** The 28F160 flash chip, which holds the ROM and port 2. It takes commands a byte at a time, and is never busy. */
export class Flash implements Stateful {
  /** Goes up whenever the content may have changed. It is not saved. */
  changes = 0;
  private mode: Mode = 'array';
  private status = READY;
  private lowNibble = 0;
  private bufferedBytes = 0;
  /** The erase blocks that have been written to, as the ROM had them. */
  private readonly originals = new Map<number, Uint8Array>();

  /** The content lies in `memory` from `base`. */
  constructor(
    private readonly memory: GuestMemory,
    readonly base: number,
    rom: Uint8Array,
  ) {
    if (rom.length === FLASH_SIZE) memory.bytes.set(rom, base);
    else unpackWords(rom, new Int32Array(memory.buffer, base, FLASH_SIZE >> 2));
    memory.written(base, FLASH_SIZE);
  }

  /** Otherwise every read gives the chip's status or identity. */
  get showsContent(): boolean {
    return this.mode === 'array';
  }

  read(offset: number): number {
    if (this.showsContent) return this.memory.bytes[this.base + offset];
    const byte = this.mode === 'identity' ? (MAKER_AND_DEVICE[offset >> 2] ?? 0) : this.status;
    return (byte >> ((offset & 1) * 4)) & 15;
  }

  write(offset: number, nibble: number): void {
    if (offset & 1) this.writeByte(offset - 1, this.lowNibble | (nibble << 4));
    else this.lowNibble = nibble;
  }

  syncState(state: StateFields): void {
    this.mode = state.string('mode', this.mode, v.picklist(MODES));
    this.status = state.number('status', this.status, BYTE);
    this.lowNibble = state.number('lowNibble', this.lowNibble, whole(0, 15));
    this.bufferedBytes = state.number('bufferedBytes', this.bufferedBytes, whole(0, 32));
    const written = [...this.originals.keys()].sort((left, right) => left - right);
    const blocks = state.data(
      'writtenBlocks',
      written.map((index) => ({ index, nibbles: this.block(index) })),
      WRITTEN_BLOCKS as Shape<{ index: number; nibbles: Uint8Array }[]>,
    );
    if (!state.restoring) return;
    for (const [index, nibbles] of this.originals) this.setBlock(index, nibbles);
    this.originals.clear();
    for (const { index, nibbles } of blocks) {
      this.keepOriginal(index);
      this.setBlock(index, nibbles);
    }
  }

  private setBlock(index: number, nibbles: Uint8Array): void {
    this.changes++;
    this.memory.writeBytes(this.base + index * ERASE_BLOCK, nibbles);
  }

  private writeByte(offset: number, byte: number): void {
    const { mode } = this;
    if (mode === 'count') {
      this.bufferedBytes = (byte & 31) + 1;
      this.mode = 'buffer';
    } else if (mode === 'buffer') {
      this.program(offset, byte);
      if (--this.bufferedBytes <= 0) this.mode = 'confirm';
    } else if (mode === 'program' || mode === 'erase' || mode === 'confirm') {
      if (mode === 'program') this.program(offset, byte);
      else if (mode === 'erase' && byte === CONFIRM) this.erase(Math.floor(offset / ERASE_BLOCK));
      else if (mode === 'erase') this.status |= BAD_SEQUENCE;
      this.mode = 'status';
    } else if (byte === 0x50) this.status = READY;
    else this.mode = COMMANDS[byte] ?? mode;
  }

  /** Programming can only clear bits. */
  private program(offset: number, byte: number): void {
    const { memory } = this;
    const at = this.base + offset;
    this.keepOriginal(Math.floor(offset / ERASE_BLOCK));
    memory.writeBytes(at, [memory.bytes[at] & byte, memory.bytes[at + 1] & (byte >> 4)]);
  }

  private erase(index: number): void {
    this.keepOriginal(index);
    this.memory.fill(this.base + index * ERASE_BLOCK, ERASE_BLOCK, 15);
  }

  /** Call before a block is written. */
  private keepOriginal(index: number): void {
    this.changes++;
    if (!this.originals.has(index)) this.originals.set(index, this.block(index).slice());
  }

  private block(index: number): Uint8Array {
    return this.memory.bytes.subarray(this.base + index * ERASE_BLOCK, this.base + (index + 1) * ERASE_BLOCK);
  }
}
