import type { GuestMemory } from '../../core/memory.ts';

/** Addresses count nibbles, and are five nibbles wide. */
export const ADDRESS_COUNT = 0x100000;
export const ADDRESS_MASK = ADDRESS_COUNT - 1;

export const PAGE_SHIFT = 8;
export const PAGE_SIZE = 1 << PAGE_SHIFT;
export const PAGE_COUNT = ADDRESS_COUNT >> PAGE_SHIFT;

/** In a page table: every access to this page goes through the bus's `read` and `write`. */
export const UNMAPPED = -1;

/** The `granuleShift` of the memory: a whole register's store then touches two marks at most. */
export const GRANULE_SHIFT = 4;

/** Instructions that the chips around the processor act on. Each is announced once the processor has done its part. */
export type BusCommand =
  /** These take their address from C.A. */
  | 'CONFIG'
  | 'UNCNFG'
  | 'RESET'
  /** The processor is asleep by then: call `wake` if something is already waking it. */
  | 'SHUTDN'
  /** After these, request an interrupt again if its cause is still there. */
  | 'RTI'
  | 'RSI'
  | 'INTON'
  | 'INTOFF'
  | 'BUSCB'
  | 'BUSCC'
  | 'BUSCD';

/**
 * Everything outside the processor. Plain memory is reached through the page tables (`Saturn.map`), and the
 * rest through `read` and `write`. The clock is up to date in every call.
 */
export interface SaturnBus {
  /** One nibble in each byte, with a `granuleShift` of `GRANULE_SHIFT`. */
  readonly memory: GuestMemory;

  /**
   * One nibble of a data read from an unmapped page; a transfer goes up from its lowest address.
   * The processor feeds the CRC from mapped pages only: here the bus does, with `Saturn.feedCrc`.
   */
  read(address: number): number;
  write(address: number, nibble: number): void;
  /** As `read`, with no side effects. Code in an unmapped page is fetched with it. */
  peek(address: number): number;

  /** The 16 lines that A=IN and C=IN read. */
  input(): number;
  /** OUT has been written: all its 12 bits. */
  output(value: number): void;
  /** The five nibbles that C=ID reads. */
  identify(): number;
  /** The nibble that SREQ? reads. */
  serviceRequest(): number;
  command(command: BusCommand): void;

  /**
   * The name of the routine that the machine itself serves at an address, in place of any code there.
   * The answer is remembered until the page is mapped anew, or written to.
   */
  serviceName(address: number): string | undefined;
  /**
   * Execution has reached such an address, and `registers.pc` still holds it. The routine sets the program counter,
   * usually to `registers.pop()`, and spends its cycles. It counts as one instruction, of one cycle more.
   */
  serve(address: number): void;
  /** The nibbles at an address are no instruction. `registers.pc` still holds it. */
  undefinedInstruction(address: number): void;
}
