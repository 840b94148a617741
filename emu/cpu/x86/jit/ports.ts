import { and, eq, isZero, less, load, or, shr, unsigned, type Value } from '../../../jit/wasm.ts';
import { Op } from '../instruction.ts';
import { LastRead } from './helpers.ts';
import { isMapMask, setMapMask } from './planes.ts';
import type { State } from './state.ts';

/** IN and OUT. */
export function translatePort(state: State): boolean {
  const { builder } = state;
  const { op, target, source } = state.instruction;
  if (op === Op.In) {
    const port = unsigned(state.source().read(), source.size);
    state.target().write(readPort(state, builder.hold(or(port, target.size << 16))));
  } else {
    writePort(state, unsigned(state.target().read(), target.size), source.size, state.source().read());
  }
  builder.leaveIfDisturbed();
  return true;
}

/**
 * A program that waits for the retrace reads one port millions of times, so a device is asked only when it may
 * differ.
 */
function readPort({ builder, helpers }: State, portAndSize: Value): Value {
  const last = (word: LastRead): Value => load(4, helpers.lastRead.byteOffset + 4 * word);
  const isSteady = and(eq(portAndSize, last(LastRead.Port)), less(last(LastRead.SteadyAbove), builder.remaining));
  builder.when(isZero(isSteady), () => builder.callHelper(helpers.readPort, builder.location, portAndSize));
  return last(LastRead.Value);
}

function writePort({ builder, helpers, cpu }: State, port: Value, size: number, value: Value): void {
  const callOut = (): void => void builder.callHelper(helpers.writePort, builder.location, or(port, size << 16), value);
  if (size === 4) return callOut();
  const setsMask = builder.hold(isMapMask(cpu.planeWindow, port, size, value));
  builder.when(setsMask, () => setMapMask(builder, cpu.planeWindow, shr(value, 8 * (size - 1))));
  builder.when(isZero(setsMask), callOut);
}
