import type { Clock } from '../../core/clock.ts';
import { MARK_CODE, MARK_DEVICE, MARK_OPEN, type GuestMemory } from '../../core/memory.ts';
import { LOWEST_DEVICE, MEMORY_SIZE, type Bus, type Model } from './bus.ts';
import { CodeCache } from './code-cache.ts';
import { Decoder } from './decode.ts';
import { SEGMENT_OVERRUN, SHUTDOWN } from './fault.ts';
import { DeviceUse, Kind, type Instruction, type Operand } from './instruction.ts';
import { Locations } from './locations.ts';
import { PlaneWindow } from './plane-window.ts';
import { Rights } from './protection/descriptors.ts';
import { Use } from './protection/paging.ts';
import { Protection } from './protection/protection.ts';
import { Flag, HighFlag, Registers, Segment, Word } from './registers.ts';
import { TIMINGS, type Timing } from './timing.ts';
import { X87Registers } from './x87/registers.ts';

/** Beside the marks that all machines share. Memory past the wrap has the device mark, so no fast path need mask. */
export const MARK_ROM = 8;

const MEGABYTE = 0x100000;

/** What the last instruction holds off until after the next. */
export const enum Shadow {
  None,
  /** After STI. */
  Interrupts,
  /** After a load of SS, so that SP can follow it. */
  Everything,
}

/** What instructions work on: the registers, memory by segment and offset, the stack and the vector table. */
export class Core extends Registers {
  instructions = 0;
  /** Waiting for an interrupt, as after HLT. */
  halted = false;
  shadow = Shadow.None;
  /** The current instruction began with TF set, and has not entered a handler. */
  trapping = false;
  /** The IP of the current instruction. `ip` is already past it. */
  start = 0;
  /** Memory is reached through `protection`. Otherwise this is plain real mode, which pays for none of that. */
  isGuarded = false;
  readonly hasProtection: boolean;
  readonly protection: Protection;
  readonly locations = new Locations(this);
  readonly x87: X87Registers;
  readonly planeWindow: PlaneWindow;
  readonly timing: Timing;
  readonly decoder: Decoder;
  readonly code: CodeCache;
  private readonly view: DataView;
  private readonly marks: Uint8Array;
  /** ESP as the current instruction found it, while guarded. */
  private startStack = 0;
  private deviceStart = 0;
  private deviceEnd = 0;

  constructor(
    readonly memory: GuestMemory,
    readonly clock: Clock,
    readonly bus: Bus,
    readonly model: Model,
  ) {
    super(memory, model === '286');
    this.view = memory.view;
    this.marks = memory.marks;
    this.x87 = new X87Registers(memory);
    this.planeWindow = new PlaneWindow(memory);
    this.timing = TIMINGS[model];
    this.hasProtection = model === '386' && bus.protectedMode === true;
    this.decoder = new Decoder(memory.bytes, -1, model, this.hasProtection);
    this.code = new CodeCache(memory, this.decoder);
    this.protection = new Protection(this);
    memory.onCodeWritten = (address, length) => {
      this.protection.paging.invalidate(address, length);
      this.code.invalidate(address, length);
    };
    this.words[Word.FlatLimit] = memory.size;
    this.a20 = (bus.addressMask ?? 0) >= MEGABYTE;
  }

  get isWideCode(): boolean {
    return (this.words[Word.Rights + Segment.CS] & Rights.Big) !== 0;
  }

  /** Applied to every address. */
  get addressMask(): number {
    return this.decoder.addressMask;
  }

  /** While the gate is shut, address line 20 is held low, so that memory wraps as on an 8086. The machine saves it. */
  get a20(): boolean {
    return this.addressMask === -1;
  }

