import { MARK_CODE, type GuestMemory } from '../../core/memory.ts';
import { LONGEST_INSTRUCTION, type Decoder } from './decode.ts';
import { Instruction, Kind, Operand, type DeviceUse } from './instruction.ts';

export const enum Cache {
  Slots = 0x10000,
}

const EMPTY = new Instruction();
const NOWHERE = -1;
/** Instructions are shared where their bytes fit in a word. */
const LONGEST_SHARED = 4;
const MOST_SHARED = 0x8000;

/** The instructions of code of one width. */
class Table {
  /** Both by the low bits of the address. An instruction is good if the address beside it matches. */
  readonly instructions = new Array<Instruction>(Cache.Slots).fill(EMPTY);
  readonly addresses = new Int32Array(Cache.Slots).fill(NOWHERE);
  /** By their bytes. Most of a compiler's output is the same few thousand. */
  readonly shared = new Map<number, Instruction>();
}

/**
 * Decoded instructions, by physical address. Their bytes are marked, so that a write to one comes here.
 *
 * Programs often keep a variable in an instruction's immediate or displacement. Once that is seen, the instruction is
 * decoded with a `Live` operand, whose bytes are left unmarked, and writing it then costs no more than any other store.
 */
export class CodeCache {
  readonly narrow = new Table();
  /** For 32-bit code, once there has been any. */
  private wide: Table | undefined = undefined;
  /** Told when bytes that were decoded have changed, for whoever else keeps code. */
  onChange: ((address: number, length: number) => void) | undefined;
  private readonly rewritten = new Set<number>();

  constructor(
    private readonly memory: GuestMemory,
    private readonly decoder: Decoder,
  ) {}

  /** The instruction at an address, if it has been decoded. */
  cached(address: number, isWide = false): Instruction | undefined {
    const { instructions, addresses } = this.tableFor(isWide);
    const slot = address & (Cache.Slots - 1);
    return addresses[slot] === address ? instructions[slot] : undefined;
  }

  at(address: number, isWide = false): Instruction {
    return this.cached(address, isWide) ?? this.add(address, isWide);
  }

  /** An instruction at 0, or across the wrap or the end of memory, is decoded afresh each time. */
  canKeep(address: number, length: number): boolean {
    const last = address + length - 1;
    return address !== 0 && last < this.memory.size && (last & this.decoder.addressMask) === last;
  }

  /** The instruction at an address has been seen to reach a device. */
  noteDevice(address: number, isWide: boolean, use: DeviceUse): void {
    if ((this.cached(address, isWide)?.deviceUse ?? use) >= use) return;
    this.keep(address, isWide, this.decoder.decode(address, isWide)).deviceUse = use;
    this.onChange?.(address, 1);
  }

  /** Forgets everything, after memory has been replaced. Stale marks only cost one needless call each. */
  clear(): void {
    this.narrow.addresses.fill(NOWHERE);
    this.wide?.addresses.fill(NOWHERE);
    this.rewritten.clear();
    this.onChange?.(0, this.memory.size);
  }

  invalidate(address: number, length: number): void {
    this.forget(this.narrow, address, length);
    if (this.wide) this.forget(this.wide, address, length);
    this.memory.mark(address, length, MARK_CODE, false);
    this.onChange?.(address, length);
  }

  private add(address: number, isWide: boolean): Instruction {
    const mayShare = this.canKeep(address, LONGEST_SHARED) && !this.rewritten.has(address);
    const instruction = mayShare ? this.share(address, isWide) : this.decoder.decode(address, isWide);
    return this.canKeep(address, instruction.length) ? this.keep(address, isWide, instruction) : instruction;
  }

  /** No instruction's bytes begin another's, so no two have the same key. */
  private share(address: number, isWide: boolean): Instruction {
    const { shared } = this.tableFor(isWide);
    const bytes = this.memory.view.getInt32(address, true);
    for (let length = 1; length <= LONGEST_SHARED; length++) {
      const known = shared.get(keyOf(bytes, length));
      if (known?.length === length) return known;
    }
    const instruction = this.decoder.decode(address, isWide);
    if (shared.size >= MOST_SHARED) shared.clear();
    if (instruction.length <= LONGEST_SHARED) shared.set(keyOf(bytes, instruction.length), instruction);
    return instruction;
  }

  /** An instruction that has been rewritten is its address's own. */
  private keep(address: number, isWide: boolean, instruction: Instruction): Instruction {
    let end = address + instruction.length;
    if (instruction.tailLength > 0 && this.rewritten.has(address)) {
      end -= instruction.tailLength;
      const tail = new Operand(Kind.Live, instruction.tailLength, end);
      if (instruction.source.kind === Kind.Immediate) instruction.source = tail;
      else instruction.liveDisplacement = tail;
    }
    for (let byte = address; byte < end; byte++) this.memory.marks[byte] |= MARK_CODE;
    const { instructions, addresses } = this.tableFor(isWide);
    addresses[address & (Cache.Slots - 1)] = address;
    return (instructions[address & (Cache.Slots - 1)] = instruction);
  }

  private tableFor(isWide: boolean): Table {
    return isWide ? (this.wide ??= new Table()) : this.narrow;
  }

  private forget({ instructions, addresses }: Table, address: number, length: number): void {
    const end = address + length;
    for (let start = Math.max(0, address - LONGEST_INSTRUCTION); start < end; start++) {
      const slot = start & (Cache.Slots - 1);
      if (addresses[slot] !== start) continue;
      const instructionEnd = start + instructions[slot].length;
      if (instructionEnd <= address) continue;
      if (address >= instructionEnd - instructions[slot].tailLength) this.rewritten.add(start);
      addresses[slot] = NOWHERE;
    }
  }
}

function keyOf(bytes: number, length: number): number {
  return bytes & (-1 >>> (32 - 8 * length));
}
