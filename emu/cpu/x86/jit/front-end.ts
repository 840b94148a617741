import type { Clock } from '../../../core/clock.ts';
import type { GuestMemory } from '../../../core/memory.ts';
import type { Builder } from '../../../jit/builder.ts';
import { Passage, type Fetched, type FrontEnd, type Until } from '../../../jit/front-end.ts';
import { Access, Kind, Op, type Instruction } from '../instruction.ts';
import type { X86 } from '../processor.ts';
import { Segment, Word } from '../registers.ts';
import { Family, TRAITS } from '../traits.ts';
import { createHelpers, type Helpers } from './helpers.ts';
import { Mode } from './modes.ts';
import { operandsOf, shapeOf } from './operands.ts';
import { State } from './state.ts';
import { translate } from './translate.ts';

/** In plain real mode a location is CS:IP. In guarded code it is EIP alone, and the mode names the code segment. */
export class X86FrontEnd implements FrontEnd {
  readonly memory: GuestMemory;
  readonly clock: Clock;
  readonly modes: Int32Array;
  readonly zoneShift = 0;
  readonly helpers: Helpers;

  constructor(readonly processor: X86) {
    this.memory = processor.memory;
    this.clock = processor.clock;
    this.helpers = createHelpers(processor);
    this.modes = this.helpers.modes.inForce;
  }

  get location(): number {
    const { words, ip, isGuarded } = this.processor;
    return isGuarded ? ip : (words[Word.Selectors + Segment.CS] << 16) | ip;
  }

  refreshModes(): void {
    this.helpers.modes.refresh();
  }

  isCalm(): boolean {
    return this.processor.isCalm;
  }

  interpret(until: Until): void {
    this.processor.interpret(until);
  }

  enter(): void {
    this.processor.planeWindow.heedWatches();
    this.helpers.forgetLastRead();
    if (this.processor.isGuarded) this.helpers.selectors.refresh();
  }

  leave(location: number): void {
    this.processor.ip = this.processor.isGuarded ? location : location & 0xffff;
  }

  fetch(location: number): Fetched | undefined {
    const mode = this.modes[0];
    return mode & Mode.Guarded ? this.fetchGuarded(location, mode) : this.fetchPlain(location, mode);
  }

  addressOf(location: number, mode: number): number {
    const { processor } = this;
    if (!(mode & Mode.Guarded)) return (((location >>> 16) << 4) + (location & 0xffff)) & processor.addressMask;
    const base = this.helpers.modes.codeSegmentOf(mode)?.base ?? processor.words[Word.Bases + Segment.CS];
    return processor.protection.memory.peek(base + location, (mode & Mode.Paged) !== 0) ?? -1;
  }

  /** Code that wraps, at the end of its segment or of the first megabyte, is left to the interpreter. */
  private fetchPlain(location: number, mode: number): Fetched | undefined {
    const { code, addressMask } = this.processor;
    const offset = location & 0xffff;
    const address = ((location >>> 16) << 4) + offset;
    if ((address & addressMask) !== address) return undefined;
    const instruction = code.at(address);
    const { length } = instruction;
    if (!code.canKeep(address, length) || offset + length > 0xffff) return undefined;
    return new X86Fetched(this, instruction, address, location, mode);
  }

  /** So is guarded code that might fault as it is fetched, or whose pages the interpreter has yet to look up. */
  private fetchGuarded(offset: number, mode: number): Fetched | undefined {
    const { code } = this.processor;
    const segment = this.helpers.modes.codeSegmentOf(mode);
    const address = segment && this.knownAddress((segment.base + offset) | 0, mode);
    if (!segment || address === undefined) return undefined;
    const instruction = code.at(address, (mode & Mode.WideCode) !== 0);
    const { length, codeMask, locked } = instruction;
    const isWhole = this.knownAddress((segment.base + offset + length - 1) | 0, mode) === address + length - 1;
    const fits = (offset >>> 0) + length <= Math.min(segment.limit, codeMask >>> 0);
    const lands = (targetOf(instruction, offset + length, mode) ?? 0) >>> 0 <= segment.limit;
    if (!code.canKeep(address, length) || !isWhole || !fits || !lands || locked) return undefined;
    return new X86Fetched(this, instruction, address, offset, mode);
  }

  private knownAddress(linear: number, mode: number): number | undefined {
    const { protection, addressMask } = this.processor;
    if (mode & Mode.Paged) return protection.paging.known(linear, protection.use);
    return (linear & addressMask) === linear ? linear >>> 0 : undefined;
  }
}

class X86Fetched implements Fetched {
  readonly length: number;
  readonly next: number;
  readonly target: number | undefined;
  readonly shape: string;
  readonly operands: readonly number[];

  constructor(
    private readonly front: X86FrontEnd,
    private readonly instruction: Instruction,
    readonly address: number,
    location: number,
    private readonly mode: number,
  ) {
    const { length, source, liveDisplacement, tailLength } = instruction;
    this.length = source.kind === Kind.Live || liveDisplacement ? length - tailLength : length;
    this.next = (location + length) | 0;
    this.target = targetOf(instruction, this.next, mode);
    if (instruction.description?.mode !== mode) {
      instruction.description = {
        mode,
        shape: shapeOf(instruction, mode),
        operands: operandsOf(front.processor, instruction),
      };
    }
    this.shape = instruction.description.shape;
    this.operands = instruction.description.operands;
  }

  get passage(): Passage {
    const { flow, isConditional } = TRAITS[this.instruction.op];
    if (flow === 'next' || isConditional) return Passage.Directly;
    return flow === 'call' ? Passage.ByReturn : Passage.Never;
  }

  get isPure(): boolean {
    const { op, access } = this.instruction;
    return (TRAITS[op].family === Family.Alu || op === Op.Mov) && access === Access.None;
  }

  translate(builder: Builder): boolean {
    const { front, instruction, mode } = this;
    return translate(new State(builder, front.processor, front.helpers, instruction, mode));
  }
}

function targetOf({ op, target, source, jumpMask }: Instruction, next: number, mode: number): number | undefined {
  if (mode & Mode.Guarded) return target.kind === Kind.Relative ? (next + target.value) & jumpMask : undefined;
  if (target.kind === Kind.Relative) return (next & ~0xffff) | ((next + target.value) & 0xffff);
  const isFar = (op === Op.JumpFar || op === Op.CallFar) && target.kind === Kind.Immediate;
  return isFar ? (source.value << 16) | (target.value & 0xffff) : undefined;
}
