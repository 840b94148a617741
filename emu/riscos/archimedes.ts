import type { Clock } from '../core/clock.ts';
import type { InputEvent } from '../core/input.ts';
import type { Chassis, Machine, MachineOptions } from '../core/machine.ts';
import type { Monitor } from '../core/monitor.ts';
import type { StateFields } from '../core/state.ts';
import type { Arm2Bus } from '../cpu/arm2/bus.ts';
import { Arm2 } from '../cpu/arm2/cpu.ts';
import { ARM3, ARM_MODELS } from '../cpu/arm2/models.ts';
import { Screen } from './devices/display.ts';
import { readHardware, writeHardware } from './devices/hardware.ts';
import { Keyboard } from './devices/keyboard.ts';
import { Mouse } from './devices/mouse.ts';
import { Palette } from './devices/palette.ts';
import { Pointer } from './devices/pointer.ts';
import { Speaker } from './devices/speaker.ts';
import { Video } from './devices/video.ts';
import { Dispatcher } from './kernel/dispatcher.ts';
import { Environment } from './kernel/environment.ts';
import { Filing } from './kernel/filing.ts';
import { Interrupts } from './kernel/interrupts.ts';
import { ModuleArea } from './kernel/module-area.ts';
import { Output } from './kernel/output.ts';
import { installStubs } from './kernel/stubs.ts';
import { swiName } from './kernel/swi-names.ts';
import { Time } from './kernel/time.ts';
import { createVariables } from './kernel/variables.ts';
import { Vectors } from './kernel/vectors.ts';
import { Memory } from './memory.ts';
import { SquashStream } from './swis/squash.ts';
import { Vdu } from './vdu/vdu.ts';

/** An Archimedes with RISC OS 3.1 served at the SWI boundary. This class only wires the parts together. */
export class Archimedes implements Machine {
  readonly clock: Clock;
  readonly monitor: Monitor;
  readonly memory: Memory;
  readonly cpu: Arm2;
  code: Machine['code'] = [];

  /** OS_Byte's system variables, by their reason codes. */
  readonly variables = createVariables();
  readonly dispatcher = new Dispatcher(this);
  readonly environment = new Environment(this);
  readonly vectors = new Vectors(this);
  readonly interrupts = new Interrupts(this);
  readonly output = new Output(this);
  readonly filing = new Filing(this);
  readonly moduleArea = new ModuleArea();
  readonly squash = new SquashStream();
  readonly time: Time;
  readonly vdu: Vdu;

  readonly keyboard = new Keyboard(this);
  readonly mouse = new Mouse(this);
  readonly pointer = new Pointer(this);
  readonly palette = new Palette(() => this.video.paletteChanged());
  readonly display = new Screen(this);
  readonly speaker: Speaker;
  readonly video: Video;

  constructor(
    readonly chassis: Chassis,
    options: MachineOptions,
  ) {
    this.clock = chassis.clock;
    this.monitor = chassis.monitor;
    this.memory = new Memory(this.clock);
    const bus: Arm2Bus = {
      map: this.memory.map,
      serveSwi: (swi, location) => this.dispatcher.serve(swi, location),
      serveException: (exception, location, address) => this.environment.serveException(exception, location, address),
      swiName,
      readUnmapped: (address) => readHardware(this, address),
      writeUnmapped: (address, value, size) => writeHardware(this, address, value, size),
    };
    const model = ARM_MODELS.find(({ name }) => name === options.cpu) ?? ARM3;
    this.cpu = new Arm2(bus, this.clock, model, options.engine);
    this.time = new Time(this, options.seed);
    this.speaker = new Speaker(chassis);
    this.vdu = new Vdu(this);
    this.video = new Video(this);
    installStubs(this.memory);
    this.environment.reset();
    this.vdu.reset();
    this.video.switchOn();
  }

  get processor(): Arm2 {
    return this.cpu;
  }

  input(event: InputEvent): void {
    if (event.kind === 'key') this.keyboard.key(event.key, event.down);
    else if (event.kind === 'character') this.keyboard.character(event.character);
    else if (event.kind === 'button') this.mouse.button(event.button, event.down);
    else if (event.kind === 'move') this.mouse.moveToPixel(event.x, event.y);
    else this.mouse.moveByPixels(event.x, event.y);
    if (event.kind === 'key' || event.kind === 'character') this.cpu.wake();
  }

  /** Reports something that the SWI in progress was asked for, and that is not emulated. */
  unsupported(name: string): void {
    this.monitor.unsupported(name, this.dispatcher.caller);
  }

  syncState(state: StateFields): void {
    state.child('cpu', this.cpu);
    state.child('memory', this.memory);
    this.code = state.data('code', this.code);
    state.array('variables', this.variables);
    state.child('dispatcher', this.dispatcher);
    state.child('vectors', this.vectors);
    state.child('interrupts', this.interrupts);
    state.child('output', this.output);
    state.child('filing', this.filing);
    state.child('moduleArea', this.moduleArea);
    state.child('squash', this.squash);
    state.child('time', this.time);
    state.child('vdu', this.vdu);
    state.child('keyboard', this.keyboard);
    state.child('mouse', this.mouse);
    state.child('pointer', this.pointer);
    state.child('palette', this.palette);
    state.child('speaker', this.speaker);
    state.child('video', this.video);
  }
}
