import type { Stateful, StateFields } from '../../core/state.ts';
import type { Terminal } from '../bios/terminal.ts';
import type { FarPointer } from '../far-memory.ts';
import type { Pc } from '../pc.ts';
import { service, type Service } from '../services.ts';
import { Arena } from './arena.ts';
import { Console } from './console.ts';
import { Drive, type Place } from './drive.ts';
import { errorOf } from './errors.ts';
import { Handles } from './handles.ts';
import { decodeText } from './names.ts';
import { Processes } from './processes.ts';
import { Tickets } from './tickets.ts';

const LONGEST_PATH = 128;

export interface Search extends Place {
  readonly attributes: number;
  /** The packed name that it found last. */
  last: string;
}

/** The parts of DOS, and what they share. */
export class Kernel implements Stateful {
  readonly drive: Drive;
  readonly handles: Handles;
  readonly arena: Arena;
  readonly console: Console;
  readonly processes: Processes;
  readonly searches = new Tickets<Search>();
  /** The paths of the files that are open through file control blocks. */
  readonly fcbFiles = new Tickets<string>();
  transferAddress: FarPointer = 0;
  lastError = 0;
  checksBreak = 0;
  verifiesWrites = 0;

  constructor(
    readonly pc: Pc,
    terminal: Terminal,
  ) {
    this.drive = new Drive(pc);
    this.handles = new Handles(pc);
    this.arena = new Arena(pc);
    this.console = new Console(this, terminal);
    this.processes = new Processes(this);
  }

  /** A function that clears the carry, or sets it and leaves an error code in AX. */
  fallible(name: string, registers: string, run: () => void): Service {
    const { cpu, firmware } = this.pc;
    const gives = registers.includes('> AX') ? '' : registers.includes('>') ? ' AX' : ' > AX';
    return service(name, `${registers}${gives} CF`, () => {
      firmware.returnCarry(false);
      const error = errorOf(run);
      if (!error) return;
      cpu.ax = this.lastError = error;
      firmware.returnCarry(true);
    });
  }

  /** A string that ends in a zero. */
  text(segment: number, offset: number): string {
    return decodeText(this.pc.memory.bytes(segment, offset, LONGEST_PATH)).split('\0')[0];
  }

  /** Where the path at DS:DX leads. */
  get place(): Place {
    return this.drive.locate(this.text(this.pc.cpu.ds, this.pc.cpu.dx));
  }

  syncState(state: StateFields): void {
    state.child('drive', this.drive);
    state.child('handles', this.handles);
    state.child('arena', this.arena);
    state.child('console', this.console);
    state.child('processes', this.processes);
    state.child('searches', this.searches);
    state.child('fcbFiles', this.fcbFiles);
    this.transferAddress = state.number('transferAddress', this.transferAddress);
    this.lastError = state.number('lastError', this.lastError);
    this.checksBreak = state.number('checksBreak', this.checksBreak);
    this.verifiesWrites = state.number('verifiesWrites', this.verifiesWrites);
  }
}
