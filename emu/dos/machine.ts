import type { InputEvent } from '../core/input.ts';
import type { AddressSpace, Chassis, Display, Machine, MachineOptions } from '../core/machine.ts';
import { GuestMemory, MARK_DEVICE } from '../core/memory.ts';
import { seededValue, startTime } from '../core/seed.ts';
import type { StateFields } from '../core/state.ts';
import { MEMORY_SIZE, type Bus } from '../cpu/x86/bus.ts';
import { X86 } from '../cpu/x86/processor.ts';
import { CP437 } from '../fonts/index.ts';
import { createDataArea } from './bios/data-area.ts';
import { KeyBuffer } from './bios/key-buffer.ts';
import { installKeyboard } from './bios/keyboard-services.ts';
import { Screen } from './bios/screen.ts';
import { installSystem } from './bios/system-services.ts';
import { Terminal } from './bios/terminal.ts';
import { installVideo, type Video } from './bios/video-services.ts';
import { VideoSetup } from './bios/video-setup.ts';
import { attachAbsentCards } from './devices/absent-cards.ts';
import { Interrupts } from './devices/interrupts.ts';
import { IntervalTimer, SPEAKER_PORT } from './devices/interval-timer.ts';
import { Keyboard } from './devices/keyboard.ts';
import { Ports } from './devices/ports.ts';
import { RealTimeClock } from './devices/real-time-clock.ts';
import { FarMemory } from './far-memory.ts';
import { Firmware, Stub, stubAddress } from './firmware.ts';
import { Kernel } from './kernel/kernel.ts';
import { installDos } from './kernel/services.ts';
import { scanCodeOf } from './keys.ts';
import { installMouseDriver, MOUSE_IRQ } from './mouse/driver.ts';
import { Mouse } from './mouse/mouse.ts';
import type { Pc } from './pc.ts';
import { VgaDisplay } from './vga/display.ts';
import { Vga } from './vga/vga.ts';

const MEGABYTE = 0x100000;
const ROM_START = 0xc0000;
const TIMER_IRQ = 0;
const KEYBOARD_IRQ = 1;

/** A PC/AT with a VGA, a mouse and DOS: the wiring. */
export class DosMachine implements Machine {
  readonly processor: X86;
  readonly memory: AddressSpace;
  readonly display: Display;
  readonly code: Machine['code'];
  private readonly pc: Pc;
  private readonly interrupts = new Interrupts((active) => this.processor.setInterruptLine(active));
  private readonly timer: IntervalTimer;
  private readonly keyboard: Keyboard;
  private readonly vga: Vga;
  private readonly mouse: Mouse;
  private readonly kernel: Kernel;
  private observer: ((address: number, length: number) => void) | undefined;