  set a20(isOpen: boolean) {
    if (isOpen === this.a20) return;
    const { memory } = this;
    this.decoder.addressMask = isOpen ? -1 : ~MEGABYTE;
    this.words[Word.FlatLimit] = isOpen ? memory.size : MEGABYTE;
    if (memory.marksIn(MEGABYTE, MEMORY_SIZE - MEGABYTE) & MARK_CODE)
      memory.onCodeWritten(MEGABYTE, MEMORY_SIZE - MEGABYTE);
    memory.mark(MEGABYTE, MEMORY_SIZE - MEGABYTE, MARK_DEVICE, !isOpen);
    if (!this.isGuarded) return;
    this.protection.refresh();
    // Guarded code is compiled for one state of the gate, and must be left now.
    this.code.onChange?.(0, 0);
  }

  get eflags(): number {
    return this.flags | this.words[Word.HighFlags];
  }

  set eflags(flags: number) {
    const { words } = this;
    const high = this.hasProtection ? flags & HighFlag.All : 0;
    const changed = high ^ words[Word.HighFlags];
    this.flags = flags;
    words[Word.HighFlags] = high;
    if (changed & HighFlag.Alignment) this.protection.refresh();
  }

  override loadSegment(segment: number, selector: number): void {
    super.loadSegment(segment, selector);
    if (this.isGuarded) this.protection.tookParagraph(segment);
  }

  /** Notes what a fault must go back to, while guarded. Other registers change only once nothing can fault. */
  beginInstruction(offset: number): void {
    this.start = offset;
    this.startStack = this.words[Word.SP];
  }

  abandonInstruction(): void {
    this.ip = this.start;
    if (this.isGuarded) this.words[Word.SP] = this.startStack;
  }

  /** The location of the instruction being executed, as long as it has not changed CS. */
  get startLocation(): number {
    return this.locations.at(this.start);
  }

  /** Its physical address. */
  get startAddress(): number {
    if (this.isGuarded) return this.protection.memory.fetchedAt;
    return (this.words[Word.Bases + Segment.CS] + this.start) & this.addressMask;
  }

  /** Makes a range read-only to the guest, and lets service traps run there. The machine fills it through `memory`. */
  mapRom(start: number, length: number): void {
    this.memory.mark(start, length, MARK_ROM, true);
  }

  mapRam(start: number, length: number): void {
    this.memory.mark(start, length, MARK_ROM, false);
  }

  /** Whether reading a range takes no more than a look at `memory.bytes`. */
  isPlainToRead(address: number, length: number): boolean {
    return address + length <= this.words[Word.FlatLimit] && !(this.memory.marksIn(address, length) & MARK_DEVICE);
  }

  /** Whether a range is RAM that nobody watches, so that it may be written all at once. */
  isPlainRam(address: number, length: number): boolean {
    const { memory } = this;
    if (address + length > this.words[Word.FlatLimit] || memory.isWatched(address, length)) return false;
    return (memory.marksIn(address, length) & (MARK_DEVICE | MARK_ROM)) === 0;
  }

  /** Sends accesses in one window to the bus instead of RAM. A length of 0 shuts it. It is not saved. */
  mapDevice(start: number, length: number): void {
    if (start < LOWEST_DEVICE) throw new RangeError('Compiled code takes low memory to be RAM');
    const end = start + length;
    // What the old window and the new one begin with in common stays as it is.
    const kept = start === this.deviceStart ? Math.min(end, this.deviceEnd) - start : 0;
    this.memory.mark(this.deviceStart + kept, this.deviceEnd - this.deviceStart - kept, MARK_DEVICE, false);
    this.memory.mark(start + kept, length - kept, MARK_DEVICE, true);
    [this.deviceStart, this.deviceEnd] = [start, end];
  }

  /** For services: a byte at a linear address, as the guest sees it. Where no page is mapped there is no memory. */
  loadByte(linear: number): number {
    return this.loadPhysicalByte(this.mapped(linear));
  }

  storeByte(linear: number, value: number): void {
    this.storePhysicalByte(this.mapped(linear), value);
  }

