import { MARK_DEVICE } from '../../../core/memory.ts';
import type { Builder } from '../../../jit/builder.ts';
import { anyMarked, anyShut } from '../../../jit/marks.ts';
import {
  add,
  and,
  below,
  load,
  or,
  select,
  shl,
  signed,
  store,
  sub,
  unsigned,
  type Code,
  type Value,
} from '../../../jit/wasm.ts';
import type { Core } from '../core.ts';
import { DeviceUse, Kind, type Instruction, type Operand } from '../instruction.ts';
import { Segment, Word } from '../registers.ts';
import { Family, TRAITS } from '../traits.ts';
import { Addresses, type SegmentOperand } from './addresses.ts';
import { inMemoryOrDevice, inMemoryOrPlanes } from './devices.ts';
import { Flags } from './flags.ts';
import type { Helpers } from './helpers.ts';
import { isFlat, Mode } from './modes.ts';
import { Slot } from './operands.ts';

const MEGABYTE = 0x100000;
/** From a segment's selector to its base, in the buffer. */
const TO_BASE = 4 * (Word.Bases - Word.Selectors);

/** An operand that has been found, and checked, once. */
export interface Place {
  read(): Value;
  write(value: Value): void;
}

/**
 * The registers and memory, for one instruction that is being translated.
 * Unlike the interpreter's, values here may have any bits above their size.
 */
export class State {
  readonly flags: Flags;
  readonly addresses: Addresses;

  constructor(
    readonly builder: Builder,
    readonly cpu: Core,
    readonly helpers: Helpers,
    /** Only its shape may be read. */
    readonly instruction: Instruction,
    /** Only its `habitsOf` may be read. */
    readonly mode: number,
  ) {
    this.flags = new Flags(builder, cpu.words.byteOffset);
    this.addresses = new Addresses(builder, cpu, mode, this.addressSize);
  }

  /** The size of an offset, and of the registers that LOOP and the string instructions use. */
  get addressSize(): number {
    return this.instruction.addressMask < 0 ? 4 : 2;
  }

  get isGuarded(): boolean {
    return (this.mode & Mode.Guarded) !== 0;
  }

  get usesSelectors(): boolean {
    return (this.mode & Mode.UsesSelectors) !== 0;
  }

  /** All of the mode, which a handler knows only as it runs. */
  get modeInForce(): Value {
    return load(4, this.helpers.modes.inForce.byteOffset);
  }

  jumpInMode(mode: Value, location: Value): void {
    this.builder.emit(store(4, this.helpers.modes.inForce.byteOffset, 0, mode));
    this.builder.jumpAcrossModes(location);
  }

  /** The segment of the memory operand. */
  get dataSegment(): SegmentOperand {
    return { base: this.builder.operand(Slot.Segment), isFlat: isFlat(this.mode, this.instruction.segment) };
  }

  segment(segment: Segment): SegmentOperand {
    return { base: this.addressOf(Word.Bases + segment), isFlat: isFlat(this.mode, segment) };
  }

  addressOf(word: Word): number {
    return this.cpu.words.byteOffset + 4 * word;
  }

  get(word: Word, size: number): Value {
    return this.builder.read(this.addressOf(word), size);
  }

  set(word: Word, size: number, value: Value): void {
    this.builder.write(this.addressOf(word), value, size);
  }

  /** The location of an offset in the current code segment. */
  near(offset: Value): Value {
    if (this.isGuarded) return and(offset, this.instruction.jumpMask);
    return or(and(offset, 0xffff), and(this.builder.location, ~0xffff));
  }

  /** Bails if a held offset is beyond the code segment. */
  checkLanding(offset: Value): void {
    if (!this.isGuarded || this.mode & Mode.EndlessCode) return;
    this.builder.bailIf(below(load(4, this.addressOf(Word.Limits + Segment.CS)), this.near(offset)));
  }

  /** `register` is the address of the selector. */
  loadSelector(register: Value, value: Value): void {
    const selector = this.builder.hold(and(value, 0xffff));
    this.builder.emit(store(4, register, 0, selector), store(4, register, TO_BASE, shl(selector, 4)));
  }

  target(isWrite = false): Place {
    return this.place(this.instruction.target, Slot.Target, isWrite);
  }

  source(): Place {
    return this.place(this.instruction.source, Slot.Source, false);
  }

  extra(): Place {
    return this.place(this.instruction.extra, Slot.Extra, false);
  }

  /** The effective address. */
  get offset(): Value {
    const { builder, addressSize, instruction } = this;
    const part = (slot: Slot): Value => {
      const register = builder.operand(slot);
      return register === this.addressOf(Word.Zero) ? 0 : builder.read(register, addressSize);
    };
    const { liveDisplacement } = instruction;
    const displacement = builder.operand(Slot.Displacement);
    const start = liveDisplacement ? liveValue(displacement, liveDisplacement.size) : displacement;
    const index = addressSize === 4 ? shl(part(Slot.Index), builder.operand(Slot.Scale)) : part(Slot.Index);
    return and(add(add(part(Slot.Base), start), index), instruction.addressMask);
  }

  /** The address of the memory operand, of `length` bytes. Faults, devices, ROM and writes to code bail. */
  reachOperand(length: number, isWrite: boolean): Value {
    return this.reach(this.dataSegment, this.offset, length, isWrite);
  }

