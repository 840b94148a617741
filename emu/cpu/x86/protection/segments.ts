// Loading segment registers from the descriptor tables.
import type { Core } from '../core.ts';
import { Segment, Word } from '../registers.ts';
import {
  Descriptor,
  isConforming,
  isNull,
  isReadable,
  isWritable,
  levelOf,
  LOCAL,
  requestedLevel,
  Rights,
  USER_LEVEL,
} from './descriptors.ts';
import { faultAbout, PROTECTION_FAULT, Vector } from './exceptions.ts';

export const DATA_SEGMENTS = [Segment.ES, Segment.DS, Segment.FS, Segment.GS];
/** Where a descriptor keeps the low byte of its rights. */
export const RIGHTS_BYTE = 5;

/** The linear address of the descriptor that a selector names, unless it is null or beyond its table. */
function entryOf({ protection }: Core, selector: number): number | undefined {
  const table = selector & LOCAL ? protection.ldt : protection.gdt;
  const offset = selector & 0xfff8;
  return isNull(selector) || offset + 7 > table.limit ? undefined : (table.base + offset) | 0;
}

export function descriptorAt({ protection: { memory } }: Core, address: number): Descriptor {
  return new Descriptor(memory.readLinear(address, 4), memory.readLinear((address + 4) | 0, 4), address);
}

export function findDescriptor(cpu: Core, selector: number): Descriptor | undefined {
  const address = entryOf(cpu, selector);
  return address === undefined ? undefined : descriptorAt(cpu, address);
}

/** `blame` is the fault for a selector that names nothing. */
export function readDescriptor(cpu: Core, selector: number, blame = Vector.Protection): Descriptor {
  const descriptor = findDescriptor(cpu, selector);
  if (!descriptor) throw faultAbout(blame, selector);
  return descriptor;
}

/** For the host: it has no side effects. */
export function peekDescriptor(cpu: Core, selector: number): Descriptor | undefined {
  const address = entryOf(cpu, selector);
  if (address === undefined) return undefined;
  const bytes = Uint8Array.from({ length: 8 }, (_, index) => cpu.protection.memory.peekByte(address + index));
  const view = new DataView(bytes.buffer);
  return new Descriptor(view.getInt32(0, true), view.getInt32(4, true), address);
}

export function checkPresent(descriptor: Descriptor, selector: number, blame = Vector.NotPresent): void {
  if (!descriptor.isPresent) throw faultAbout(blame, selector);
}

/** Whether code at the current level may use a descriptor through a selector. */
export function isVisible({ protection }: Core, { rights, level }: Descriptor, selector: number): boolean {
  return isConforming(rights) || level >= Math.max(protection.level, requestedLevel(selector));
}

export function markAccessed(cpu: Core, { rights, address }: Descriptor): void {
  if (rights & Rights.Accessed) return;
  cpu.protection.memory.writeLinear((address + RIGHTS_BYTE) | 0, 1, rights | Rights.Accessed);
}

/** The last step of a load, which cannot fault. */
export function install({ protection }: Core, segment: Segment, selector: number, descriptor?: Descriptor): void {
  const { base = 0, limit = 0xffff, rights = 0 } = descriptor ?? {};
  protection.setSegment(segment, selector, base, limit, rights | Rights.FromTable);
  if (segment === Segment.CS || segment === Segment.SS) protection.refresh();
  else protection.refreshSpans(segment);
}

/** Loads any segment register but CS. */
export function loadSelector(cpu: Core, segment: Segment, selector: number, blame = Vector.Protection): void {
  const { protection } = cpu;
  const descriptor =
    segment === Segment.SS ? stackFor(cpu, selector, protection.level, blame) : dataFor(cpu, selector, blame);
  install(cpu, segment, selector, descriptor);
  protection.onLoad?.(segment, descriptor);
}

/** Checks that a selector is null, or names a segment that this level may read. */
function dataFor(cpu: Core, selector: number, blame: Vector): Descriptor | undefined {
  if (isNull(selector)) return undefined;
  const descriptor = readDescriptor(cpu, selector, blame);
  if (!isReadable(descriptor.rights) || !isVisible(cpu, descriptor, selector)) throw faultAbout(blame, selector);
  checkPresent(descriptor, selector);
  markAccessed(cpu, descriptor);
  return descriptor;
}

/** Checks that a selector names a stack for a level. */
export function stackFor(cpu: Core, selector: number, level: number, blame: Vector): Descriptor {
  const descriptor = readDescriptor(cpu, selector, blame);
  const isOfLevel = requestedLevel(selector) === level && descriptor.level === level;
  if (!isOfLevel || !isWritable(descriptor.rights)) throw faultAbout(blame, selector);
  checkPresent(descriptor, selector, Vector.Stack);
  markAccessed(cpu, descriptor);
  return descriptor;
}

/** The last checks before `enterCode`. */
export function approachCode(cpu: Core, descriptor: Descriptor, offset: number): void {
  if (offset >>> 0 > descriptor.limit) throw PROTECTION_FAULT;
  markAccessed(cpu, descriptor);
}

export function enterCode(cpu: Core, selector: number, descriptor: Descriptor, offset: number, level: number): void {
  cpu.protection.level = level;
  cpu.ip = offset;
  install(cpu, Segment.CS, (selector & ~3) | level, descriptor);
  cpu.protection.onLoad?.(Segment.CS, descriptor);
}

/** After a return to an outer level, no register may still reach an inner one's data. */
export function dropInnerSegments(cpu: Core): void {
  for (const segment of DATA_SEGMENTS) {
    const rights = cpu.words[Word.Rights + segment];
    if (!isConforming(rights) && levelOf(rights) < cpu.protection.level) install(cpu, segment, 0);
  }
}

/** Loads all six registers with paragraphs, in the order of `Segment`, once the flags say virtual 8086 mode. */
export function enterVirtual8086({ protection }: Core, paragraphs: readonly number[]): void {
  const rights = Rights.OfRealMode | (USER_LEVEL << Rights.LevelShift);
  for (const [segment, paragraph] of paragraphs.entries()) {
    protection.setSegment(segment, paragraph, (paragraph & 0xffff) << 4, 0xffff, rights);
  }
  protection.level = USER_LEVEL;
  protection.refresh();
}
