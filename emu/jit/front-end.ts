import type { Clock } from '../core/clock.ts';
import type { GuestMemory } from '../core/memory.ts';
import type { Builder } from './builder.ts';

/** A function that compiled code calls. The fourth argument is the back end's. */
export type Helper = (a: number, b: number, c: number, remaining: number) => number;

/** An instruction, ready to be compiled. */
export interface Fetched {
  /** The bytes that its compiled form depends on. */
  readonly address: number;
  readonly length: number;
  /** The location of the instruction after it. */
  readonly next: number;
  /** Adds its code to the builder. False, with nothing added, leaves it to the interpreter. */
  translate(): boolean;
}

/** What a processor gives the compiler. Locations are signed 32-bit numbers. */
export interface FrontEnd {
  readonly memory: GuestMemory;
  readonly clock: Clock;
  readonly processor: { readonly location: number; instructions: number };

  /** Nothing is due but the next instruction: no interrupt, trap or sleep. */
  isCalm(): boolean;
  interpretOne(): void;
  /** Stops after a jump, at the end of the slice, or when no longer calm. */
  interpretBlock(): void;

  /** Before and after compiled code: copies whatever state is not already in the memory's buffer. */
  enter(): void;
  leave(location: number): void;

  /** Whether code can be fetched from an address now. */
  isExecutable(address: number): boolean;
  /** Starts a region. Its fetcher knows only instructions that have been interpreted, so it never strays into data. */
  fetcher(builder: Builder): (location: number) => Fetched | undefined;
}
