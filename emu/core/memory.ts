const WASM_PAGE = 0x10000;
const SCRATCH_BYTES = 0x40000;

/** Why a store cannot simply go ahead. A processor's fast path tests for a mark of zero. */
export const MARK_CODE = 1;
const MARK_OBSERVED = 2;
/** Free for the machine's own use: memory that is not plain RAM. */
export const MARK_DEVICE = 4;

/**
 * Guest memory: one buffer that compiled code shares, laid out as the guest's bytes (from offset 0),
 * a mark for each granule of them, and scratch space for registers and tables.
 *
 * Anyone may read `bytes`. Services write through the methods here, so that decoded and compiled code
 * is invalidated and traces see the write.
 */
export class GuestMemory {
  /** Absent where the host has no WebAssembly. */
  readonly wasmMemory: WebAssembly.Memory | undefined;
  readonly buffer: ArrayBuffer;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly marks: Uint8Array;
  /** The same, four at a time. */
  readonly fourMarks: Int32Array;
  /** Told when a write touches a granule marked as code. The processor sets it, and clears the marks. */
  onCodeWritten: (address: number, length: number) => void = () => {};
  private observer: ((address: number, length: number) => void) | undefined;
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
    this.nextScratch = size + markCount;
  }

  /** Reserves scratch space, aligned to 8 bytes, and returns its offset in `buffer`. */
  reserve(byteLength: number): number {
    const offset = this.nextScratch;
    this.nextScratch += (byteLength + 7) & ~7;
    if (this.nextScratch > this.buffer.byteLength) throw new Error('Guest memory has no scratch space left');
    return offset;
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

  fill(address: number, length: number, value: number): void {
    this.bytes.fill(value, address, address + length);
    this.written(address, length);
  }

  /** Announces a write that has been made straight to `bytes`. */
  written(address: number, length: number): void {
    if (length <= 0) return;
    const last = (address + length - 1) >> this.granuleShift;
    let marks = 0;
    for (let granule = address >> this.granuleShift; granule <= last; granule++) marks |= this.marks[granule];
    if (marks & MARK_CODE) this.onCodeWritten(address, length);
    this.observer?.(address, length);
  }

  /**
   * Reports each write once it is made. Every granule is marked meanwhile, so that no fast path hides one.
   * A sparse memory names the only `ranges` that can be written, the same each time.
   */
  observeWrites(observer: ((address: number, length: number) => void) | undefined, ranges = [[0, this.size]]): void {
    const changed = !observer !== !this.observer;
    this.observer = observer;
    if (!changed) return;
    const { fourMarks } = this;
    const shift = this.granuleShift + 2;
    for (const [start, length] of ranges) {
      for (let index = start >> shift; index < (start + length) >> shift; index++)
        fourMarks[index] ^= MARK_OBSERVED * 0x01010101;
    }
  }
}
