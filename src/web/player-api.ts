import type { Fault, Program, Session } from '../api.ts';

/** The `<tercet-player>` element. Each attribute is also a property; changing one that boots restarts the program. */
export interface TercetPlayer extends HTMLElement {
  /** A bundled game's name, or the URL of a program or zip. */
  src: string | undefined;
  /** The URL of an HP 49G ROM. */
  rom: string | undefined;
  /** Without one, each run has a new seed. */
  seed: string | undefined;
  machine: string | undefined;
  cpu: string | undefined;
  clock: string | undefined;
  /** The program's arguments, parted by spaces. */
  args: string | undefined;
  /** `none` hides the toolbar. */
  controls: string | undefined;
  muted: boolean | undefined;
  /** The running machine, as the library's `boot` gives it. Pause the player before driving it. */
  readonly session: Session | undefined;
  /** A program that cannot run is reported in the player and by a `tercet-error` event, not by a rejection. */
  load(program: Program, name?: string): Promise<void>;
  play(): void;
  pause(): void;
  restart(): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    'tercet-player': TercetPlayer;
  }
  interface HTMLElementEventMap {
    'tercet-load': CustomEvent<{ machine: string }>;
    'tercet-exit': CustomEvent<{ exitCode: number }>;
    'tercet-fault': CustomEvent<Fault>;
    'tercet-error': CustomEvent<{ message: string }>;
  }
}
