import type { InputEvent } from '../core/input.ts';
import type { Chassis, MachineOptions } from '../core/machine.ts';
import { GuestMemory } from '../core/memory.ts';
import { seededValue, startTime } from '../core/seed.ts';
import type { Stateful, StateFields } from '../core/state.ts';
import { MEMORY_SIZE, type Bus } from '../cpu/x86/bus.ts';
import { X86 } from '../cpu/x86/processor.ts';
import { A20Gate } from './devices/a20-gate.ts';
import { attachAbsentCards } from './devices/absent-cards.ts';
import { Interrupts } from './devices/interrupts.ts';
import { IntervalTimer, SPEAKER_PORT } from './devices/interval-timer.ts';
import { Joystick } from './devices/joystick.ts';
import { KeyboardCommands } from './devices/keyboard-commands.ts';
import { Keyboard } from './devices/keyboard.ts';
import { NO_DEVICE, onIsaBus, Ports, type Report } from './devices/ports.ts';
import { RealTimeClock } from './devices/real-time-clock.ts';
import { scanCodeOf } from './keys.ts';
import { MEGABYTE, MemoryMap, ramSizeFor, ROM_START } from './devices/memory-map.ts';
import { FITTINGS, type Fittings } from './revisions.ts';
import { BLASTER, SoundCards } from './sound/cards.ts';
import { SUPER_VGA_BYTES } from './vga/super-modes.ts';
import { SUPER_VGA_PORT, SuperVga } from './vga/super-vga.ts';
import { Vga } from './vga/vga.ts';

const TIMER_IRQ = 0;
const KEYBOARD_IRQ = 1;
const CLOCK_IRQ = 8;

/** What the processor asks of the software in ROM. */
export type RomServices = Pick<Bus, 'service' | 'handlesFault' | 'enterNull'>;

/** The hardware of a PC/AT, and how it is wired. It knows nothing of the BIOS or DOS. */
export class Board implements Stateful {
  readonly fittings: Fittings;
  /** The address at which RAM ends. */
  readonly ramBytes: number;
  readonly cpu: X86;
  readonly memoryMap: MemoryMap;
  readonly ports: Ports;
  readonly interrupts: Interrupts;
  readonly timer: IntervalTimer;
  readonly keyboard: Keyboard;
  readonly calendar: RealTimeClock;
  readonly vga: Vga;
  /** On a board with no memory above a megabyte, nothing drives it. */
  readonly a20: A20Gate;
  readonly joystick: Joystick | undefined;
  /** The variable that tells programs where the Sound Blaster is, if there is one. */
  readonly blaster: string | undefined;
  /** The parts that revision 1 lacks, by the names that they are saved under. */
  private readonly laterParts: Record<string, Stateful> = {};

