/** The 286 is strict. The 386 adds the x87 and a few later instructions, and checks no limits in real mode. */
export type Model = '286' | '386';

/** The size of an operand, in bytes. */
export type Size = 1 | 2 | 4;

/** The `GuestMemory` must be at least this large, with a mark for each byte: segments reach nearly 64 KiB past the megabyte. */
export const MEMORY_SIZE = 0x110000;

/** No window of `mapDevice` begins below this. */
export const LOWEST_DEVICE = 0xa0000;

/**
 * The instruction that calls `Bus.service` with a 16-bit number. Intel keeps 0F FF invalid on every processor,
 * and so it is here, anywhere but in ROM.
 */
export function serviceTrap(service: number): number[] {
  return [0x0f, 0xff, service & 0xff, service >> 8];
}

/**
 * What the processor sees of the machine, beside its RAM.
 *
 * During every call, the clock already includes the cycles of the instruction that makes it.
 * Only `service` may use the processor's registers, since compiled code keeps them to itself.
 */
export interface Bus {
  /** Above FFFFFh, the A20 gate starts open. */
  readonly addressMask?: number;
  /** A 386 has protected mode, paging, the debug registers and the 486's additions only if this says so. */
  readonly protectedMode?: boolean;

  /** Ports are a byte wide: a wider access reaches consecutive ports, lowest first. */
  readPort(port: number): number;
  /**
   * For how many cycles the port that was just read will give the same value, to no further effect, if no other is
   * used.
   */
  steadyCycles?(port: number): number;
  writePort(port: number, value: number): void;

  /** A byte in the window given to `mapDevice`. A wider access goes byte by byte, lowest first. */
  readDevice(address: number): number;
  writeDevice(address: number, value: number): void;

  /** The processor takes the interrupt that `interruptLine` asked for. Returns its vector, and updates the line. */
  acknowledgeInterrupt(): number;

  /** A service trap has been executed, and CS:IP is just past it. The service spends its own cycles. */
  service(service: number): void;

  /**
   * The next instruction is at address 0, where a call through a vector that nobody set leads.
   * True if the machine has stopped the run, or has moved CS:IP and spent a cycle.
   */
  enterNull?(): boolean;

  /** Whether the guest has a handler for a processor exception. If it has none, `stop` is called instead. */
  handlesFault(vector: number): boolean;
  /** The guest cannot go on. CS:IP is left at `location`, the instruction to blame. It must end the clock's slice. */
  stop(message: string, location: number): void;
  /** The guest goes on, but without something that it asked for: an x87, under the 286. */
  unsupported(name: string, location: number): void;
}