  /** Wrapped, with the device window in force. */
  loadPhysicalByte(address: number): number {
    if (address >= this.memory.size) return 0;
    address &= this.addressMask;
    return this.marks[address] & MARK_DEVICE ? this.bus.readDevice(address) : this.memory.bytes[address];
  }

  storePhysicalByte(address: number, value: number): void {
    if (address >= this.memory.size) return;
    address &= this.addressMask;
    const mark = this.marks[address];
    if (mark === MARK_OPEN) this.memory.bytes[address] = value;
    else if (mark & MARK_DEVICE) this.bus.writeDevice(address, value & 0xff);
    else if (!(mark & MARK_ROM)) {
      this.memory.bytes[address] = value;
      this.memory.stored(address, 1);
    }
  }

  /** Loads 1, 2 or 4 bytes, sign-extended. */
  read(segment: Segment, offset: number, size: number): number {
    if (this.isGuarded) return this.protection.memory.read(segment, offset, size);
    const address = (this.words[Word.Bases + segment] + offset) | 0;
    if (offset >>> 0 > 0xfffc || (this.marks[address] | this.marks[address + size - 1]) & MARK_DEVICE) {
      return this.readSlowly(segment, offset, size);
    }
    if (size === 2) return this.view.getInt16(address, true);
    return size === 1 ? this.view.getInt8(address) : this.view.getInt32(address, true);
  }

  /** As `read`, for a value that is to be written back. If that would fault, this does. */
  readToUpdate(segment: Segment, offset: number, size: number): number {
    return this.isGuarded
      ? this.protection.memory.read(segment, offset, size, Use.Write)
      : this.read(segment, offset, size);
  }

  write(segment: Segment, offset: number, size: number, value: number): void {
    if (this.isGuarded) return this.protection.memory.write(segment, offset, size, value);
    const { view, marks } = this;
    const address = (this.words[Word.Bases + segment] + offset) | 0;
    if (offset >>> 0 > 0xfffc || marks[address] !== MARK_OPEN || marks[address + size - 1] !== MARK_OPEN) {
      this.writeSlowly(segment, offset, size, value);
    } else if (size === 2) view.setInt16(address, value, true);
    else if (size === 1) view.setInt8(address, value);
    else this.writeSlowly(segment, offset, size, value);
  }

  /** Stores into a register, or into memory at the instruction's effective address. */
  assign(instruction: Instruction, operand: Operand, offset: number, value: number): void {
    if (operand.kind === Kind.Memory) this.write(instruction.segment, offset, operand.size, value);
    else this.setRegister(operand, value);
  }

  setRegister({ word, mask, shift }: Operand, value: number): void {
    this.words[word] = (this.words[word] & ~mask) | ((value << shift) & mask);
  }

  /** Replaces the bits of a register that are in `mask`. */
  setBits(word: Word, mask: number, value: number): void {
    this.words[word] = (this.words[word] & ~mask) | (value & mask);
  }

  /** The value of an operand that is not in memory. */
  valueIn({ word, up, down, value }: Operand): number {
    return (((this.words[word] << up) >> down) + value) | 0;
  }

  liveValue({ value: address, down }: Operand): number {
    return (this.view.getInt32(address, true) << down) >> down;
  }

  push(value: number, size: number): void {
    const { words } = this;
    const mask = words[Word.StackMask];
    const top = (words[Word.SP] - size) & mask;
    this.write(Segment.SS, top, size, value);
    words[Word.SP] = (words[Word.SP] & ~mask) | top;
  }

  pop(size: number): number {
    const { words } = this;
    const value = this.read(Segment.SS, words[Word.SP] & words[Word.StackMask], size);
    this.dropFromStack(size);
    return value;
  }

  dropFromStack(bytes: number): void {
    this.setBits(Word.SP, this.words[Word.StackMask], this.words[Word.SP] + bytes);
  }

