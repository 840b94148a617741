import { below, type Value } from '../../../jit/wasm.ts';
import { LOWEST_DEVICE } from '../bus.ts';
import type { Core } from '../core.ts';
import { Access, Op, type Instruction } from '../instruction.ts';
import { Rights, type Extent } from '../protection/descriptors.ts';
import { Cr0, WHOLE_SPAN } from '../protection/protection.ts';
import { Segment, Word } from '../registers.ts';
import { Family, TRAITS } from '../traits.ts';

/** The low bits of a mode: what compiled code takes for granted. Above them is the number of a guarded code segment. */
export const enum Mode {
  /** In plain real mode: no part of the stack's segment can be a device, so reading it needs no check. */
  PlainStack = 1,
  Guarded = 2,
  WideCode = 4,
  WideStack = 8,
  Paged = 0x10,
  User = 0x20,
  /** The A20 gate is shut. */
  Wraps = 0x40,
  /** No offset is beyond the code segment. */
  EndlessCode = 0x80,
  MayUsePorts = 0x100,
  MayMaskInterrupts = 0x200,
  MayUseX87 = 0x400,
  /** Guarded code that has neither of these is in real mode. */
  UsesSelectors = 0x800,
  Virtual8086 = 0x1000,
  /** Shifted left by ES, SS or DS: its offsets are linear addresses, and all can be written. */
  Flat = 0x2000,
  AnyFlat = (Flat << Segment.ES) | (Flat << Segment.SS) | (Flat << Segment.DS),
  /** Only in a shape: the segment of the memory operand is flat. */
  FlatOperand = Flat << Segment.CS,
}

const SEGMENT_SHIFT = 17;
/** The bits of a mode that each segment register decides, by `Segment`. */
export const BITS_OWNED = [
  Mode.Flat << Segment.ES,
  (-1 << SEGMENT_SHIFT) | Mode.WideCode | Mode.EndlessCode,
  (Mode.Flat << Segment.SS) | Mode.WideStack,
  Mode.Flat << Segment.DS,
];
/** A segment, and the longest operand that can run over its end. */
const SEGMENT_REACH = 0x10010;
/** Code in any more segments than this is left to the interpreter. */
const MOST_CODE_SEGMENTS = 0x3fff;

/** These use nothing but their operands and the general registers. */
const ON_DATA = new Set([
  Family.Alu,
  Family.Shift,
  Family.DoubleShift,
  Family.Multiply,
  Family.Divide,
  Family.Bits,
  Family.Move,
]);

const ON_MEMORY = Mode.PlainStack | Mode.Guarded | Mode.Paged | Mode.User | Mode.Wraps;
const ON_STACK = Mode.WideStack | (Mode.Flat << Segment.SS);
const ON_SEGMENTS = ON_STACK | Mode.UsesSelectors | Mode.Virtual8086;
/** What each family's translation reads of its mode, beside `ON_MEMORY`. */
const HABITS: Partial<Record<Family, number>> = {
  [Family.Stack]: ON_STACK,
  [Family.Near]: ON_STACK | Mode.WideCode | Mode.EndlessCode,
  [Family.Far]: ON_SEGMENTS,
  [Family.Segment]: ON_SEGMENTS,
  [Family.Control]: ON_SEGMENTS,
  [Family.Interrupt]: ON_SEGMENTS | Mode.MayMaskInterrupts,
  [Family.Flags]: ON_SEGMENTS | Mode.MayMaskInterrupts,
  [Family.Port]: Mode.MayUsePorts,
  [Family.String]: Mode.MayUsePorts | (Mode.Flat << Segment.ES),
};

export function isFlat(mode: number, segment: Segment): boolean {
  return (mode & (Mode.Flat << segment) & Mode.AnyFlat) !== 0;
}

/** In plain real mode, from the base of the stack's segment. */
export function plainModeFor(stackBase: Value): Value {
  return below(stackBase, LOWEST_DEVICE - SEGMENT_REACH + 1);
}

/** The part of a mode that belongs to an instruction's shape. The less that is, the more instructions share a handler. */
export function habitsOf(mode: number, { op, access, segment }: Instruction): number {
  const { family, isX87 } = TRAITS[op];
  const hasOperand = access !== Access.None || family === Family.String || op === Op.Xlat;
  const isOnData = ON_DATA.has(family) && op !== Op.Wait;
  if (op === Op.Lea || (!hasOperand && (isOnData || op === Op.JumpIf || op === Op.Jump))) return 0;
  const habits = ON_MEMORY | (HABITS[family] ?? 0) | (isX87 || op === Op.Wait ? Mode.MayUseX87 : 0);
  return (mode & habits) | (hasOperand && isFlat(mode, segment) ? Mode.FlatOperand : 0);
}

