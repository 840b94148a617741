import { hex } from './hex.ts';
import { isBlank, PAGE_BYTES, PAGE_SHIFT, pagesShape, type Pages } from './pages.ts';
import type { StateFields } from './state.ts';

const WASM_PAGE = 0x10000;
/** For registers, tables and the compiler's records. The host finds room only for the parts that are used. */
const SCRATCH_BYTES = 0x980000;
/** Fewer equal bytes than this, between two that differ, are probably equal by chance. */
const SHORTEST_KEPT = 8;
/** Multiplying a byte by this repeats it through a word. */
export const IN_EACH_BYTE = 0x01010101;

/** The granule holds code that has been decoded. */
export const MARK_CODE = 1;
export const MARK_WATCHED = 2;
/** Free for the machine's own use, as is 8: memory that is not plain RAM. */
export const MARK_DEVICE = 4;
/**
 * Its page is already known to have changed. A processor may store without a word to anyone where this is the only
 * mark. So memory that has never been used needs no marks, and the first store to a page is always noticed.
 */
export const MARK_OPEN = 16;

export type WriteListener = (address: number, length: number) => void;
export type AddressRange = readonly [address: number, length: number];

interface Watch {
  readonly listener: WriteListener;
  readonly start: number;
  readonly end: number;
}

const enum Page {
  /** As when it was last captured or restored. */
  Unchanged,
  Changed,
  Open,
}

/**
 * Guest memory: one buffer that compiled code shares, laid out as the guest's bytes (from offset 0),
 * a mark for each granule of them, and scratch space.
 *
 * Anyone may read `bytes`. Services write through the methods here, so that decoded and compiled code
 * is invalidated, and traces and checkpoints see the write.
 */
export class GuestMemory {
  /** Absent where the host has no WebAssembly. */
  readonly wasmMemory: WebAssembly.Memory | undefined;
  readonly buffer: ArrayBuffer;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly marks: Uint8Array;
  /** Told when a write touches a granule marked as code. The processor sets it, and clears the marks. */
  onCodeWritten: WriteListener = () => {};
  private readonly fourMarks: Int32Array;
  private readonly pageStates: Uint8Array;
  /** By page: what it held when it was last captured or restored, unless that was all zeros. */
  private readonly copies = new Map<number, Uint8Array>();
  private watches: readonly Watch[] = [];
  /** No page is open meanwhile, which is cheaper than marking every granule. */
  private watchesAll = false;
  private stopObserving: (() => void)[] = [];
  private nextScratch: number;

  /** `size` is a multiple of 64 KiB; a mark covers `1 << granuleShift` bytes. */
  constructor(
    readonly size: number,
    readonly granuleShift = 0,
  ) {
    const markCount = size >> granuleShift;
    const pages = Math.ceil((size + markCount + SCRATCH_BYTES) / WASM_PAGE);
    this.wasmMemory =
      typeof WebAssembly === 'undefined' ? undefined : new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.buffer = this.wasmMemory?.buffer ?? new ArrayBuffer(pages * WASM_PAGE);
    this.bytes = new Uint8Array(this.buffer, 0, size);
    this.view = new DataView(this.buffer);
    this.marks = new Uint8Array(this.buffer, size, markCount);
    this.fourMarks = new Int32Array(this.buffer, size, markCount >> 2);
    this.pageStates = new Uint8Array(size >> PAGE_SHIFT);
    // A few bytes are left blank, for code that reads several marks at once.
    this.nextScratch = size + markCount + 64;
  }

  /** Reserves scratch space, aligned to 64 bytes, and returns its offset in `buffer`. */
  reserve(byteLength: number): number {
    const offset = this.nextScratch;
    this.nextScratch += (byteLength + 63) & ~63;
    if (this.nextScratch > this.buffer.byteLength) throw new Error('Guest memory has no scratch space left');
    return offset;
  }

  reserveWords(count: number): Int32Array {
    return new Int32Array(this.buffer, this.reserve(4 * count), count);
  }

