import type { Timer } from '../../core/clock.ts';
import type { Chassis, MachineOptions } from '../../core/machine.ts';
import { COUNT } from '../../core/shapes.ts';
import type { StateFields } from '../../core/state.ts';
import { RAM_START, type Board } from '../board.ts';
import type { Disk } from '../disk.ts';
import { formatLevels, Notation } from '../notation.ts';
import { Prologue } from '../objects.ts';
import type { OperatingSystem, Placement } from '../operating-system.ts';
import type { Request } from '../program.ts';
import { REVISIONS } from '../revisions.ts';
import type { Face } from '../screen-text.ts';
import { Cell, SystemRam } from '../system-ram.ts';
import { Decompiler } from './decompiler.ts';
import { isAtSignal, takeError } from './ending.ts';
import { HomeMirror } from './home.ts';
import { Launch } from './launch.ts';
import { prepare } from './operator.ts';
import { PortMirror } from './ports.ts';
import { Temporary } from './temporary.ts';

/** A font's glyphs follow its header: a byte to a row and eight rows each, or in the mini font a nibble and six. */
const [FONT_HEADER, MINI_FONT_HEADER] = [34, 12];

/** The user's ROM, and what Tercet does around it: loading, keeping the disk in step, and ending the run. */
export class RomSystem implements OperatingSystem {
  readonly needsRom = false;
  private readonly ram: SystemRam;
  private readonly home: HomeMirror;
  private readonly ports: PortMirror | undefined;
  private readonly program: Temporary;
  private readonly programEnd: Timer;
  private endsWithProgram = false;
  /** The processor's count of instructions at the last look at HOME. */
  private lastLook = 0;

  constructor(
    private readonly chassis: Chassis,
    private readonly board: Board,
    private readonly disk: Disk,
    private readonly options: MachineOptions,
  ) {
    this.ram = new SystemRam(board);
    this.home = new HomeMirror(this.ram, disk.home);
    this.ports = REVISIONS[options.revision].loadsByKind ? new PortMirror(board, disk) : undefined;
    this.ports?.accept([]);
    this.program = new Temporary(this.ram);
    this.programEnd = chassis.clock.timer('programEnd', () => this.endRun(), { since: 2 });
    board.io.lcd.onFrame = () => this.look();
    board.spareCommands.add((command) => {
      const hasEnded = command === 'BUSCD' && this.endsWithProgram && isAtSignal(this.ram, board.cpu.location);
      if (hasEnded) this.programEnd.set(chassis.clock.now);
    });
  }

  start(request: Request): Placement {
    const { launch, placement } = prepare(this.chassis, this.board, this.options, (operator) => {
      const launch = new Launch(operator, this.disk, request);
      return { launch, placement: launch.run() };
    });
    this.home.accept(launch.filed, launch.unfiled);
    this.ports?.accept(launch.portFiles);
    this.program.watch(placement.address);
    this.endsWithProgram = request.endsWithProgram;
    return placement;
  }

  stack(): string[] | undefined {
    const hasEnded = this.chassis.monitor.ending?.kind === 'exit';
    if (!hasEnded && !(this.isWaiting && this.ram.read(this.ram.read(Cell.Home)) === Prologue.Directory))
      return undefined;
    const notation = new Notation(this.ram.read, new Decompiler(this.board, this.options));
    return this.ram.levels().map((object) => notation.format(object));
  }

  faces(): Face[] {
    const { read } = this.ram;
    const faces: Face[] = [];
    if (read(Cell.SystemFont) === Prologue.Font) {
      const height = Math.min(Math.max(read(Cell.SystemFont + 10, 2), 6), 8);
      faces.push({
        width: 6,
        height,
        rowOf: (code, y) => read(Cell.SystemFont + FONT_HEADER + 16 * code + 2 * y, 2) & 63,
      });
    }
    if (read(Cell.MiniFont) === Prologue.MiniFont) {
      faces.push({ width: 4, height: 6, rowOf: (code, y) => read(Cell.MiniFont + MINI_FONT_HEADER + 6 * code + y, 1) });
    }
    return faces;
  }

  follow(address: number): number {
    return this.program.find() ?? address;
  }

  syncState(state: StateFields): void {
    this.home.syncState(state);
    this.lastLook = state.number('lastLook', this.lastLook, COUNT);
    this.endsWithProgram = state.since(2).boolean('endsWithProgram', this.endsWithProgram);
    state.since(2).child('program', this.program);
    if (this.ports) state.since(2).child('ports', this.ports);
  }

  /** Memory is only sure to be whole while the ROM sleeps. */
  private get isWaiting(): boolean {
    return this.board.cpu.asleep && this.board.cpu.location < RAM_START;
  }

  private look(): void {
    const { instructions } = this.board.cpu;
    if (!this.isWaiting || instructions === this.lastLook) return;
    this.lastLook = instructions;
    this.updateDisk();
  }

  private updateDisk(): void {
    if (this.home.update()) this.ports?.update();
  }

  private endRun(): void {
    const { monitor } = this.chassis;
    const error = takeError(this.ram);
    this.updateDisk();
    monitor.exit(error === undefined ? 0 : 1);
    const text = (error === undefined ? '' : `Error: ${error}\n`) + formatLevels(this.stack()!);
    if (text) monitor.print(text);
  }
}