/** Whether an instruction needs a right that the mode does not promise, or a change of mode that only the interpreter makes. */
export function needsInterpreter({ op }: Instruction, mode: number): boolean {
  if (!(mode & Mode.Guarded)) return false;
  const { family, isX87 } = TRAITS[op];
  if (family === Family.Port || op === Op.Outs) return !(mode & Mode.MayUsePorts);
  if (op === Op.Cli || op === Op.Sti) return !(mode & Mode.MayMaskInterrupts);
  if (op === Op.Pushf || op === Op.Popf)
    return (mode & (Mode.Virtual8086 | Mode.MayMaskInterrupts)) === Mode.Virtual8086;
  if (isX87 || op === Op.Wait) return !(mode & Mode.MayUseX87);
  if (family === Family.Segment) return !(mode & (Mode.UsesSelectors | Mode.Virtual8086));
  if (family === Family.Far || op === Op.Iret) return !(mode & Mode.UsesSelectors);
  return family === Family.Interrupt;
}

/** Works out the processor's mode, and numbers the code segments that it meets. */
export class Modes {
  private readonly segments: Extent[] = [];
  /** By base, and then by limit. */
  private readonly numbers = new Map<number, Map<number, number>>();
  private lastNumber = 0;
  /** The one zone's, where compiled code can read it. */
  readonly inForce: Int32Array;

  constructor(private readonly cpu: Core) {
    this.inForce = cpu.memory.reserveWords(1);
  }

  refresh(): void {
    const { words, isGuarded } = this.cpu;
    this.inForce[0] = isGuarded ? this.guarded : (plainModeFor(words[Word.Bases + Segment.SS]) as number);
  }

  codeSegmentOf(mode: number): Extent | undefined {
    return this.segments[mode >> SEGMENT_SHIFT];
  }

  /** What a segment register's cache makes of a mode. Only its `BITS_OWNED` count. */
  bitsFor(segment: Segment): number {
    const { words } = this.cpu;
    const base = words[Word.Bases + segment];
    const isBig = (words[Word.Rights + segment] & Rights.Big) !== 0;
    if (segment === Segment.CS) {
      const limit = words[Word.Limits + segment];
      const number = this.numberOf(base, limit);
      return (number << SEGMENT_SHIFT) | (isBig ? Mode.WideCode : 0) | (limit === -1 ? Mode.EndlessCode : 0);
    }
    const isWhole = base === 0 && words[Word.WriteSpans + segment] === WHOLE_SPAN;
    return (isWhole ? Mode.AnyFlat : 0) | (isBig ? Mode.WideStack : 0);
  }

  private get guarded(): number {
    const { protection, a20 } = this.cpu;
    let mode = Mode.Guarded;
    for (let segment = Segment.ES; segment <= Segment.DS; segment++)
      mode |= this.bitsFor(segment) & BITS_OWNED[segment];
    if (protection.isEnabled) mode |= protection.isVirtual8086 ? Mode.Virtual8086 : Mode.UsesSelectors;
    if (protection.isPaging) mode |= protection.use ? Mode.Paged | Mode.User : Mode.Paged;
    if (!a20) mode |= Mode.Wraps;
    if (protection.level <= protection.ioLevel) {
      mode |= protection.isVirtual8086 ? Mode.MayMaskInterrupts : Mode.MayMaskInterrupts | Mode.MayUsePorts;
    }
    if (!(protection.cr0 & (Cr0.EmulateX87 | Cr0.TaskSwitched))) mode |= Mode.MayUseX87;
    return mode;
  }

  private numberOf(base: number, limit: number): number {
    const last = this.segments[this.lastNumber];
    if (last?.base !== base || last.limit !== limit >>> 0) this.lastNumber = this.lookUp(base, limit);
    return this.lastNumber;
  }

  private lookUp(base: number, limit: number): number {
    const known = this.numbers.get(base)?.get(limit);
    if (known !== undefined) return known;
    const number = this.segments.length;
    if (number === MOST_CODE_SEGMENTS) return number;
    this.segments.push({ base, limit: limit >>> 0 });
    this.numbers.set(base, (this.numbers.get(base) ?? new Map<number, number>()).set(limit, number));
    return number;
  }
}
