import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import type { InputEvent } from '../core/input.ts';
import type { AddressSpace, Chassis, Display, LoadedImage, Machine, MachineOptions } from '../core/machine.ts';
import { whole } from '../core/shapes.ts';
import type { StateFields } from '../core/state.ts';
import { ADDRESS_COUNT } from '../cpu/saturn/bus.ts';
import type { Saturn } from '../cpu/saturn/saturn.ts';
import { addressSpaceOf } from './address-space.ts';
import { reportArmInstruction } from './arm-programs.ts';
import { Board } from './board.ts';
import { Disk } from './disk.ts';
import { Kernel } from './kernel/kernel.ts';
import { codeWithin } from './objects.ts';
import { openProgram, requestFor } from './program.ts';
import { isRom } from './recognise.ts';
import { REVISIONS } from './revisions.ts';
import { RomSystem } from './rom/rom-system.ts';
import { SystemRam } from './system-ram.ts';

const HEADER_BYTES = 8;
const NIBBLES = whole(0, ADDRESS_COUNT);
const IMAGE = v.nullable(v.strictObject({ name: v.string(), location: NIBBLES, length: NIBBLES }));

/** An HP 49G: the board, and either the user's ROM or the kernel that stands in for it. */
export class Calculator implements Machine {
  readonly processor: Saturn;
  readonly display: Display;
  readonly memory: AddressSpace;
  readonly ram: readonly Uint8Array[];
  readonly code: Machine['code'] = [];
  private readonly board: Board;
  private readonly system: Kernel | RomSystem;
  /** The program's object, where it was put. */
  private image: v.InferOutput<typeof IMAGE> = null;
  private lastImages: readonly LoadedImage[] = [];

  constructor(chassis: Chassis, options: MachineOptions) {
    const { rom, seed, program } = options;
    if (rom && !isRom(rom)) throw new InputError('an HP 49G ROM is 2 MiB, or 4 MiB with one nibble in each byte');
    const settings = REVISIONS[options.revision];
    const request = program && requestFor(program.name, openProgram(program), options, settings);
    const board = (this.board = new Board(chassis, options));
    const disk = new Disk(chassis, seed, settings, rom !== undefined);
    this.processor = board.cpu;
    this.display = board.io.lcd;
    this.memory = addressSpaceOf(board);
    this.ram = [board.memory.bytes.subarray(0, ADDRESS_COUNT)];
    this.system = rom ? new RomSystem(chassis, board, disk, options) : new Kernel(chassis, board, disk);
    board.io.lcd.faces = () => this.system.faces();
    const placement = request && this.system.start(request);
    board.spareCommands.add((command) => {
      if (command !== 'BUSCC' || !settings.watchesForArm) return;
      reportArmInstruction(new SystemRam(board), board.cpu.location, chassis.monitor, rom !== undefined);
    });
    if (!request || !placement) return;

    const { address, object } = placement;
    this.image = { name: request.path, location: address, length: object.length };
    this.code = codeWithin(object).map(({ start, length }) => ({ location: address + start, length }));
  }

  get needsRom(): boolean {
    return this.system.needsRom;
  }

  stack(): string[] | undefined {
    return this.system.stack();
  }

  images(): readonly LoadedImage[] {
    if (!this.image) return [];
    const location = this.system.follow(this.image.location);
    if (this.lastImages[0]?.location !== location) {
      this.lastImages = [{ ...this.image, location, fileOffset: HEADER_BYTES }];
    }
    return this.lastImages;
  }

  input(event: InputEvent): void {
    if (event.kind === 'key') this.board.io.keyboard.setKey(event.key, event.down);
  }

  syncState(state: StateFields): void {
    state.child('board', this.board);
    state.child(this.system instanceof Kernel ? 'kernel' : 'home', this.system);
    this.image = state.since(2).data('image', this.image, IMAGE);
  }
}
