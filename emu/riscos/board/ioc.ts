import { NEVER, type Clock, type Timer } from '../../core/clock.ts';
import { Hook } from '../../core/hook.ts';
import { BYTE, WORD } from '../../core/shapes.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import type { Arm2 } from '../../cpu/arm2/cpu.ts';
import { IocTimer } from './ioc-timer.ts';

export const IOC_BASE = 0x3200000;

/** The sources of interrupts, by their bits in register A and then in register B. */
export const enum Irq {
  Flyback = 3,
  Timer0 = 5,
  Timer1 = 6,
  /** Always active, so that unmasking it interrupts. */
  Forced = 7,
  SoundBuffer = 9,
  KeyboardSent = 14,
  KeyboardReceived = 15,
}

/** By their offsets. Each has a byte, and each group of three is status, request and mask. */
export const enum IocRegister {
  Control = 0x00,
  Keyboard = 0x04,
  StatusA = 0x10,
  RequestA = 0x14,
  MaskA = 0x18,
  StatusB = 0x20,
  RequestB = 0x24,
  MaskB = 0x28,
  FiqStatus = 0x30,
  FiqRequest = 0x34,
  FiqMask = 0x38,
  Timer0 = 0x40,
}

/** In the control register. */
export const SPEAKER_OFF = 0x20;
const [CONTROL_PINS, PRINTER_ACKNOWLEDGE, IN_FLYBACK] = [0x3f, 0x40, 0x80];
/** The interrupts that are latched, and that a write to request A clears. */
const LATCHED = 0x7c;
const FORCED_FIQ = 0x80;

/** The I/O controller: interrupts, four timers and the serial line to the keyboard. */
export class Ioc implements Stateful {
  /** Told of each byte for the keyboard. */
  readonly sent = new Hook<[byte: number]>();
  /** The level of the flyback pin. */
  isInFlyback: () => boolean = () => false;
  private status = (1 << Irq.Forced) | (1 << Irq.KeyboardSent);
  private mask = 0;
  private fiqMask = 0;
  private pins = CONTROL_PINS & ~SPEAKER_OFF;
  private received = 0;
  private readonly timers: IocTimer[];
  /** Set only for a reload that would interrupt. */
  private readonly alarm: Timer;

  constructor(
    clock: Clock,
    private readonly cpu: Arm2,
  ) {
    this.timers = Array.from({ length: 4 }, () => new IocTimer(clock));
    this.alarm = clock.timer('ioc', () => this.update(), { since: 2 });
  }

  /** Drives the input of one source. */
  set(source: Irq, active: boolean): void {
    this.status = active ? this.status | (1 << source) : this.status & ~(1 << source);
    this.update();
  }

  /** The machine has been on for some while when a run begins, so the first timer is part of the way through its count. */
  presetTimer0(reloadAt: number): void {
    this.timers[0].reloadAt = reloadAt;
    this.status &= ~(1 << Irq.Timer0);
  }

  receive(byte: number): void {
    this.received = byte;
    this.set(Irq.KeyboardReceived, true);
  }

  read(register: IocRegister | number): number {
    this.update();
    if (register >= IocRegister.Timer0) return this.timerAt(register).read((register >> 2) & 3);
    switch (register) {
      case IocRegister.Control:
        return this.pins | PRINTER_ACKNOWLEDGE | (this.isInFlyback() ? IN_FLYBACK : 0);
      case IocRegister.Keyboard:
        this.set(Irq.KeyboardReceived, false);
        return this.received;
      case IocRegister.StatusA:
        return this.status & 0xff;
      case IocRegister.RequestA:
        return this.status & this.mask & 0xff;
      case IocRegister.MaskA:
        return this.mask & 0xff;
      case IocRegister.StatusB:
        return this.status >> 8;
      case IocRegister.RequestB:
        return (this.status & this.mask) >> 8;
      case IocRegister.MaskB:
        return this.mask >> 8;
      case IocRegister.FiqStatus:
        return FORCED_FIQ;
      case IocRegister.FiqRequest:
        return this.fiqMask & FORCED_FIQ;
      default:
        return register === IocRegister.FiqMask ? this.fiqMask : 0;
    }
  }

  write(register: IocRegister | number, byte: number): void {
    this.latchTimers();
    if (register >= IocRegister.Timer0) this.timerAt(register).write((register >> 2) & 3, byte);
    else if (register === IocRegister.Control) this.pins = byte & CONTROL_PINS;
    else if (register === IocRegister.Keyboard) this.sent.notify?.(byte);
    else if (register === IocRegister.RequestA) this.status &= ~(byte & LATCHED);
    else if (register === IocRegister.MaskA) this.mask = (this.mask & 0xff00) | byte;
    else if (register === IocRegister.MaskB) this.mask = (this.mask & 0xff) | (byte << 8);
    else if (register === IocRegister.FiqMask) this.fiqMask = byte;
    this.drive();
  }

  syncState(state: StateFields): void {
    this.status = state.number('status', this.status, WORD);
    this.mask = state.number('mask', this.mask, WORD);
    this.fiqMask = state.number('fiqMask', this.fiqMask, BYTE);
    this.pins = state.number('pins', this.pins, BYTE);
    this.received = state.number('received', this.received, BYTE);
    this.timers.forEach((timer, index) => state.child(`timer${index}`, timer));
  }

  private timerAt(register: number): IocTimer {
    const timer = this.timers[(register >> 4) & 3];
    timer.advance();
    return timer;
  }

  /** Only the first two timers can interrupt. */
  private latchTimers(): void {
    const { timers } = this;
    if (timers[0].advance()) this.status |= 1 << Irq.Timer0;
    if (timers[1].advance()) this.status |= 1 << Irq.Timer1;
  }

  private update(): void {
    this.latchTimers();
    this.drive();
  }

  /** Sets the processor's lines, and the alarm. */
  private drive(): void {
    const { alarm, cpu, mask, status, timers } = this;
    cpu.setIrq((status & mask) !== 0);
    cpu.setFiq((this.fiqMask & FORCED_FIQ) !== 0);
    const wouldInterrupt = mask & ~status;
    const first = wouldInterrupt & (1 << Irq.Timer0) ? timers[0].reloadAt : NEVER;
    const second = wouldInterrupt & (1 << Irq.Timer1) ? timers[1].reloadAt : NEVER;
    const due = Math.ceil(Math.min(first, second));
    if (due !== alarm.due) alarm.set(due);
  }
}
