import { and, isZero, select, shr, sub, type Value } from '../../../jit/wasm.ts';
import { Op } from '../instruction.ts';
import { DESCRIPTOR_CYCLES } from '../protection/guarded-instructions.ts';
import { Word } from '../registers.ts';
import { farPointer } from './control.ts';
import { Loaded } from './helpers.ts';
import { Slot } from './operands.ts';
import type { State } from './state.ts';

/** A load of SS is left to the interpreter: it holds interrupts off, and may change the mode. */
export function translateSegment(state: State): boolean {
  const { builder } = state;
  const { op, size, target, extra } = state.instruction;
  if ((op === Op.LoadFar ? extra : target).word === Word.StackSelector) return false;
  const register = builder.operand(op === Op.LoadFar ? Slot.Extra : Slot.Target);
  let loaded: Value = Loaded.Paragraph;
  const load = (selector: Value): void => {
    if (state.isGuarded) loaded = loadGuarded(state, register, selector);
    else state.loadSelector(register, selector);
  };
  if (op === Op.LoadFar) {
    const [offset, selector] = farPointer(state);
    load(selector);
    state.target().write(offset);
  } else if (op === Op.MovSegment) load(state.source().read());
  else state.pop(size, 1, Word.SP, ([selector]) => load(selector));
  if (state.isGuarded) finishGuarded(state, loaded);
  return true;
}

function loadGuarded(state: State, register: Value, selector: Value): Value {
  const { builder, helpers } = state;
  const segment = shr(sub(register, state.addressOf(Word.Selectors)), 2);
  const loaded = builder.callHelper(helpers.loadSelector, segment, selector);
  builder.bailIf(isZero(loaded));
  return loaded;
}

function finishGuarded({ builder }: State, loaded: Value): void {
  builder.spend(select(and(loaded, Loaded.Descriptor), DESCRIPTOR_CYCLES, 0), DESCRIPTOR_CYCLES);
  builder.when(and(loaded, Loaded.InNewMode), () => builder.jumpAcrossModes(builder.nextLocation));
  builder.leaveIfDisturbed();
}
