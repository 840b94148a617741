import { and, below, isZero, load, ne, or, shr, unsigned, type Value } from '../../../jit/wasm.ts';
import { Op } from '../instruction.ts';
import { Rights } from '../protection/descriptors.ts';
import { DESCRIPTOR_CYCLES } from '../protection/guarded-instructions.ts';
import { Flag, Segment, Word } from '../registers.ts';
import { farPointer } from './control.ts';
import { bailIfInterruptible } from './interrupts.ts';
import { plainModeFor } from './modes.ts';
import { Slot } from './operands.ts';
import type { State } from './state.ts';

/** The bits of a descriptor's second word that LAR gives. */
const SHOWN_RIGHTS = 0x00f0_ff00;

/** Loads of any segment register but CS. */
export function translateSegment(state: State): boolean {
  const { builder } = state;
  const { op, size, target, extra } = state.instruction;
  const isStack = (op === Op.LoadFar ? extra : target).word === Word.StackSelector;
  const register = builder.hold(builder.operand(op === Op.LoadFar ? Slot.Extra : Slot.Target));
  if (state.usesSelectors) builder.spend(DESCRIPTOR_CYCLES);
  if (isStack && op !== Op.LoadFar) bailIfInterruptible(state);
  let mode: Value | undefined;
  const take = (selector: Value): void => {
    if (state.usesSelectors) {
      mode = state.helpers.selectors.prove(state, isStack ? Segment.SS : Segment.DS, selector).install(register);
      return;
    }
    state.loadSelector(register, selector);
    if (isStack && !state.isGuarded) mode = plainModeFor(load(4, state.addressOf(Word.Bases + Segment.SS)));
  };
  if (op === Op.LoadFar) {
    const [offset, selector] = farPointer(state);
    take(selector);
    state.target().write(offset);
  } else if (op === Op.MovSegment) take(state.source().read());
  else state.pop(size, 1, Word.SP, ([selector]) => take(selector));
  if (mode !== undefined) goOnIn(state, builder.hold(mode));
  return true;
}

/** LAR, for a segment that can be seen. Extenders use it on each interrupt, to learn the width of a stack. */
export function translateControl(state: State): boolean {
  const { builder, flags, helpers } = state;
  if (state.instruction.op !== Op.Lar || !state.usesSelectors) return false;
  const selector = builder.hold(unsigned(state.source().read(), 2));
  const [, high] = helpers.selectors.descriptorOf(state, selector);
  const level = builder.hold(and(shr(high, 8 + Rights.LevelShift), 3));
  const isHidden = or(below(level, and(selector, 3)), below(level, helpers.selectors.level));
  builder.bailIf(or(isHidden, isZero(and(high, Rights.Segment << 8))));
  state.target().write(and(high, SHOWN_RIGHTS));
  flags.lowByte = builder.hold(or(flags.lowByte, Flag.Zero));
  return true;
}

function goOnIn(state: State, mode: Value): void {
  const { builder } = state;
  builder.when(ne(mode, state.modeInForce), () => state.jumpInMode(mode, builder.nextLocation));
}
