import { LOWEST_DEVICE } from '../bus.ts';
import type { Core } from '../core.ts';
import { Access, Op, type Instruction } from '../instruction.ts';
import type { Extent } from '../protection/descriptors.ts';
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
  /** Shifted left by a `Segment` up to DS: its offsets are linear addresses, and all can be written. */
  Flat = 0x800,
  /** Only in a shape: the segment of the memory operand is flat. */
  FlatOperand = 0x8000,
}

const SEGMENT_SHIFT = 16;
/** A segment, and the longest operand that can run over its end. */
const SEGMENT_REACH = 0x10010;
/** Code in any more segments than this is left to the interpreter. */
const MOST_CODE_SEGMENTS = 0x7fff;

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

export function isFlat(mode: number, segment: Segment): boolean {
  return segment <= Segment.DS && (mode & (Mode.Flat << segment)) !== 0;
}

/** The part of a mode that belongs to an instruction's shape. The less that is, the more instructions share a handler. */
export function habitsOf(mode: number, { op, access, segment }: Instruction): number {
  const { family, isX87 } = TRAITS[op];
  const isOnData = ON_DATA.has(family) && op !== Op.Xlat && op !== Op.Wait;
  if (access === Access.None && (isOnData || op === Op.JumpIf || op === Op.Jump)) return 0;
  let habits = mode & (Mode.FlatOperand - 1);
  if (isOnData || family === Family.Stack || family === Family.Near || isX87)
    habits &= ~(Mode.MayUsePorts | Mode.MayMaskInterrupts);
  if (isOnData) habits &= Mode.PlainStack | Mode.Guarded | Mode.Paged | Mode.User | Mode.Wraps;
  return habits | (isFlat(mode, segment) ? Mode.FlatOperand : 0);
}

/** Whether an instruction might change the mode, or needs a right that the mode does not promise. */
export function needsInterpreter({ op, size }: Instruction, mode: number, hasHighFlags: boolean): boolean {
  const movesFlags = op === Op.Pushf || op === Op.Popf || op === Op.Iret;
  if (!(mode & Mode.Guarded)) return movesFlags && size === 4 && hasHighFlags;
  const { family, isX87 } = TRAITS[op];
  if (family === Family.Port || op === Op.Outs) return !(mode & Mode.MayUsePorts);
  if (op === Op.Cli || op === Op.Sti) return !(mode & Mode.MayMaskInterrupts);
  if (isX87 || op === Op.Wait) return !(mode & Mode.MayUseX87);
  return movesFlags || family === Family.Far || family === Family.Interrupt;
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

  /** Gives whether the mode has changed. */
  refresh(): boolean {
    const before = this.inForce[0];
    this.inForce[0] = this.current;
    return this.inForce[0] !== before;
  }

  private get current(): number {
    const { words, isGuarded } = this.cpu;
    if (isGuarded) return this.guarded;
    return words[Word.Bases + Segment.SS] + SEGMENT_REACH <= LOWEST_DEVICE ? Mode.PlainStack : 0;
  }

  codeSegmentOf(mode: number): Extent | undefined {
    return this.segments[mode >> SEGMENT_SHIFT];
  }

  private get guarded(): number {
    const { words, protection, isWideCode, a20 } = this.cpu;
    const limit = words[Word.Limits + Segment.CS];
    let mode = Mode.Guarded | (this.numberOf(words[Word.Bases + Segment.CS], limit) << SEGMENT_SHIFT);
    if (isWideCode) mode |= Mode.WideCode;
    if (limit === -1) mode |= Mode.EndlessCode;
    if (words[Word.StackMask] < 0) mode |= Mode.WideStack;
    if (protection.isPaging) mode |= protection.use ? Mode.Paged | Mode.User : Mode.Paged;
    if (!a20) mode |= Mode.Wraps;
    if (protection.level <= protection.ioLevel) {
      mode |= protection.isVirtual8086 ? Mode.MayMaskInterrupts : Mode.MayMaskInterrupts | Mode.MayUsePorts;
    }
    if (!(protection.cr0 & (Cr0.EmulateX87 | Cr0.TaskSwitched))) mode |= Mode.MayUseX87;
    for (let segment = Segment.ES; segment <= Segment.DS; segment++) {
      if (words[Word.Bases + segment] === 0 && words[Word.WriteSpans + segment] === WHOLE_SPAN)
        mode |= Mode.Flat << segment;
    }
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
