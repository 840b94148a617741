import * as v from 'valibot';
import { BITS_32, whole, WORD } from '../../../core/shapes.ts';
import type { Stateful, StateFields } from '../../../core/state.ts';
import type { Core } from '../core.ts';
import { HighFlag, Segment, SEGMENT_REGISTERS, Word } from '../registers.ts';
import { DebugRegisters } from './debug-registers.ts';
import {
  firstOffset,
  isReadable,
  isWritable,
  lastOffset,
  Rights,
  USER_LEVEL,
  type Descriptor,
  type Extent,
} from './descriptors.ts';
import { GuardedMemory } from './guarded-memory.ts';
import { Paging, Use } from './paging.ts';

/** The bits of CR0. */
export const enum Cr0 {
  Protection = 1,
  MonitorX87 = 2,
  EmulateX87 = 4,
  TaskSwitched = 8,
  HasX87 = 0x10,
  WriteProtect = 0x1_0000,
  AlignmentMask = 0x4_0000,
  Paging = 1 << 31,
  /** With the bits for the 486's cache and for x87 errors, which do nothing here. */
  Defined = 0xe005_003f | 0,
}

/** LDTR or TR. */
export interface SystemSegment extends Extent {
  readonly selector: number;
  readonly rights: number;
}

export const NO_SEGMENT: SystemSegment = { selector: 0, base: 0, limit: 0, rights: 0 };
/** The span of a segment of 4 GiB. */
export const WHOLE_SPAN = -3;

const FIRST_GDT: Extent = { base: 0, limit: 0xffff };
const VECTOR_TABLE: Extent = { base: 0, limit: 0x3ff };
const HIGHEST_PARAGRAPH = 0xffff0;
const LONGEST_SCALAR = 4;

const EXTENT = { base: whole(-0x8000_0000, 0x7fff_ffff), limit: whole(0, 0xffff_ffff) };
const TABLE = v.strictObject(EXTENT);
const SEGMENT = v.strictObject({ ...EXTENT, selector: WORD, rights: WORD });

/** The system registers and the descriptor caches, and all that follows from them. */
export class Protection implements Stateful {
  cr0: number = Cr0.HasX87;
  cr3 = 0;
  gdt = FIRST_GDT;
  idt = VECTOR_TABLE;
  ldt = NO_SEGMENT;
  task = NO_SEGMENT;
  /** CPL. */
  level = 0;
  /** What the program's own accesses are to the page tables. */
  use = Use.Read;
  /** Told when a segment register has been loaded from a table, after every check. A null selector has no descriptor. */
  onLoad: ((segment: Segment, descriptor: Descriptor | undefined) => void) | undefined;
  readonly debug = new DebugRegisters();
  readonly paging: Paging;
  readonly memory: GuardedMemory;

  constructor(private readonly cpu: Core) {
    this.paging = new Paging(cpu);
    this.memory = new GuardedMemory(cpu, this);
    this.resetSegments();
  }

  get isEnabled(): boolean {
    return (this.cr0 & Cr0.Protection) !== 0;
  }

  get isPaging(): boolean {
    return this.cr0 < 0;
  }

  get isVirtual8086(): boolean {
    return (this.cpu.words[Word.HighFlags] & HighFlag.Virtual8086) !== 0;
  }

  /** Segment registers are loaded from the tables, rather than with paragraphs. */
  get usesSelectors(): boolean {
    return this.isEnabled && !this.isVirtual8086;
  }

  /** IOPL. */
  get ioLevel(): number {
    return (this.cpu.words[Word.Control] >> 12) & 3;
  }

  get checksAlignment(): boolean {
    const isAsked = (this.cpu.words[Word.HighFlags] & HighFlag.Alignment) !== 0;
    return isAsked && this.level === USER_LEVEL && (this.cr0 & Cr0.AlignmentMask) !== 0;
  }

  get looksAtEveryAccess(): boolean {
    return this.debug.isArmed || this.checksAlignment;
  }

  /** Fills a segment register and its cache. `refresh` must follow, or for a data segment `refreshSpans`. */
  setSegment(segment: Segment, selector: number, base: number, limit: number, rights: number): void {
    const { words } = this.cpu;
    words[Word.Selectors + segment] = selector & 0xffff;
    words[Word.Bases + segment] = base;
    words[Word.Limits + segment] = limit;
    words[Word.Rights + segment] = rights;
  }

  /** A segment register has been loaded as in real mode. It keeps its limit, but its code or stack is of 16 bits. */
  tookParagraph(segment: Segment): void {
    if (this.isVirtual8086) return;
    this.cpu.words[Word.Rights + segment] &= ~(Rights.Big | Rights.FromTable);
    this.refresh();
  }

  setCr0(value: number): void {
    const { words } = this.cpu;
    const leavesProtection = this.isEnabled && !(value & Cr0.Protection);
    this.cr0 = (value & Cr0.Defined) | Cr0.HasX87;
    // Real mode checks no rights, and whatever it loads can be used on the way back.
    for (let segment = Segment.ES; leavesProtection && segment <= Segment.GS; segment++) {
      words[Word.Rights + segment] =
        (words[Word.Rights + segment] & (Rights.Big | Rights.FromTable)) | Rights.OfRealMode;
    }
    this.refresh();
  }

