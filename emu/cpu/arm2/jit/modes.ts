// Writes to the whole status, in compiled code: the compiled form of `Registers.writeStatus`.
import { add, and, eq, isZero, load, mul, ne, not, or, select, store, type Value } from '../../../jit/wasm.ts';
import { BANK_SIZE, CONTROL_MASK, FIQ, FIRST_BANKED, MODE_MASK, PC, PC_MASK, SP, USR } from '../registers.ts';
import { Mode } from './operands.ts';
import { Status, type State } from './state.ts';

/**
 * Comes first, before the instruction changes anything. An interrupt that a held status lets in is for the
 * interpreter.
 */
export function bailIfUnmasked(state: State, psr: Value): void {
  if (state.mode === Mode.Privileged) state.builder.bailIf(and(load(4, state.statusAddress(Status.Lines)), not(psr)));
}

/** Writes a held status, and goes on to the next instruction. */
export function writeStatus(state: State, psr: Value): void {
  state.setFlags(psr);
  if (state.mode === Mode.Privileged) writeControl(state, psr, state.builder.nextLocation);
}

/** Writes all of R15, from a held value. */
export function restoreR15(state: State, r15: Value): void {
  state.refillPipeline(r15);
  state.setFlags(r15);
  if (state.mode === Mode.Privileged) writeControl(state, r15, and(r15, PC_MASK));
  state.builder.returnTo(and(r15, PC_MASK));
}

/** User mode has its own compiled code, which is entered at `next`. */
function writeControl(state: State, psr: Value, next: Value): void {
  const { builder } = state;
  const from = builder.hold(and(state.control, MODE_MASK));
  const to = builder.hold(and(psr, MODE_MASK));
  builder.emit(store(4, state.statusAddress(Status.Control), 0, and(psr, CONTROL_MASK)));
  builder.when(ne(from, to), () => {
    exchangeBanks(state, from, to, SP, PC);
    builder.when(or(eq(from, FIQ), eq(to, FIQ)), () => {
      const ownerIn = (mode: Value): Value => select(eq(mode, FIQ), FIQ, USR);
      exchangeBanks(state, ownerIn(from), ownerIn(to), FIRST_BANKED, SP);
    });
    builder.when(isZero(to), () => {
      builder.emit(store(4, state.front.modes.byteOffset, 0, Mode.User));
      builder.jumpAcrossModes(next);
    });
  });
}

/** Puts the registers from `first` up to `end` away in one mode's bank, and takes them from another's. */
function exchangeBanks(state: State, from: Value, to: Value, first: number, end: number): void {
  const { builder, cpu } = state;
  const bankOf = (mode: Value): Value => builder.hold(add(mul(mode, 4 * BANK_SIZE), cpu.banks.byteOffset));
  const outgoing = bankOf(from);
  const incoming = bankOf(to);
  for (let register = first; register < end; register++) {
    const offset = 4 * (register - FIRST_BANKED);
    builder.emit(store(4, outgoing, offset, builder.read(state.addressOf(register))));
    builder.write(state.addressOf(register), load(4, incoming, offset));
  }
}