  constructor(chassis: Chassis, options: MachineOptions, rom: RomServices) {
    const { clock, monitor, sound } = chassis;
    const { seed } = options;
    const fittings = (this.fittings = FITTINGS[options.revision]);
    const reportAsRelease1: Report = (name) => monitor.unsupported(name, this.cpu.startLocation);
    const report: Report = (name) => monitor.unsupported(name, this.cpu.startLocation, { since: 2 });
    const ports = (this.ports = new Ports(reportAsRelease1, report));
    const interrupts = (this.interrupts = new Interrupts((active) => this.cpu.setInterruptLine(active), report));

    // The Super VGA's memory follows RAM in the same buffer, where compiled code can reach it.
    this.ramBytes = ramSizeFor(options, fittings);
    const videoOffset = Math.max(this.ramBytes, MEMORY_SIZE);
    const memory = new GuestMemory(videoOffset + (fittings.vesa ? SUPER_VGA_BYTES : 0));
    const model = options.cpu === '286' ? '286' : '386';
    const cpu = (this.cpu = new X86(memory, clock, this.createBus(chassis, rom), model, options.engine));
    cpu.mapRom(ROM_START, MEGABYTE - ROM_START);

    const timerPhase = seededValue(seed, 'timer') & 0xffff;
    const raise = (irq: number) => (): void => interrupts.request(irq);
    this.calendar = new RealTimeClock(clock, startTime(seed), raise(CLOCK_IRQ), report);
    this.timer = new IntervalTimer(clock, sound, timerPhase, fittings.measuredPulses, raise(TIMER_IRQ));
    this.keyboard = new Keyboard(clock, raise(KEYBOARD_IRQ));
    this.vga = new Vga(cpu, monitor, fittings.vesa ? new SuperVga(cpu, videoOffset) : undefined, report);
    this.memoryMap = new MemoryMap(cpu, this.vga, this.ramBytes);
    // A device cannot touch the processor's registers, so its reset waits for the end of the instruction.
    const resetPulse = clock.timer('reset', () => cpu.reset(), { since: 2 });
    const reset = (): void => resetPulse.set(clock.now);
    this.a20 = new A20Gate(cpu, reset);
    ports.attach(0x20, 0x21, interrupts);
    ports.attach(0x40, 0x43, this.timer);
    ports.attach(0x60, 0x64, this.keyboard);
    ports.attach(SPEAKER_PORT, SPEAKER_PORT, this.timer);
    ports.attach(0x70, 0x71, this.calendar);
    ports.attach(0xa0, 0xa1, interrupts);
    ports.attach(0x3b0, 0x3df, this.vga);
    // The cards that are fitted take their ports over.
    attachAbsentCards(ports, reportAsRelease1);

    if (fittings.extendedMemory) {
      this.calendar.describeMachine(this.ramBytes - MEGABYTE, !cpu.is286);
      this.laterParts.a20 = this.a20;
      ports.attach(0x92, 0x92, this.a20);
    }
    if (fittings.keyboardCommands) {
      const commands = new KeyboardCommands(this.keyboard, this.a20, reset, report);
      this.laterParts.keyboardCommands = commands;
      for (const port of [0x60, 0x64]) ports.attach(port, port, commands);
    }
    // They clear the x87's error latch and reset it. It raises no errors here, and programs follow them with FINIT.
    if (fittings.coprocessorPorts) ports.attach(0xf0, 0xf1, NO_DEVICE);
    if (fittings.soundCards) {
      this.laterParts.soundCards = new SoundCards(chassis, ports, interrupts, this.memoryMap, report);
      this.blaster = BLASTER;
    }
    if (fittings.joystick) {
      this.laterParts.joystick = this.joystick = new Joystick(clock);
      ports.attach(0x200, 0x207, onIsaBus(clock, this.joystick));
    }
    if (this.vga.superVga) ports.attach(SUPER_VGA_PORT, SUPER_VGA_PORT + 7, this.vga.superVga);
  }

  input(event: InputEvent): void {
    if (event.kind === 'joystick') this.joystick?.set(event.stick, event.x, event.y, event.buttons);
    if (event.kind !== 'key') return;
    const code = scanCodeOf(event.key);
    if (code !== undefined) this.keyboard.setKey(code, event.down);
  }

  syncState(state: StateFields): void {
    this.memoryMap.syncState(state);
    state.child('processor', this.cpu);
    state.child('interrupts', this.interrupts);
    state.child('timer', this.timer);
    state.child('keyboard', this.keyboard);
    state.child('realTimeClock', this.calendar);
    state.child('vga', this.vga);
    for (const [name, part] of Object.entries(this.laterParts)) state.since(2).child(name, part);
  }

  private createBus({ monitor }: Chassis, rom: RomServices): Bus {
    const { ports } = this;
    return {
      ...rom,
      protectedMode: this.fittings.protectedMode,
      readPort: (port) => ports.readPort(port),
      steadyCycles: (port) => ports.steadyCycles(port),
      writePort: (port, value) => ports.writePort(port, value),
      readDevice: (address) => this.vga.read(address, false),
      writeDevice: (address, value) => this.memoryMap.writeDevice(address, value),
      acknowledgeInterrupt: () => this.interrupts.acknowledge(),
      stop: (message, location) => monitor.fault(message, location),
      unsupported: (name, location) => monitor.unsupported(name, location),
    };
  }
}