  /** A word for a service to push. It never faults. */
  pushWord(value: number): void {
    this.sp -= 2;
    const base = this.words[Word.Bases + Segment.SS];
    if (this.sp !== 0xffff && !this.isGuarded) return this.write(Segment.SS, this.sp, 2, value);
    this.storeByte(base + this.sp, value);
    this.storeByte(base + ((this.sp + 1) & 0xffff), value >> 8);
  }

  /** Pushes FLAGS, CS and IP, and goes to a vector's handler. For services: it never faults. */
  interrupt(vector: number): void {
    this.pushWord(this.flags);
    this.pushWord(this.cs);
    this.pushWord(this.ip);
    this.words[Word.Control] &= ~(Flag.Interrupt | Flag.Trap);
    this.trapping = false;
    this.ip = this.view.getUint16(4 * vector, true);
    this.cs = this.view.getUint16(4 * vector + 2, true);
  }

  /** Enters a handler as the processor itself does, in plain real mode. */
  raise(vector: number): void {
    if (this.is286 && this.sp < 6 && this.sp & 1) throw SHUTDOWN;
    this.clock.spend(this.timing.interrupt);
    this.interrupt(vector);
  }

  /** On the 286, faults unless `size` bytes fit in a segment at `offset`. */
  checkLimit(offset: number, size: number): void {
    if (this.is286 && offset + size > 0x10000) throw SEGMENT_OVERRUN;
  }

  /** The address is unsigned. */
  readPhysical(address: number, size: number): number {
    const { view, marks } = this;
    if (address + size <= this.words[Word.FlatLimit] && !((marks[address] | marks[address + size - 1]) & MARK_DEVICE)) {
      if (size === 4) return view.getInt32(address, true);
      return size === 1 ? view.getInt8(address) : view.getInt16(address, true);
    }
    if (address >= this.memory.size) return 0;
    if (marks[address] & MARK_DEVICE) this.noteDevice(DeviceUse.Bus);
    let value = 0;
    for (let index = 0; index < size; index++) value |= this.loadPhysicalByte(address + index) << (8 * index);
    return (value << (32 - 8 * size)) >> (32 - 8 * size);
  }

  writePhysical(address: number, size: number, value: number): void {
    if (address >= this.memory.size) return;
    const last = address + size - 1;
    const isInRam = last < this.memory.size && ((address | last) & ~this.addressMask) === 0;
    const marks = isInRam ? this.memory.marksIn(address, size) : MARK_DEVICE;
    if (marks & (MARK_DEVICE | MARK_ROM)) {
      if (marks & MARK_DEVICE)
        this.noteDevice(this.planeWindow.holds(address, size) ? DeviceUse.Planes : DeviceUse.Bus);
      for (let index = 0; index < size; index++) this.storePhysicalByte(address + index, value >> (8 * index));
      return;
    }
    if (size === 4) this.view.setInt32(address, value, true);
    else if (size === 2) this.view.setInt16(address, value, true);
    else this.view.setInt8(address, value);
    const isOpen = marks === MARK_OPEN && this.marks[address] === this.marks[last];
    if (!isOpen) this.memory.stored(address, size);
  }

  private readSlowly(segment: Segment, offset: number, size: number): number {
    this.checkLimit(offset, size);
    return this.readPhysical((this.words[Word.Bases + segment] + offset) >>> 0, size);
  }

  private writeSlowly(segment: Segment, offset: number, size: number, value: number): void {
    this.checkLimit(offset, size);
    this.writePhysical((this.words[Word.Bases + segment] + offset) >>> 0, size, value);
  }

  private mapped(linear: number): number {
    const { protection } = this;
    return protection.isPaging ? (protection.paging.peek(linear) ?? this.memory.size) : linear;
  }

  private noteDevice(use: DeviceUse): void {
    this.code.noteDevice(this.startAddress, this.isWideCode, use);
  }
}
