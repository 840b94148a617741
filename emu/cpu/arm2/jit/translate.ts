import { ALWAYS, isListed, Kind, NEVER, Operand } from '../decode.ts';
import { LR, PC } from '../registers.ts';
import { translateData, translateMultiply } from './data.ts';
import { isOddMultiply, Mode, Slot } from './operands.ts';
import type { State } from './state.ts';
import { translateBlock, translateTransfer } from './transfers.ts';
import { extendTrail, takeBranch } from './waiting.ts';

export function translate(state: State): boolean {
  const { builder, instruction } = state;
  const { condition, kind, status, rd, operand } = instruction;
  const translation = translationOf(state);
  if (condition === ALWAYS && !translation) return false;

  extendTrail(state);
  builder.spend(builder.operand(Slot.Cycles));
  if (condition === NEVER) return true;
  if (condition === ALWAYS) translation!(state);
  // With no branch to mispredict, where it costs the same either way.
  else if (translation && kind === Kind.Data && !status && rd !== PC && operand !== Operand.ShiftedByRegister) {
    translateData(state, state.passes());
  } else {
    builder.when(state.passes(), () => {
      if (!translation) return builder.bailIf(1);
      builder.spend(builder.operand(Slot.ExtraCycles));
      translation(state);
    });
  }
  return true;
}

function translationOf({ instruction, mode }: State): ((state: State) => void) | undefined {
  switch (instruction.kind) {
    case Kind.Data:
      return instruction.later ? undefined : translateData;
    case Kind.Multiply:
      return isOddMultiply(instruction) ? undefined : translateMultiply;
    case Kind.Transfer:
      return translateTransfer;
    case Kind.Block: {
      const wantsUserBank = instruction.status && !(instruction.load && isListed(instruction, PC));
      return wantsUserBank && mode === Mode.Privileged ? undefined : translateBlock;
    }
    case Kind.Branch:
      return translateBranch;
    default:
      return undefined;
  }
}

function translateBranch(state: State): void {
  const { builder } = state;
  if (state.instruction.link) {
    builder.write(state.addressOf(LR), state.r15(4));
    builder.expectReturn(builder.nextLocation);
  }
  takeBranch(state);
}