  constructor(chassis: Chassis, { cpu: model, engine, seed, program, args }: MachineOptions) {
    const { clock, monitor, sound, files, stdin } = chassis;
    const { interrupts } = this;
    const report = (name: string): void => monitor.unsupported(name, cpu.startLocation);
    const ports = new Ports(report);
    const bus = this.createBus(chassis, ports);
    const cpu = (this.processor = new X86(
      new GuestMemory(MEMORY_SIZE),
      clock,
      bus,
      model === '286' ? '286' : '386',
      engine,
    ));
    cpu.mapRom(ROM_START, MEGABYTE - ROM_START);

    const memory = new FarMemory(cpu);
    const data = createDataArea(cpu.memory);
    const firmware = new Firmware(cpu, memory, monitor);
    const calendar = new RealTimeClock(clock, startTime(seed));
    const keys = new KeyBuffer(data, memory);
    const pc = (this.pc = { clock, monitor, sound, files, stdin, cpu, memory, ports, firmware, data, keys, calendar });

    this.timer = new IntervalTimer(clock, sound, seededValue(seed, 'timer') & 0xffff, () =>
      interrupts.request(TIMER_IRQ),
    );
    this.keyboard = new Keyboard(clock, () => interrupts.request(KEYBOARD_IRQ));
    const vga = (this.vga = new Vga(cpu, monitor));
    ports.attach(0x20, 0x21, interrupts);
    ports.attach(0x40, 0x43, this.timer);
    ports.attach(0x60, 0x64, this.keyboard);
    ports.attach(SPEAKER_PORT, SPEAKER_PORT, this.timer);
    ports.attach(0x70, 0x71, calendar);
    ports.attach(0xa0, 0xa1, interrupts);
    ports.attach(0x3b0, 0x3df, vga);
    attachAbsentCards(ports, report);

    const screen = new Screen(pc, vga);
    const terminal = new Terminal(pc, screen, () => this.timer.ringBell());
    const video: Video = { vga, screen, terminal, setup: new VideoSetup(pc, vga, terminal) };
    installSystem(pc);
    installKeyboard(pc);
    installVideo(pc, video);
    this.mouse = new Mouse(pc, video, () => interrupts.request(MOUSE_IRQ));
    installMouseDriver(pc, this.mouse, terminal);
    this.kernel = new Kernel(pc, terminal);
    installDos(this.kernel);
    this.code = program ? [this.kernel.processes.startFirst(program, args)] : [];
    // Starting up takes none of the program's time.
    clock.spend(-clock.now);
    vga.switchOn((seededValue(seed, 'scan') & 0xffff) / 0x10000);

    this.display = new VgaDisplay(vga, monitor);
    this.memory = this.createAddressSpace();
  }

  input(event: InputEvent): void {
    switch (event.kind) {
      case 'key': {
        const code = scanCodeOf(event.key);
        if (code !== undefined) this.keyboard.setKey(code, event.down);
        return;
      }
      case 'character': {
        const code = CP437.indexOf(event.character);
        if (code >= 0) this.pc.keys.add(code || 0x20);
        return;
      }
      case 'move':
        return this.mouse.moveTo(event.x, event.y);
      case 'move-by':
        return this.mouse.moveBy(event.x, event.y);
      case 'button':
        return this.mouse.setButton(event.button, event.down);
    }
  }

  syncState(state: StateFields): void {
    state.array('memory', this.processor.memory.bytes.subarray(0, MEGABYTE));
    state.child('processor', this.processor);
    state.child('interrupts', this.interrupts);
    state.child('timer', this.timer);
    state.child('keyboard', this.keyboard);
    state.child('realTimeClock', this.pc.calendar);
    state.child('vga', this.vga);
    state.child('mouse', this.mouse);
    state.child('dos', this.kernel);
  }

  private createBus({ monitor }: Chassis, ports: Ports): Bus {
    return {
      addressMask: MEGABYTE - 1,
      readPort: (port) => ports.readPort(port),
      writePort: (port, value) => ports.writePort(port, value),
      readDevice: (address) => this.vga.memory.read(address, false),
      writeDevice: (address, value) => {
        this.vga.memory.write(address, value);
        this.observer?.(address, 1);
      },
      acknowledgeInterrupt: () => this.interrupts.acknowledge(),
      service: (stub) => this.pc.firmware.serve(stub),
      // The BIOS's own handlers would only return to the same fault.
      handlesFault: (vector) => this.pc.memory.vector(vector) !== stubAddress(vector < 8 ? Stub.Ignore : vector),
      stop: (message, location) => monitor.fault(message, location),
      unsupported: (name, location) => monitor.unsupported(name, location),
    };
  }

  private createAddressSpace(): AddressSpace {
    const { memory } = this.processor;
    return {
      size: MEGABYTE,
      cellBits: 8,
      peek: (address) => {
        if (!(address >= 0 && address < MEGABYTE)) return 0;
        return memory.marks[address] & MARK_DEVICE ? this.vga.memory.read(address, true) : memory.bytes[address];
      },
      poke: (address, value) => this.processor.storeByte(address, value),
      observeWrites: (observer) => memory.observeWrites((this.observer = observer)),
    };
  }
}
