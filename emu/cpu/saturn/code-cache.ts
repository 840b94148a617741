import { MARK_CODE } from '../../core/memory.ts';
import {
  ADDRESS_COUNT,
  ADDRESS_MASK,
  GRANULE_SHIFT,
  PAGE_COUNT,
  PAGE_SHIFT,
  PAGE_SIZE,
  UNMAPPED,
  type SaturnBus,
} from './bus.ts';
import { cyclesOf, decode } from './decode.ts';
import { Field } from './fields.ts';
import { LONGEST_INSTRUCTION } from './instruction-set.ts';
import type { MemoryPort } from './memory-port.ts';
import { Op } from './operations.ts';

/** The words of a decoded instruction. */
export const enum Slot {
  /** A byte each, from the lowest: the operation, x, y and the field. */
  Action,
  /** The next instruction's address, and above it the cycles. */
  Flow,
  Value,
  Extra,
  Size,
}

export const enum Flow {
  CyclesShift = 20,
  CyclesMask = 0xff,
  /** The sign bit: the field is WP, so that the instruction takes P cycles more. */
  PlusP = 1 << 31,
}

/** Holds an instruction that may read differently next time, because the bus supplied some of it. */
const SPARE_SLOT = ADDRESS_COUNT * Slot.Size;
const GRANULE_SIZE = 1 << GRANULE_SHIFT;

/** Decoded instructions, by address. An entry lasts until its memory is written or its page is mapped anew. */
export class CodeCache {
  /** Large, but the host only finds room for the parts that are used. */
  readonly slots = new Int32Array(SPARE_SLOT + Slot.Size);
  /** Told when memory that may hold code has changed, for whoever else keeps code. */
  onChange: ((offset: number, length: number) => void) | undefined;
  /** The pages that any decoded instruction has a nibble in. */
  private readonly pages = new Set<number>();
  /** The same, by page, which is quicker to ask at each switch of banks. */
  private readonly holdsCode = new Uint8Array(PAGE_COUNT);

  constructor(
    private readonly bus: SaturnBus,
    private readonly port: MemoryPort,
  ) {
    bus.memory.onCodeWritten = (offset, length) => this.forgetMemory(offset, length);
  }

  /** Decodes the instruction at an address, and returns the index of its slot. */
  fill(address: number): number {
    const isService = this.bus.serviceName(address) !== undefined;
    const instruction = isService ? undefined : decode(this.port.peek, address);
    const isWatched = this.watch(address, instruction?.length ?? 1);
    const slot = isService || (instruction && isWatched) ? address * Slot.Size : SPARE_SLOT;
    const { slots } = this;
    if (!instruction) {
      slots[slot + Slot.Action] = isService ? Op.Service : Op.Undefined;
      slots[slot + Slot.Flow] = address | (1 << Flow.CyclesShift);
      return slot;
    }
    const { form, field, length } = instruction;
    const cycles = cyclesOf(instruction, 0);
    const plusP = form.perNibble && field === Field.WP ? Flow.PlusP : 0;
    slots[slot + Slot.Action] = form.op | ((form.x ?? 0) << 8) | ((form.y ?? 0) << 16) | (field << 24);
    slots[slot + Slot.Flow] = ((address + length) & ADDRESS_MASK) | (cycles << Flow.CyclesShift) | plusP;
    slots[slot + Slot.Value] = instruction.value;
    slots[slot + Slot.Extra] = instruction.extra;
    return slot;
  }

  /** The pages from `first` up to `end` have been mapped anew. */
  forgetPages(first: number, end: number): void {
    const { holdsCode } = this;
    for (let page = first; page < end; page++) {
      if (holdsCode[page] === 0) continue;
      holdsCode[page] = 0;
      this.pages.delete(page);
      this.forget(page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT);
    }
  }

  forgetAll(): void {
    this.forgetPages(0, PAGE_COUNT);
    this.onChange?.(0, this.bus.memory.size);
  }

  /** Asks to hear of writes to some addresses. False if any of them is not plain memory. */
  private watch(start: number, length: number): boolean {
    let isPlain = true;
    for (let index = 0; index < length; index++) {
      const address = (start + index) & ADDRESS_MASK;
      const offset = this.port.offsetOf(address);
      this.pages.add(address >> PAGE_SHIFT);
      this.holdsCode[address >> PAGE_SHIFT] = 1;
      if (offset === UNMAPPED) isPlain = false;
      else this.bus.memory.marks[offset >> GRANULE_SHIFT] |= MARK_CODE;
    }
    return isPlain;
  }

  /** Forgets the code in whole granules of memory, at every address where they show. */
  private forgetMemory(offset: number, length: number): void {
    const start = offset & -GRANULE_SIZE;
    const end = (offset + length + GRANULE_SIZE - 1) & -GRANULE_SIZE;
    this.bus.memory.mark(offset, length, MARK_CODE, false);
    this.onChange?.(offset, length);
    for (const page of this.pages) {
      const base = this.port.readPages[page];
      if (base === UNMAPPED || base >= end || base + PAGE_SIZE <= start) continue;
      const address = page << PAGE_SHIFT;
      this.forget(address + Math.max(start - base, 0), address + Math.min(end - base, PAGE_SIZE));
    }
  }

  /** Forgets every instruction that could reach into a range of addresses. */
  private forget(start: number, end: number): void {
    for (let address = start - LONGEST_INSTRUCTION + 1; address < end; address++) {
      this.slots[(address & ADDRESS_MASK) * Slot.Size + Slot.Action] = Op.Undecoded;
    }
  }
}