  write8(address: number, value: number): void {
    this.bytes[address] = value;
    this.written(address, 1);
  }

  write16(address: number, value: number): void {
    this.view.setUint16(address, value, true);
    this.written(address, 2);
  }

  write32(address: number, value: number): void {
    this.view.setInt32(address, value, true);
    this.written(address, 4);
  }

  writeBytes(address: number, source: ArrayLike<number>): void {
    this.bytes.set(source, address);
    this.written(address, source.length);
  }

  /**
   * As `writeBytes`, for a range that nobody watches, but only what differs counts as written. So a program that is
   * loaded again keeps most of its compiled code.
   */
  writeChanges(address: number, source: ArrayLike<number>): void {
    if (!(this.marksIn(address, source.length) & MARK_CODE)) return this.writeBytes(address, source);
    const { bytes } = this;
    let [start, end] = [0, 0];
    for (let index = 0; index < source.length; index++) {
      if (bytes[address + index] === source[index]) continue;
      if (index > end + SHORTEST_KEPT) {
        this.written(address + start, end - start);
        start = index;
      }
      bytes[address + index] = source[index];
      end = index + 1;
    }
    this.written(address + start, end - start);
  }

  fill(address: number, length: number, value: number): void {
    this.bytes.fill(value, address, address + length);
    this.written(address, length);
  }

  /** Announces a write that has been made straight to `bytes`. */
  written(address: number, length: number): void {
    if (length <= 0) return;
    const { pageStates } = this;
    const end = address + length;
    for (let page = address >> PAGE_SHIFT; page << PAGE_SHIFT < end; page++) {
      if (pageStates[page] === Page.Unchanged) pageStates[page] = Page.Changed;
    }
    const marks = this.marksIn(address, length);
    if (marks & MARK_CODE) this.onCodeWritten(address, length);
    if (!(marks & MARK_WATCHED) && !this.watchesAll) return;
    for (const watch of this.watches) if (address < watch.end && watch.start < end) watch.listener(address, length);
  }

  /** As `written`, for a processor's own store, which more will follow. */
  stored(address: number, length: number): void {
    this.open(address, length);
    this.written(address, length);
  }

  /** Makes the processor's next store to each page of a range take its slow path. */
  close(address: number, length: number): void {
    const { pageStates } = this;
    for (let page = address >> PAGE_SHIFT; page << PAGE_SHIFT < address + length; page++) {
      if (pageStates[page] !== Page.Open) continue;
      pageStates[page] = Page.Changed;
      this.mark(page << PAGE_SHIFT, PAGE_BYTES, MARK_OPEN, false);
    }
  }

  /** Every mark that some granule of a range has. */
  marksIn(address: number, length: number): number {
    if (length <= 0) return 0;
    const { marks, fourMarks, granuleShift } = this;
    const end = ((address + length - 1) >> granuleShift) + 1;
    const start = address >> granuleShift;
    const firstWord = (start + 3) >> 2;
    const endWord = end >> 2;
    const found =
      firstWord < endWord
        ? union(marks, start, 4 * firstWord) | wordUnion(fourMarks, firstWord, endWord) | union(marks, 4 * endWord, end)
        : union(marks, start, end);
    return (found | (found >> 8) | (found >> 16) | (found >> 24)) & 0xff;
  }

  /** Gives a mark to every granule that a range touches, or takes it away. */
  mark(address: number, length: number, mark: number, on: boolean): void {
    if (length <= 0) return;
    const { marks, fourMarks, granuleShift } = this;
    const end = ((address + length - 1) >> granuleShift) + 1;
    const kept = ~(mark * IN_EACH_BYTE);
    const added = on ? ~kept : 0;
    for (let granule = address >> granuleShift; granule < end;) {
      const isWord = (granule & 3) === 0 && granule + 4 <= end;
      if (isWord) fourMarks[granule >> 2] = (fourMarks[granule >> 2] & kept) | added;
      else marks[granule] = (marks[granule] & kept) | added;
      granule += isWord ? 4 : 1;
    }
  }

