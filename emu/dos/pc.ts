import type { Chassis } from '../core/machine.ts';
import type { X86 } from '../cpu/x86/processor.ts';
import type { DataArea } from './bios/data-area.ts';
import type { KeyBuffer } from './bios/key-buffer.ts';
import type { FarMemory } from './far-memory.ts';
import type { Firmware } from './firmware.ts';

/** The screen of the active page, in whatever video mode is set. */
export interface Terminal {
  /** As INT 10h/0Eh: obeys bell, backspace, line feed and carriage return, scrolls, and spends its own cycles. */
  teletype(character: number): void;
  readonly cursor: { readonly column: number; readonly row: number };
  moveCursor(column: number, row: number): void;
}

export interface Calendar {
  /** The real-time clock: milliseconds since 1970, to be read as UTC. */
  time: number;
}

/** A PC whose BIOS has started: what an operating system builds on. */
export interface Pc extends Chassis {
  readonly cpu: X86;
  readonly memory: FarMemory;
  readonly firmware: Firmware;
  readonly data: DataArea;
  readonly keys: KeyBuffer;
  readonly terminal: Terminal;
  readonly calendar: Calendar;
}
