import { Family, TRAITS } from '../traits.ts';
import { translateAlu, translateDigits, translateDivide, translateMultiply } from './arithmetic.ts';
import { translateBits } from './bits.ts';
import { translateFar, translateNear } from './control.ts';
import { translateFlags, translateInterrupt } from './interrupts.ts';
import { needsInterpreter } from './modes.ts';
import { translateMove, translateStack } from './moves.ts';
import { Slot } from './operands.ts';
import { translatePort } from './ports.ts';
import { translateControl, translateSegment } from './segments.ts';
import { translateShift } from './shifts.ts';
import type { State } from './state.ts';
import { translateString } from './strings.ts';
import { translateX87 } from './x87.ts';

/** Each returns false for a shape that it leaves to the interpreter. */
const TRANSLATIONS: Readonly<Record<Family, (state: State) => boolean>> = {
  [Family.Alu]: translateAlu,
  [Family.Shift]: translateShift,
  [Family.DoubleShift]: translateShift,
  [Family.Multiply]: translateMultiply,
  [Family.Divide]: translateDivide,
  [Family.Decimal]: translateDigits,
  [Family.Bits]: translateBits,
  [Family.Move]: translateMove,
  [Family.Segment]: translateSegment,
  [Family.Stack]: translateStack,
  [Family.Near]: translateNear,
  [Family.Far]: translateFar,
  [Family.Interrupt]: translateInterrupt,
  [Family.Flags]: translateFlags,
  [Family.Port]: translatePort,
  [Family.String]: translateString,
  [Family.System]: () => false,
  [Family.Control]: translateControl,
  [Family.Refused]: () => false,
  [Family.X87Arithmetic]: translateX87,
  [Family.X87Function]: translateX87,
  [Family.X87Other]: translateX87,
};

export function translate(state: State): boolean {
  const { builder, instruction } = state;
  if (needsInterpreter(instruction, state.mode)) return false;
  builder.spend(builder.operand(Slot.Cycles));
  return TRANSLATIONS[TRAITS[instruction.op].family](state);
}
