import { PAGE_BYTES } from '../../../core/pages.ts';
import type { Core } from '../core.ts';
import { LONGEST_INSTRUCTION } from '../decode.ts';
import { INVALID_OPCODE } from '../fault.ts';
import { Kind, Op, type Instruction } from '../instruction.ts';
import { Segment, Word } from '../registers.ts';
import { Trigger } from './debug-registers.ts';
import { isReadable, isWritable, reaches } from './descriptors.ts';
import { MISALIGNED, PROTECTION_FAULT, STACK_FAULT } from './exceptions.ts';
import { IN_PAGE, Use } from './paging.ts';
import type { Protection } from './protection.ts';

// prettier-ignore
const LOCKABLE = new Set([
  Op.Add, Op.Or, Op.Adc, Op.Sbb, Op.And, Op.Sub, Op.Xor, Op.Inc, Op.Dec, Op.Not, Op.Neg,
  Op.Xchg, Op.Xadd, Op.Cmpxchg, Op.Bts, Op.Btr, Op.Btc,
]);

/** Memory through the descriptor caches and the page tables. An access that faults changes no byte. */
export class GuardedMemory {
  /** The physical address of the instruction that was last fetched. */
  fetchedAt = 0;

  constructor(
    private readonly cpu: Core,
    private readonly protection: Protection,
  ) {}

  /** With a `use` of `Write`, it faults as the write that is to follow would. */
  read(segment: Segment, offset: number, size: number, use = Use.Read): number {
    return this.readLinear(this.linear(segment, offset, size, use), size, this.protection.use | use);
  }

  write(segment: Segment, offset: number, size: number, value: number): void {
    this.writeLinear(this.linear(segment, offset, size, Use.Write), size, value, this.protection.use);
  }

  /** Faults as a write would. */
  probe(segment: Segment, offset: number, size: number): void {
    this.probeLinear(this.linear(segment, offset, size, Use.Write), size, this.protection.use);
  }

  /** By default as the processor reads its own tables. The value is sign-extended. */
  readLinear(linear: number, size: number, use = Use.Read): number {
    const { cpu, protection } = this;
    if (!protection.isPaging) return cpu.readPhysical(linear >>> 0, size);
    const address = protection.paging.translate(linear, use);
    const room = PAGE_BYTES - (linear & IN_PAGE);
    if (size <= room) return cpu.readPhysical(address, size);
    const rest = protection.paging.translate((linear + room) | 0, use) - room;
    let value = 0;
    for (let index = 0; index < size; index++) {
      value |= cpu.loadPhysicalByte((index < room ? address : rest) + index) << (8 * index);
    }
    return (value << (32 - 8 * size)) >> (32 - 8 * size);
  }

  writeLinear(linear: number, size: number, value: number, use = Use.Read): void {
    const { cpu, protection } = this;
    if (!protection.isPaging) return cpu.writePhysical(linear >>> 0, size, value);
    const address = protection.paging.translate(linear, use | Use.Write);
    const room = PAGE_BYTES - (linear & IN_PAGE);
    if (size <= room) return cpu.writePhysical(address, size, value);
    const rest = protection.paging.translate((linear + room) | 0, use | Use.Write) - room;
    for (let index = 0; index < size; index++) {
      cpu.storePhysicalByte((index < room ? address : rest) + index, value >> (8 * index));
    }
  }

  /** Of no more than a page. */
  probeLinear(linear: number, length: number, use = Use.Read): void {
    this.physical(linear, use | Use.Write);
    const lastPage = (linear + length - 1) & ~IN_PAGE;
    if (lastPage !== (linear & ~IN_PAGE)) this.physical(lastPage, use | Use.Write);
  }

  /** Unsigned, and past the A20 gate. */
  physical(linear: number, use: Use): number {
    const { protection } = this;
    return protection.isPaging ? protection.paging.translate(linear, use) : (linear & this.cpu.addressMask) >>> 0;
  }

  /** The same with no side effects, or `undefined` where no page is mapped. */
  peek(linear: number, isPaging = this.protection.isPaging): number | undefined {
    return isPaging ? this.protection.paging.peek(linear | 0) : (linear & this.cpu.addressMask) >>> 0;
  }

  peekByte(linear: number): number {
    return this.cpu.memory.bytes[this.peek(linear) ?? -1] ?? 0;
  }

  /** The instruction at an offset in the code segment. */
  fetch(offset: number): Instruction {
    const { cpu, protection } = this;
    const linear = (cpu.words[Word.Bases + Segment.CS] + offset) | 0;
    this.checkCodeOffset(offset);
    const address = this.physical(linear, protection.use);
    let instruction = cpu.code.at(address, cpu.isWideCode);
    const room = PAGE_BYTES - (linear & IN_PAGE);
    if (instruction.length > room) {
      this.checkCodeOffset(offset + room);
      if (this.physical((linear + room) | 0, protection.use) !== address + room) {
        instruction = this.decode(linear, cpu.isWideCode);
      }
    }
    this.checkCodeOffset(offset + instruction.length - 1);
    if (instruction.locked && protection.isEnabled && !canBeLocked(instruction)) throw INVALID_OPCODE;
    this.fetchedAt = address;
    return instruction;
  }

  /** Decodes afresh, wherever the bytes lie. */
  decode(linear: number, isWide: boolean): Instruction {
    const bytes = Uint8Array.from({ length: 2 * LONGEST_INSTRUCTION }, (_, index) => this.peekByte(linear + index));
    return this.cpu.decoder.over(bytes).decode(0, isWide);
  }

  checkCodeOffset(offset: number): void {
    const isBeyond = offset >>> 0 > this.cpu.words[Word.Limits + Segment.CS] >>> 0;
    if (isBeyond && this.protection.isEnabled) throw PROTECTION_FAULT;
  }

  private linear(segment: Segment, offset: number, size: number, use: Use): number {
    const { words } = this.cpu;
    const linear = (words[Word.Bases + segment] + offset) | 0;
    const span = words[(use === Use.Write ? Word.WriteSpans : Word.ReadSpans) + segment];
    if ((offset - words[Word.Floors + segment]) >>> 0 >= span >>> 0) this.check(segment, offset, size, use, linear);
    return linear;
  }

  private check(segment: Segment, offset: number, size: number, use: Use, linear: number): void {
    const { cpu, protection } = this;
    const { debug } = protection;
    const rights = cpu.words[Word.Rights + segment];
    const isAllowed = use === Use.Write ? isWritable(rights) : isReadable(rights);
    const fits = reaches(rights, cpu.words[Word.Limits + segment] >>> 0, offset, size);
    if (protection.isEnabled && !(isAllowed && fits)) throw segment === Segment.SS ? STACK_FAULT : PROTECTION_FAULT;
    if (linear & (size - 1) && protection.checksAlignment) throw MISALIGNED;
    if (debug.isArmed)
      debug.pending |= debug.hits(linear, size, use === Use.Write ? Trigger.Write : Trigger.ReadOrWrite);
  }
}

export function canBeLocked({ op, target }: Instruction): boolean {
  return LOCKABLE.has(op) && target.kind === Kind.Memory;
}