  /** Works out again all that is kept ready for the interpreter and for compiled code. */
  refresh(): void {
    const { cpu } = this;
    const { words } = cpu;
    this.use = this.level === USER_LEVEL ? Use.User : Use.Read;
    if (this.isPaging) this.paging.configure(this.cr3, (this.cr0 & Cr0.WriteProtect) !== 0);
    words[Word.StackMask] = words[Word.Rights + Segment.SS] & Rights.Big ? -1 : 0xffff;
    cpu.isGuarded = !this.isPlainRealMode;
    for (let segment = Segment.ES; segment <= Segment.GS; segment++) this.refreshSpans(segment);
  }

  refreshSpans(segment: Segment): void {
    const { words } = this.cpu;
    const rights = this.isEnabled ? words[Word.Rights + segment] : Rights.OfRealMode;
    const limit = this.isEnabled ? words[Word.Limits + segment] >>> 0 : 0xffff_ffff;
    const first = firstOffset(rights, limit);
    const span = this.looksAtEveryAccess ? 0 : Math.max(0, lastOffset(rights, limit) - first + 2 - LONGEST_SCALAR);
    words[Word.Floors + segment] = first;
    words[Word.ReadSpans + segment] = isReadable(rights) ? span : 0;
    words[Word.WriteSpans + segment] = isWritable(rights) ? span : 0;
  }

  reset(): void {
    this.cr0 = Cr0.HasX87;
    this.cr3 = this.level = this.paging.faultAddress = this.cpu.words[Word.HighFlags] = 0;
    [this.gdt, this.idt, this.ldt, this.task] = [FIRST_GDT, VECTOR_TABLE, NO_SEGMENT, NO_SEGMENT];
    this.debug.reset();
    this.resetSegments();
    this.refresh();
  }

  syncState(state: StateFields): void {
    const { cpu, paging } = this;
    const { words } = cpu;
    cpu.ip = state.number('eip', cpu.ip, BITS_32) | 0;
    words[Word.HighFlags] = state.number('highFlags', words[Word.HighFlags], BITS_32) & HighFlag.All;
    this.cr0 = state.number('cr0', this.cr0, BITS_32) | 0;
    paging.faultAddress = state.number('cr2', paging.faultAddress, BITS_32) | 0;
    this.cr3 = state.number('cr3', this.cr3, BITS_32) | 0;
    this.level = state.number('level', this.level, whole(0, USER_LEVEL));
    this.gdt = state.frozen('gdt', this.gdt, TABLE);
    this.idt = state.frozen('idt', this.idt, TABLE);
    this.ldt = state.frozen('ldt', this.ldt, SEGMENT);
    this.task = state.frozen('task', this.task, SEGMENT);
    for (const [segment, name] of SEGMENT_REGISTERS.entries()) {
      const sync = (part: string, word: Word): void => {
        words[word + segment] = state.number(name + part, words[word + segment], BITS_32);
      };
      sync('Base', Word.Bases);
      sync('Limit', Word.Limits);
      sync('Rights', Word.Rights);
    }
    state.child('debug', this.debug);
    const needsProtection = this.isPaging || this.isVirtual8086 || this.level > 0;
    const isLevelRight = !this.isVirtual8086 || this.level === USER_LEVEL;
    state.check(
      (this.isEnabled || !needsProtection) && isLevelRight,
      'its processor is in a mode that no processor has',
    );
    if (!state.restoring) return;
    paging.flush();
    this.refresh();
    state.check(cpu.isGuarded || cpu.ip >>> 0 <= 0xffff, 'its instruction pointer is too large for real mode');
  }

  /** Nothing is left over from protected mode that the quick paths of real mode would have to look at. */
  private get isPlainRealMode(): boolean {
    const { words } = this.cpu;
    if (this.cr0 & (Cr0.Protection | Cr0.EmulateX87 | Cr0.TaskSwitched) || this.debug.isArmed) return false;
    if (this.idt.base !== VECTOR_TABLE.base || this.idt.limit < VECTOR_TABLE.limit) return false;
    if (words[Word.Rights + Segment.CS] & (Rights.FromTable | Rights.Big) || words[Word.StackMask] < 0) return false;
    if (words[Word.Bases + Segment.CS] !== 16 * words[Word.Selectors + Segment.CS]) return false;
    for (let segment = Segment.ES; segment <= Segment.GS; segment++) {
      if (words[Word.Bases + segment] >>> 0 > HIGHEST_PARAGRAPH) return false;
    }
    return true;
  }

  private resetSegments(): void {
    for (let segment = Segment.ES; segment <= Segment.GS; segment++) {
      this.setSegment(segment, 0, 0, 0xffff, Rights.OfRealMode);
    }
  }
}
