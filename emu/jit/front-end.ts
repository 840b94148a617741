import type { Clock } from '../core/clock.ts';
import type { GuestMemory } from '../core/memory.ts';
import type { Processor } from '../core/processor.ts';
import type { Builder } from './builder.ts';

/** A function that compiled code calls. */
export type Helper = (a: number, b: number, c: number) => number;

export const MOST_OPERANDS = 9;

/**
 * An instruction, ready to be compiled: a *shape*, and the numbers that tell it from others of that shape.
 * One handler serves every instruction of a shape, so `translate` reads those numbers only through `Builder.operand`.
 */
export interface Fetched {
  /** The cells of guest memory that it was decoded from. */
  readonly address: number;
  readonly length: number;
  /** The location of the instruction after it. */
  readonly next: number;
  /** The location that `Builder.takeJump` goes to. */
  readonly target: number | undefined;
  readonly passage: Passage;
  /** It changes only registers and flags, at a fixed cost, and never bails. */
  readonly isPure: boolean;
  readonly shape: number | string;
  readonly operands: readonly number[];
  /** Adds its code to the builder. False leaves its whole shape to the interpreter. */
  translate(builder: Builder): boolean;
}

/** How the next instruction is reached from this one. */
export const enum Passage {
  Directly,
  ByReturn,
  Never,
}

/** How far an interpreter goes, if the slice lasts and the processor stays calm. */
export const enum Until {
  SliceEnd,
  Jump,
  Next,
}

/**
 * What a processor gives the compiler.
 *
 * Code is known by a *location* and a *mode*, two signed 32-bit numbers that mean nothing to the compiler. Together they
 * must settle which memory holds the instruction, and all that its translation takes for granted. Compiled code moves
 * freely among locations. It changes a mode only by storing it in `modes`, and ending with `Builder.jumpAcrossModes`.
 */
export interface FrontEnd {
  readonly memory: GuestMemory;
  readonly clock: Clock;
  readonly processor: Processor & { instructions: number };
  /** Where the next instruction is. */
  readonly location: number;
  /**
   * The mode of each *zone*, in the memory's buffer. A location's zone is `(location >>> zoneShift) % modes.length`,
   * and that length is a power of two. Zones let a banked memory change the mode of only some code.
   */
  readonly modes: Int32Array;
  readonly zoneShift: number;
  refreshModes(): void;

  /** Nothing is due but the next instruction: no interrupt, trap or sleep. */
  isCalm(): boolean;
  interpret(until: Until): void;

  /** Before and after compiled code: copies whatever state is not already in the memory's buffer. */
  enter(): void;
  leave(location: number): void;

  /** Decodes in the present mode. `undefined` where the result could change with no write to its own cells. */
  fetch(location: number): Fetched | undefined;
  /** What a breakpoint would name. */
  addressOf(location: number, mode: number): number;
}