  reach(
    segment: SegmentOperand,
    offset: Value,
    length: number,
    isWrite: boolean,
    offsetSize = this.addressSize,
  ): Value {
    if (this.isUnpagedAndFlat(segment)) return this.reachFlat(offset, length, isWrite);
    const address = this.addresses.physical(segment, offset, offsetSize, length, isWrite);
    this.builder.bailIf(this.isUnusual(segment, address, length, isWrite, offsetSize));
    return address;
  }

  /** One operand in memory. If the instruction is known to reach a device, it does so without leaving compiled code. */
  inMemory(segment: SegmentOperand, offset: Value, size: number, isWrite: boolean): Place {
    const { builder, instruction, addressSize } = this;
    // A shift by nothing would skip its read, which a device can tell.
    const { family } = TRAITS[instruction.op];
    const isShift = family === Family.Shift || family === Family.DoubleShift;
    if (instruction.deviceUse >= (isWrite ? DeviceUse.Planes : DeviceUse.Bus) && !isShift) {
      const address = this.addresses.physical(segment, offset, addressSize, size, isWrite);
      const place = instruction.deviceUse === DeviceUse.Planes ? inMemoryOrPlanes : inMemoryOrDevice;
      return place(this, address, size, this.isUnusual(segment, address, size, isWrite, addressSize));
    }
    const address = this.reach(segment, offset, size, isWrite);
    return {
      read: () => builder.hold(load(size, address)),
      write: (value) => builder.emit(store(size, address, 0, value)),
    };
  }

  /** The first value goes highest. Nothing changes unless all can be pushed. */
  push(size: number, ...values: Value[]): void {
    const { stackSize } = this;
    const top = this.builder.hold(unsigned(sub(this.get(Word.SP, stackSize), size * values.length), stackSize));
    const address = this.reachStack(top, size, values.length, true);
    values.forEach((value, index) =>
      this.builder.emit(store(size, address, size * (values.length - 1 - index), value)),
    );
    this.set(Word.SP, stackSize, top);
  }

  /** The lowest comes first. `from` is the stack pointer to pop by. `check` may bail, as nothing has changed yet. */
  pop(size: number, count = 1, from = Word.SP, check?: (values: Code[]) => void): Code[] {
    const { stackSize } = this;
    const top = this.builder.hold(unsigned(this.get(from, stackSize), stackSize));
    const address = this.reachStack(top, size, count, false);
    const values = Array.from({ length: count }, (_, index) => this.builder.hold(load(size, address, size * index)));
    check?.(values);
    this.set(Word.SP, stackSize, add(top, size * count));
    return values;
  }

  /** Bails if a write at some depth below the top of the stack might fault. */
  probeStack(depth: Value, size: number): void {
    const { stackSize } = this;
    const offset = unsigned(sub(this.get(Word.SP, stackSize), depth), stackSize);
    this.addresses.physical(this.segment(Segment.SS), offset, stackSize, size, true);
  }

  dropFromStack(bytes: Value): void {
    this.set(Word.SP, this.stackSize, add(this.get(Word.SP, this.stackSize), bytes));
  }

  private get stackSize(): number {
    return this.mode & Mode.WideStack ? 4 : 2;
  }

  private place({ kind, size }: Operand, slot: Slot, isWrite: boolean): Place {
    const { builder } = this;
    if (kind === Kind.Memory) return this.inMemory(this.dataSegment, this.offset, size, isWrite);
    const operand = builder.operand(slot);
    const read = (): Value => {
      if (kind === Kind.Register) return builder.read(operand, size);
      if (kind === Kind.Segment) return load(4, operand);
      return kind === Kind.Live ? liveValue(operand, size) : operand;
    };
    return { read: () => builder.hold(read()), write: (value) => builder.write(operand, value, size) };
  }

  private reachStack(top: Value, size: number, count: number, isWrite: boolean): Value {
    if (count > 1 && !this.cpu.is286 && this.stackSize === 2) this.addresses.checkInRow(top, size * count);
    return this.reach(this.segment(Segment.SS), top, size * count, isWrite, this.stackSize);
  }

  private isUnpagedAndFlat(segment: SegmentOperand): boolean {
    return segment.isFlat && this.isGuarded && !(this.mode & (Mode.Paged | Mode.Wraps));
  }

  /** Most 32-bit code comes here, so it has only one way out. No device lies above the first megabyte. */
  private reachFlat(offset: Value, length: number, isWrite: boolean): Value {
    const { builder } = this;
    const { memory } = this.cpu;
    const address = builder.hold(offset);
    const isBeyond = below(memory.size - length, address);
    // The marks just past the end are blank, and so are shut.
    const granule = (): Value => builder.hold(select(isBeyond, memory.size, address));
    if (isWrite) builder.bailIf(anyShut(memory, granule(), length));
    else {
      builder.when(below(memory.size - length - MEGABYTE, sub(address, MEGABYTE)), () =>
        builder.bailIf(or(isBeyond, anyMarked(memory, granule(), length, MARK_DEVICE))),
      );
    }
    return address;
  }

  private isUnusual(
    { base }: SegmentOperand,
    address: Value,
    length: number,
    isWrite: boolean,
    addressSize: number,
  ): Value {
    const { memory } = this.cpu;
    if (isWrite) return anyShut(memory, address, length);
    const isPlain = base === this.segment(Segment.SS).base && addressSize === 2 && this.mode & Mode.PlainStack;
    return isPlain ? 0 : anyMarked(memory, address, length, MARK_DEVICE);
  }
}

function liveValue(address: Value, size: number): Value {
  return signed(load(size, address), size);
}
