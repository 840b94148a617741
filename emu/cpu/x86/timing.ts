import type { Model } from './bus.ts';

/** The costs, in cycles, that cannot be told from an instruction's bytes. The opcode tables have the rest. */
export interface Timing {
  /** Added when a conditional jump or a loop is taken. */
  readonly taken: number;
  /** For each place of a shift by CL. */
  readonly shiftStep: number;
  /** Entering the handler of an interrupt or an exception. */
  readonly interrupt: number;
  /** For each repetition of MOVS, CMPS, STOS, LODS, SCAS, INS and OUTS. */
  readonly repetition: readonly number[];
  /** A REP costs this in place of the instruction's own figure. */
  readonly repeatStart: number;
}

export const TIMINGS: Readonly<Record<Model, Timing>> = {
  286: { taken: 6, shiftStep: 1, interrupt: 25, repetition: [4, 9, 3, 4, 8, 4, 4], repeatStart: 5 },
  386: { taken: 2, shiftStep: 0, interrupt: 26, repetition: [3, 7, 2, 4, 5, 16, 16], repeatStart: 7 },
};
