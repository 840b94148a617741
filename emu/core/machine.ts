import type { Clock } from './clock.ts';
import type { GuestFiles } from './files.ts';
import type { Frame } from './frame.ts';
import type { InputEvent, KeyboardLayout, MouseButton } from './input.ts';
import type { Monitor } from './monitor.ts';
import type { PipedInput } from './piped-input.ts';
import type { Engine, Processor } from './processor.ts';
import type { Sound } from './sound.ts';
import type { Stateful } from './state.ts';

export interface ProgramFile {
  /** Its path on the guest's disk. Empty when only the bytes are known. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** What the user chose. Together with the files and the input, it decides the whole run. */
export interface MachineOptions {
  /** Absent when a ROM boots alone, and when a saved state is about to be restored. */
  readonly program?: ProgramFile;
  readonly args: readonly string[];
  readonly cpu: string;
  readonly seed: number;
  readonly rom?: Uint8Array;
  /** The one option that never changes a result. */
  readonly engine: Engine;
}

/** The parts that every machine is built on. They save their own state. */
export interface Chassis {
  readonly clock: Clock;
  readonly monitor: Monitor;
  readonly sound: Sound;
  readonly files: GuestFiles;
  readonly stdin: PipedInput;
}

/** Guest memory as the processor sees it now. A cell is what one address holds: a byte, or a nibble. */
export interface AddressSpace {
  readonly size: number;
  readonly cellBits: 4 | 8;
  /** Has no side effects. Where nothing is mapped, it gives 0. */
  peek(address: number): number;
  poke(address: number, value: number): void;
  /** Reports each write once it is made, a service's too. While it is set, the host only calls `step`. */
  observeWrites(observer: ((address: number, length: number) => void) | undefined): void;
}

export interface Display {
  /** Width over height of the real screen. */
  readonly aspect: number;
  /** The last completed scan. Cursors and flashing colours are in one fixed phase, unless `blinking`. */
  render(blinking: boolean): Frame;
  /** The rows of text on the screen now, without trailing spaces, or `undefined` if it holds no text. */
  text(): string[] | undefined;
  /** Where the next character goes, while a text cursor shows. */
  cursor?(): { column: number; row: number } | undefined;
  /** For an LCD: the names of the indicators that are lit beside the picture. */
  annunciators?(): string[];
}

export interface Machine extends Stateful {
  /** Saved by the machine, with its other devices. */
  readonly processor: Processor;
  readonly memory: AddressSpace;
  readonly display: Display;
  /** Where the loaded program's code lies, for a listing. */
  readonly code: readonly { readonly location: number; readonly length: number }[];
  /** Called between instructions. */
  input(event: InputEvent): void;
}

export interface CpuModel {
  readonly name: string;
  readonly clockHz: number;
}

/** One kind of machine. Adding one takes a folder that exports this, and a line in `machines.ts`. */
export interface MachineType {
  readonly id: string;
  readonly title: string;
  /** The first is the default. */
  readonly cpus: readonly CpuModel[];
  /** Goes up whenever a change to cycle counts would make a recording or a trace play out differently. */
  readonly timingRevision: number;
  readonly keyboard: KeyboardLayout;
  /** The machine's own names for the mouse buttons, if any. Absent where there is no mouse. */
  readonly mouseButtons?: Readonly<Record<string, MouseButton>>;
  /** Present on a machine that can boot a ROM: whether these bytes are one. */
  isRom?(bytes: Uint8Array): boolean;
  /**
   * How sure it is that a file is meant for this machine, even one that it will then refuse:
   * 3 by a signature in the content, 2 by the name, 1 by a guess from the content, or 0.
   */
  recognise(file: ProgramFile): number;
  /** Labelled facts about a file, `format` first. Throws an `InputError` if it is damaged. */
  describe(file: ProgramFile): Record<string, string>;
  /** Builds the machine and loads the program. Throws an `InputError` that says why if it cannot run. */
  create(chassis: Chassis, options: MachineOptions): Machine;
}
