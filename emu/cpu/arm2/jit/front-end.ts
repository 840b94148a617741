import type { Clock } from '../../../core/clock.ts';
import type { GuestMemory } from '../../../core/memory.ts';
import type { Builder } from '../../../jit/builder.ts';
import { Passage, Until, type Fetched, type FrontEnd } from '../../../jit/front-end.ts';
import type { Arm2 } from '../cpu.ts';
import { ALWAYS, decode, Kind, writesPc, type Instruction } from '../decode.ts';
import { C, N, PC_MASK, USR, V, Z } from '../registers.ts';
import { Devices } from './devices.ts';
import { Mode, operandsOf, shapeOf } from './operands.ts';
import { State, Status } from './state.ts';
import { translate } from './translate.ts';

export class Arm2FrontEnd implements FrontEnd {
  readonly memory: GuestMemory;
  readonly clock: Clock;
  readonly modes: Int32Array;
  readonly zoneShift = 0;
  readonly status: Int32Array;
  readonly devices: Devices;

  constructor(readonly processor: Arm2) {
    this.memory = processor.memory;
    this.clock = processor.clock;
    this.modes = this.memory.reserveWords(1);
    this.status = this.memory.reserveWords(Status.Count);
    this.devices = new Devices(processor, this.status);
  }

  get location(): number {
    return this.processor.pc;
  }

  refreshModes(): void {
    this.modes[0] = this.processor.mode === USR ? Mode.User : Mode.Privileged;
  }

  isCalm(): boolean {
    return this.processor.isCalm;
  }

  interpret(until: Until): void {
    const { processor, clock } = this;
    let goesOn: boolean;
    do {
      const next = processor.pc + 4;
      processor.step();
      goesOn = until === Until.SliceEnd || (until === Until.Jump && processor.pc === next);
    } while (goesOn && clock.remaining > 0 && processor.isCalm);
  }

  enter(): void {
    const { status } = this;
    const { flags, control, lines } = this.processor;
    status[Status.Negative] = flags & N ? -1 : 0;
    status[Status.NonZero] = ~flags & Z;
    status[Status.Carry] = flags & C ? 1 : 0;
    status[Status.Overflow] = flags & V ? -1 : 0;
    status[Status.Control] = control;
    status[Status.Lines] = lines;
    status[Status.Skipped] = 0;
  }

  leave(location: number): void {
    const { status, processor } = this;
    processor.pc = location;
    processor.instructions += status[Status.Skipped];
    processor.control = status[Status.Control];
    processor.flags =
      (status[Status.Negative] < 0 ? N : 0) |
      (status[Status.NonZero] === 0 ? Z : 0) |
      (status[Status.Carry] ? C : 0) |
      (status[Status.Overflow] < 0 ? V : 0);
  }

  fetch(address: number): Fetched | undefined {
    const { processor } = this;
    if (!processor.mayRead(address)) return undefined;
    return new Arm2Fetched(this, decode(processor.words[address >>> 2], processor.model), address, this.modes[0]);
  }

  addressOf(location: number): number {
    return location;
  }
}

class Arm2Fetched implements Fetched {
  readonly length = 4;
  readonly next: number;
  readonly target: number | undefined;
  /** An ARM has conditions in place of short hops. */
  readonly isPure = false;
  readonly shape: number;
  readonly operands: number[];
  private readonly reachesDevices: boolean;

  constructor(
    private readonly front: Arm2FrontEnd,
    private readonly instruction: Instruction,
    readonly address: number,
    private readonly mode: Mode,
  ) {
    this.next = (address + 4) & PC_MASK;
    this.target = instruction.kind === Kind.Branch ? (address + instruction.value) & PC_MASK : undefined;
    this.reachesDevices = mode === Mode.Privileged && front.devices.areReachedBy(instruction, address);
    this.shape = shapeOf(instruction, mode, this.reachesDevices);
    this.operands = operandsOf(front.processor, instruction, address, this.target);
  }

  get passage(): Passage {
    const { instruction } = this;
    if (instruction.kind === Kind.Branch && instruction.link) return Passage.ByReturn;
    return instruction.condition === ALWAYS && writesPc(instruction) ? Passage.Never : Passage.Directly;
  }

  translate(builder: Builder): boolean {
    return translate(new State(builder, this.front, this.instruction, this.mode, this.reachesDevices));
  }
}
