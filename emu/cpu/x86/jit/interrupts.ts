// Whatever could let an interrupt or a trap in bails, so that the interpreter takes it.
import { and, load, or, shl, sub, xor, type Value } from '../../../jit/wasm.ts';
import { Op } from '../instruction.ts';
import { Condition, Flag, HighFlag, Word } from '../registers.ts';
import { enterSegment, popFar, returnAddress } from './control.ts';
import { Mode } from './modes.ts';
import { Slot } from './operands.ts';
import type { State } from './state.ts';

/** INT and IRET. */
export function translateInterrupt(state: State): boolean {
  const { builder, flags, cpu } = state;
  const { op } = state.instruction;
  if (op === Op.Iret) {
    if (state.usesSelectors) builder.bailIf(and(flags.control, Flag.Nested));
    popFar(state, 3, {
      check: ([, , popped]) => checkFlags(state, popped),
      finish: ([, , popped]) => takeFlags(state, popped),
    });
  } else if (op === Op.Int) {
    state.push(2, allFlags(state), ...returnAddress(state));
    flags.setControl(Flag.Interrupt, false);
    builder.spend(cpu.timing.interrupt);
    builder.expectReturn(builder.nextLocation);
    const vector = builder.hold(shl(and(builder.operand(Slot.Target), 0xff), 2));
    builder.jumpTo(enterSegment(state, builder.hold(load(2, vector, 2)), builder.hold(load(2, vector))));
  }
  return op !== Op.Into;
}

export function translateFlags(state: State): boolean {
  const { builder, flags } = state;
  const { op, size } = state.instruction;
  const ah = state.addressOf(Word.AX) + 1;
  switch (op) {
    case Op.Cli:
      flags.setControl(Flag.Interrupt, false);
      break;
    case Op.Sti:
      bailIfInterruptible(state);
      flags.setControl(Flag.Interrupt, true);
      break;
    case Op.Cld:
    case Op.Std:
      flags.setControl(Flag.Direction, op === Op.Std);
      break;
    case Op.Pushf:
      state.push(size, or(allFlags(state), size === 4 ? shownHighFlags(state) : 0));
      break;
    case Op.Popf:
      takeFlags(state, state.pop(size, 1, Word.SP, ([popped]) => checkFlags(state, popped))[0]);
      break;
    case Op.Salc:
      state.set(Word.AX, 1, sub(0, flags.get(Word.Carry)));
      break;
    case Op.Lahf:
      builder.write(ah, flags.lowByte, 1);
      break;
    case Op.Sahf:
      flags.lowByte = builder.hold(builder.read(ah, 1));
      break;
    case Op.Cmc:
      flags.set(Word.Carry, builder.hold(xor(flags.get(Word.Carry), 1)));
      break;
    case Op.Clc:
    case Op.Stc:
      flags.set(Word.Carry, op === Op.Stc ? 1 : 0);
      break;
    default:
      return false;
  }
  return true;
}

function allFlags({ flags }: State): Value {
  return or(or(flags.lowByte, flags.control), shl(flags.holds(Condition.Overflow), 11));
}

function shownHighFlags(state: State): Value {
  return and(load(4, state.addressOf(Word.HighFlags)), ~HighFlag.Virtual8086);
}

/** Bails unless a popped value leaves alone the flags that are part of the mode, or that this level may not change. */
function checkFlags(state: State, popped: Value): void {
  const { builder, flags, mode, cpu } = state;
  let fixed = state.instruction.size === 4 && cpu.hasProtection ? HighFlag.All : 0;
  if (state.isGuarded) fixed |= mode & Mode.MayMaskInterrupts ? Flag.IoLevel : Flag.IoLevel | Flag.Interrupt;
  const changes = fixed === 0 ? 0 : and(xor(popped, or(flags.control, shownHighFlags(state))), fixed);
  builder.bailIf(or(or(isRequested(state), and(popped, Flag.Trap)), changes));
}

function takeFlags({ flags, cpu }: State, popped: Value): void {
  flags.lowByte = popped;
  flags.set(Word.Overflow, shl(popped, 31 - 11));
  flags.control = and(popped, cpu.controlMask);
}

/**
 * For an instruction that holds interrupts off until after the next, once it has spent its cycles. If this does not
 * bail, no request can come before then.
 */
export function bailIfInterruptible(state: State): void {
  state.builder.bailIf(or(isRequested(state), state.builder.mayStopAfter));
}

function isRequested(state: State): Value {
  return load(4, state.addressOf(Word.InterruptLine));
}
