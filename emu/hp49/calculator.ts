import { InputError } from '../core/errors.ts';
import type { InputEvent } from '../core/input.ts';
import type { AddressSpace, Chassis, Display, Machine, MachineOptions, ProgramFile } from '../core/machine.ts';
import { startTime } from '../core/seed.ts';
import type { StateFields } from '../core/state.ts';
import { ADDRESS_COUNT, ADDRESS_MASK, PAGE_SHIFT, PAGE_SIZE } from '../cpu/saturn/bus.ts';
import type { Saturn } from '../cpu/saturn/saturn.ts';
import { Board, RAM_START } from './board.ts';
import { isRom } from './flash.ts';
import { Kernel } from './kernel/kernel.ts';
import { numberAt } from './nibbles.ts';
import { codeWithin, Prologue } from './objects.ts';
import { HomeMirror, ROM_VARIABLES } from './rom/home.ts';
import { launch } from './rom/launch.ts';
import { familyOf, objectIn } from './transfer-file.ts';
import { Variables } from './variables.ts';

/** What a calculator with nothing stored has free, in nibbles. */
const LARGEST_PROGRAM = 0x74000;
/** With the ROM, variables are copied into HOME, which takes room for them twice. */
const VARIABLE_OVERHEAD = 32;

/** An HP 49G: the board, and either the user's ROM or the kernel that stands in for it. */
export class Calculator implements Machine {
  readonly processor: Saturn;
  readonly display: Display;
  readonly memory: AddressSpace;
  readonly code: Machine['code'] = [];
  private readonly board: Board;
  private readonly system: Kernel | HomeMirror;

  constructor(chassis: Chassis, options: MachineOptions) {
    const { rom, seed, program } = options;
    if (rom && !isRom(rom)) throw new InputError('an HP 49G ROM is 2 MiB, or 4 MiB with one nibble in each byte');
    const object = program && runnableObject(program.bytes);
    const board = (this.board = new Board(chassis, options));
    const variables = new Variables(chassis.files, chassis.clock, startTime(seed));
    this.processor = board.cpu;
    this.display = board.io.lcd;
    this.memory = addressSpaceOf(board);

    let address: number | undefined;
    if (rom) {
      const loaded = object ? variablesThatFit(variables, program, object) : new Map();
      const mirror = (this.system = new HomeMirror(board, variables, [...loaded.keys()]));
      board.io.lcd.onFrame = () => mirror.update();
      if (object) address = launch(board, rom, seed, object, loaded);
    } else {
      this.system = board.firmware = new Kernel(chassis, board, variables);
      if (object) address = this.system.start(object, seed);
    }
    if (!object || address === undefined) return;
    this.code = codeWithin(object).map(({ start, length }) => ({ location: address + start, length }));
  }

  input(event: InputEvent): void {
    if (event.kind === 'key') this.board.io.keyboard.setKey(event.key, event.down);
  }

  syncState(state: StateFields): void {
    state.child('board', this.board);
    state.child(this.system instanceof Kernel ? 'kernel' : 'home', this.system);
  }
}

function runnableObject(file: Uint8Array): Uint8Array {
  if (familyOf(file) === '48') {
    throw new InputError('this is an HP 48 file: the HP 49G has its entry points elsewhere, and cannot run it');
  }
  const object = objectIn(file);
  if (numberAt(object, 0, 5) === Prologue.Library) {
    throw new InputError('this is a library, which has to be installed in a port: only a single object can be run');
  }
  if (object.length > LARGEST_PROGRAM) {
    throw new InputError(`the object is over the ${LARGEST_PROGRAM / 2048} KiB that the calculator has free`);
  }
  return object;
}

function variablesThatFit(variables: Variables, program: ProgramFile, object: Uint8Array): Map<string, Uint8Array> {
  const chosen = new Map<string, Uint8Array>();
  let room = (LARGEST_PROGRAM - object.length) / 2;
  for (const name of variables.names()) {
    const value = variables.recall(name)!;
    const size = value.length + 4 * name.length + VARIABLE_OVERHEAD;
    if (name === program.name || ROM_VARIABLES.includes(name) || size > room) continue;
    chosen.set(name, value);
    room -= size;
  }
  return chosen;
}

function addressSpaceOf(board: Board): AddressSpace {
  const { port } = board.cpu;
  /** The address at which an offset of guest memory shows now. System RAM is nearly always at its own. */
  const addressOf = (offset: number): number => {
    if (offset >= RAM_START && offset < ADDRESS_COUNT && port.offsetOf(offset) === offset) return offset;
    const page = port.readPages.indexOf(offset & -PAGE_SIZE);
    return page < 0 ? offset & ADDRESS_MASK : (page << PAGE_SHIFT) + (offset % PAGE_SIZE);
  };
  return {
    size: ADDRESS_COUNT,
    cellBits: 4,
    peek: (address) => port.peek(address & ADDRESS_MASK),
    poke: (address, value) => board.write(address & ADDRESS_MASK, value & 15),
    observeWrites(observer) {
      board.onIoWrite = observer;
      board.memory.observeWrites(observer && ((offset, length) => observer(addressOf(offset), length)));
    },
  };
}
