import type { Stateful, StateFields } from '../../core/state.ts';
import { ADDRESS_COUNT } from '../../cpu/saturn/bus.ts';
import { RAM_START, type Board } from '../board.ts';
import { endOfObject, Prologue } from '../objects.ts';
import { Cell, SystemRam } from '../system-ram.ts';
import type { Variables } from '../variables.ts';

/** What HOME keeps about each library that is attached to it. */
const ATTACHMENT_SIZE = 13;

/** The ROM makes these directories for itself. The first is hidden. */
export const ROM_VARIABLES = ['', 'CASDIR'];

/** Keeps the guest's files in step with the variables that the real ROM has in its HOME directory. */
export class HomeMirror implements Stateful {
  /** The processor's count of instructions at the last look. */
  private lastLook = 0;
  private readonly ram: SystemRam;

  constructor(
    private readonly board: Board,
    private readonly variables: Variables,
    /** The variables that HOME had at the last look. */
    private names: string[],
  ) {
    this.ram = new SystemRam(board);
  }

  /** The directory is only sure to be whole while the ROM sleeps. */
  update(): void {
    const { cpu } = this.board;
    if (!cpu.asleep || cpu.location >= RAM_START || cpu.instructions === this.lastLook) return;
    this.lastLook = cpu.instructions;
    const home = this.readHome();
    if (!home) return;
    for (const name of this.names) if (!home.has(name)) this.variables.purge(name);
    for (const [name, object] of home) {
      const stored = this.variables.recall(name);
      const isSame = stored?.length === object.length && stored.every((nibble, index) => nibble === object[index]);
      if (!isSame) this.variables.store(name, object);
    }
    this.names = [...home.keys()];
  }

  syncState(state: StateFields): void {
    this.names = state.data('names', this.names);
    this.lastLook = state.number('lastLook', this.lastLook);
  }

  /** Each entry is a link back to the name before, a name with its length on both sides, and an object. */
  private readHome(): Map<string, Uint8Array> | undefined {
    const { read } = this.ram;
    const start = read(Cell.Home);
    if (start < RAM_START || read(start) !== Prologue.Directory) return undefined;
    const home = new Map<string, Uint8Array>();
    const lastLink = start + 8 + ATTACHMENT_SIZE * read(start + 5, 3);
    let limit = ADDRESS_COUNT;
    for (let entry = lastLink + read(lastLink); entry > lastLink;) {
      const name = this.ram.readName(entry);
      const object = entry + (name === '' ? 2 : 4 + 2 * name.length);
      const end = endOfObject(read, object, limit);
      if (end === undefined) return undefined;
      if (!ROM_VARIABLES.includes(name)) home.set(name, this.ram.readNibbles(object, end - object));
      limit = entry - 5;
      if (read(limit) === 0) break;
      entry = limit - read(limit);
    }
    return home;
  }
}