  /** Reports each write that touches a range, once it is made. Returns a function that ends the watch. */
  watch(listener: WriteListener, address = 0, length = this.size): () => void {
    const watch = { listener, start: address, end: Math.min(address + length, this.size) };
    this.setWatches([...this.watches, watch]);
    return () => this.setWatches(this.watches.filter((other) => other !== watch));
  }

  isWatched(address: number, length: number): boolean {
    return this.watches.length > 0 && this.watches.some(({ start, end }) => start < address + length && address < end);
  }

  /** A watch that replaces the last one made here, as an `AddressSpace` needs. */
  observeWrites(observer: WriteListener | undefined, ranges: readonly (readonly number[])[] = [[0, this.size]]): void {
    for (const stop of this.stopObserving) stop();
    this.stopObserving = observer ? ranges.map(([address, length]) => this.watch(observer, address, length)) : [];
  }

  /** The pages of a range that are not blank. One that has not changed is the same array as last time. */
  capturePages(start: number, length: number): Pages {
    const { pageStates, copies } = this;
    const pages: Record<string, Uint8Array> = {};
    this.close(start, length);
    for (let page = start >> PAGE_SHIFT; page << PAGE_SHIFT < start + length; page++) {
      const address = page << PAGE_SHIFT;
      if (pageStates[page] === Page.Changed) {
        const content = this.bytes.subarray(address, address + PAGE_BYTES);
        this.settle(page, isBlank(content) ? undefined : content.slice());
      }
      const copy = copies.get(page);
      if (copy) pages[hex(address)] = copy;
    }
    return pages;
  }

  /** Saves or restores whole pages. Either costs only as much as has changed. */
  syncPages(state: StateFields, name: string, start: number, length: number): void {
    const present = this.capturePages(start, length);
    const pages = state.frozen(name, present, pagesShape(start, length));
    if (pages === present) return;
    for (const key of new Set([...Object.keys(present), ...Object.keys(pages)])) {
      if (pages[key] === present[key]) continue;
      const address = parseInt(key, 16);
      if (pages[key]) this.writeBytes(address, pages[key]);
      else this.fill(address, PAGE_BYTES, 0);
      this.settle(address >> PAGE_SHIFT, pages[key]);
    }
  }

  private settle(page: number, copy: Uint8Array | undefined): void {
    this.pageStates[page] = Page.Unchanged;
    if (copy) this.copies.set(page, copy);
    else this.copies.delete(page);
  }

  private open(address: number, length: number): void {
    if (this.watchesAll) return;
    const { pageStates } = this;
    for (let page = address >> PAGE_SHIFT; page << PAGE_SHIFT < address + length; page++) {
      if (pageStates[page] === Page.Open) continue;
      pageStates[page] = Page.Open;
      this.mark(page << PAGE_SHIFT, PAGE_BYTES, MARK_OPEN, true);
    }
  }

  private setWatches(watches: readonly Watch[]): void {
    const isWhole = ({ start, end }: Watch): boolean => start === 0 && end === this.size;
    const markAll = (on: boolean): void => {
      for (const watch of this.watches) {
        if (!isWhole(watch)) this.mark(watch.start, watch.end - watch.start, MARK_WATCHED, on);
      }
    };
    markAll(false);
    this.watches = watches;
    markAll(true);
    this.watchesAll = watches.some(isWhole);
    if (this.watchesAll) this.close(0, this.size);
  }
}

function union(marks: Uint8Array, start: number, end: number): number {
  let found = 0;
  for (let index = start; index < end; index++) found |= marks[index];
  return found;
}

/** Apart from `union`, so that each sees one kind of array, and stays quick. */
function wordUnion(marks: Int32Array, start: number, end: number): number {
  let found = 0;
  for (let index = start; index < end; index++) found |= marks[index];
  return found;
}
