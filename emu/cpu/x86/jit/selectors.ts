import { MARK_DEVICE } from '../../../core/memory.ts';
import { anyMarked } from '../../../jit/marks.ts';
import {
  add,
  and,
  below,
  load,
  mul,
  ne,
  or,
  select,
  shl,
  shr,
  store,
  sub,
  unsigned,
  xor,
  type Value,
} from '../../../jit/wasm.ts';
import type { Core } from '../core.ts';
import { LOCAL, Rights, type Descriptor } from '../protection/descriptors.ts';
import { Segment, Word } from '../registers.ts';
import { BITS_OWNED, Mode, type Modes } from './modes.ts';
import type { State } from './state.ts';

/** What a load leaves in a segment register's cache. */
const CACHED_WORDS = [Word.Bases, Word.Limits, Word.Rights, Word.Floors, Word.ReadSpans, Word.WriteSpans];

/** The words of an entry. */
const enum Entry {
  /** The selector, and above it the `Context.Standing` of the code that loaded it. */
  Key,
  Low,
  High,
  ModeBits,
  Cached,
  Words = 16,
}

/** What compiled code needs to know of the system registers, none of which it changes. */
const enum Context {
  Level,
  Standing,
  /** Each table's base, and then its limit. */
  GlobalTable,
  LocalTable = GlobalTable + 2,
  Words = LocalTable + 2,
}

/** Entries are chosen by these bits of a selector, in a table for each of CS, SS and the data segments. */
const SLOT_BITS = 0xffc;
const WORDS_PER_BIT = Entry.Words / 4;
const TABLE_WORDS = (SLOT_BITS + 4) * WORDS_PER_BIT;
const DESCRIPTOR_BYTES = 8;

/** A load that compiled code has found to be allowed. */
export interface ProvenLoad {
  readonly limit: Value;
  /** Fills the register whose selector is at a held address, and gives the mode that follows from that. */
  install(register: Value): Value;
}

/**
 * The loads of segment registers that the interpreter has allowed, for compiled code to repeat.
 *
 * What comes of a load depends only on the selector, its descriptor and the standing of the code that asks. Compiled
 * code compares all three, and bails if one differs. So no entry goes stale, and the rules stay in the interpreter.
 */
export class Selectors {
  private readonly entries: Int32Array;
  private readonly context: Int32Array;

  constructor(
    private readonly cpu: Core,
    private readonly modes: Modes,
  ) {
    this.entries = cpu.memory.reserveWords(3 * TABLE_WORDS);
    this.context = cpu.memory.reserveWords(Context.Words);
    cpu.protection.onLoad = (segment, descriptor) => this.note(segment, descriptor);
  }

  /** For each time that compiled code is entered. */
  refresh(): void {
    const { context } = this;
    const { level, gdt, ldt } = this.cpu.protection;
    context[Context.Level] = level;
    context[Context.Standing] = this.standing;
    context[Context.GlobalTable] = gdt.base;
    context[Context.GlobalTable + 1] = gdt.limit;
    context[Context.LocalTable] = ldt.base;
    context[Context.LocalTable + 1] = ldt.limit;
  }

  /** Compiled code for the privilege level. */
  get level(): Value {
    return load(4, this.context.byteOffset + 4 * Context.Level);
  }

  /** Compiled code that bails unless a register may take a selector. DS stands for any data segment. */
  prove(state: State, segment: Segment, value: Value): ProvenLoad {
    const { builder } = state;
    const selector = builder.hold(unsigned(value, 2));
    const [low, high] = this.descriptorOf(state, selector);
    const slot = builder.hold(mul(and(selector, SLOT_BITS), 4 * WORDS_PER_BIT));
    const word = (index: number): Value => load(4, slot, this.entries.byteOffset + 4 * (tableOf(segment) + index));
    const key = or(selector, load(4, this.context.byteOffset + 4 * Context.Standing));
    builder.bailIf(or(ne(word(Entry.Key), key), or(ne(word(Entry.Low), low), ne(word(Entry.High), high))));
    const install = (register: Value): Value => {
      builder.emit(store(4, register, 0, selector));
      for (const [index, cached] of CACHED_WORDS.entries()) {
        builder.emit(store(4, register, 4 * (cached - Word.Selectors), word(Entry.Cached + index)));
      }
      if (segment === Segment.SS) {
        const stackMask = select(and(word(Entry.ModeBits), Mode.WideStack), -1, 0xffff);
        builder.emit(store(4, state.addressOf(Word.StackMask), 0, stackMask));
      }
      const number = shr(sub(register, state.addressOf(Word.Selectors)), 2);
      const owned = segment === Segment.DS ? and(shl(Mode.Flat, number), Mode.AnyFlat) : BITS_OWNED[segment];
      return xor(state.modeInForce, and(xor(state.modeInForce, word(Entry.ModeBits)), owned));
    };
    return { limit: word(Entry.Cached + CACHED_WORDS.indexOf(Word.Limits)), install };
  }

  /** Compiled code for the two words that a held selector names. A null selector's are zero. */
  descriptorOf({ builder, addresses, cpu }: State, selector: Value): [low: Value, high: Value] {
    const table = builder.hold(select(and(selector, LOCAL), 4 * Context.LocalTable, 4 * Context.GlobalTable));
    const [base, limit] = [0, 4].map((offset) => load(4, table, this.context.byteOffset + offset));
    builder.bailIf(below(limit, or(selector, DESCRIPTOR_BYTES - 1)));
    const address = addresses.inTable(add(base, and(selector, -DESCRIPTOR_BYTES)), DESCRIPTOR_BYTES);
    builder.bailIf(anyMarked(cpu.memory, address, DESCRIPTOR_BYTES, MARK_DEVICE));
    const word = (offset: number): Value => builder.hold(select(and(selector, ~3), load(4, address, offset), 0));
    return [word(0), word(4)];
  }

  /** It is never zero, so that a blank entry matches nothing. */
  private get standing(): number {
    const { level, looksAtEveryAccess } = this.cpu.protection;
    return (1 + level + (looksAtEveryAccess ? 4 : 0)) << 16;
  }

  private note(segment: Segment, descriptor: Descriptor | undefined): void {
    // The load that marks a descriptor as accessed cannot be repeated.
    if (descriptor && !(descriptor.rights & Rights.Accessed)) return;
    const { entries } = this;
    const { words } = this.cpu;
    const selector = words[Word.Selectors + segment];
    const entry = tableOf(segment) + (selector & SLOT_BITS) * WORDS_PER_BIT;
    entries[entry + Entry.Key] = selector | this.standing;
    entries[entry + Entry.Low] = descriptor?.low ?? 0;
    entries[entry + Entry.High] = descriptor?.high ?? 0;
    entries[entry + Entry.ModeBits] = this.modes.bitsFor(segment);
    for (let index = 0; index < CACHED_WORDS.length; index++) {
      entries[entry + Entry.Cached + index] = words[CACHED_WORDS[index] + segment];
    }
  }
}

function tableOf(segment: Segment): number {
  if (segment === Segment.CS) return 0;
  return segment === Segment.SS ? TABLE_WORDS : 2 * TABLE_WORDS;
}
