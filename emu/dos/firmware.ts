import type { Monitor } from '../core/monitor.ts';
import { serviceTrap } from '../cpu/x86/bus.ts';
import type { X86 } from '../cpu/x86/processor.ts';
import { Flag } from '../cpu/x86/registers.ts';
import { far, offsetOf, segmentOf, type FarMemory, type FarPointer } from './far-memory.ts';
import { describeRegisters, functionLabel, selectService, type Service, type ServiceTable } from './services.ts';

export const BIOS_SEGMENT = 0xf000;

export const INT = 0xcd;
export const IRET = 0xcf;
export const RETF = 0xcb;
const STI = 0xfb;

/**
 * Each stub has a number, which fixes its place in ROM and names its trap. An interrupt's stub takes the number of
 * its vector; these are the others. Saved states hold the numbers, so they never change.
 */
export const enum Stub {
  Ignore = 0x100,
  AfterKeyBreak = 0x101,
  AfterMouseHandler = 0x102,
  AfterBreak = 0x103,
  Exit = 0x104,
  CaseMap = 0x105,
  Waiting = 0x106,
}

const FIRST_STUB = 0x1000;
const STUB_LENGTH = 0x20;
const TRAP_LENGTH = serviceTrap(0).length;
const CALL_CYCLES = 200;
/** Where an INT leaves the caller's flags, from SP. */
const SAVED_FLAGS = 4;

export function stubAddress(stub: number): FarPointer {
  return far(BIOS_SEGMENT, FIRST_STUB + stub * STUB_LENGTH);
}

/**
 * Joins guest code to services written in TypeScript. Each is entered through a few real instructions in ROM,
 * so a guest can hook it, chain to it, and be interrupted on the way out.
 */
export class Firmware {
  private readonly traps = new Map<number, () => void>();
  private repeating = false;

  constructor(
    private readonly cpu: X86,
    private readonly memory: FarMemory,
    private readonly monitor: Monitor,
  ) {}

  /** Serves a software interrupt. The service finds the caller's IP, CS and flags on top of the stack. */
  install(vector: number, services: Service | ServiceTable): void {
    this.handler(vector, [STI, ...this.trap(vector, () => this.dispatch(vector, services)), IRET]);
  }

  /** Puts machine code in ROM, and points a vector at it. */
  handler(vector: number, code: number[]): void {
    this.memory.setVector(vector, this.routine(vector, code));
  }

  routine(stub: number, code: number[]): FarPointer {
    const address = stubAddress(stub);
    this.cpu.memory.writeBytes((BIOS_SEGMENT << 4) + offsetOf(address), code);
    return address;
  }

  /** The instruction that calls `run`, for use in a stub's code. */
  trap(stub: number, run: () => void): number[] {
    this.traps.set(stub, run);
    return serviceTrap(stub);
  }

  /** The processor has met a trap. */
  serve(stub: number): void {
    this.traps.get(stub)?.();
  }

  /** The location of the INT instruction being served, or of its return address if it was reached another way. */
  get caller(): number {
    const back = this.memory.dword(this.cpu.ss, this.cpu.sp);
    const isAfterInt = this.memory.byte(segmentOf(back), offsetOf(back) - 2) === INT;
    return isAfterInt ? far(segmentOf(back), offsetOf(back) - 2) : back;
  }

  /** Sets the carry flag that the caller gets back. */
  returnCarry(on: boolean): void {
    this.returnFlag(Flag.Carry, on);
  }

  returnZero(on: boolean): void {
    this.returnFlag(Flag.Zero, on);
  }

  /** Runs the same trap again, with the registers as they are now, once any interrupt has been served. */
  repeat(): void {
    this.cpu.ip = (this.cpu.ip - TRAP_LENGTH) & 0xffff;
    this.cpu.setFlag(Flag.Interrupt, true);
    this.repeating = true;
  }

  /** As `repeat`, but sleeps until the next interrupt first. */
  wait(): void {
    this.repeat();
    this.cpu.halted = true;
  }

  /** Goes on at `target` once the service returns, instead of at the rest of its stub. */
  jump(target: FarPointer): void {
    this.cpu.cs = segmentOf(target);
    this.cpu.ip = offsetOf(target);
  }

  /** Once the service returns, runs an interrupt's handler, which comes back to `then`. */
  callInterrupt(vector: number, then: FarPointer): void {
    this.jump(then);
    this.cpu.interrupt(vector);
  }

  /** Once the service returns, calls a far routine, which comes back to `then`. */
  callFar(routine: FarPointer, then: FarPointer): void {
    this.cpu.pushWord(segmentOf(then));
    this.cpu.pushWord(offsetOf(then));
    this.jump(routine);
  }

  /** Reports something that the caller asked for and did not get. A function missing from a table reports itself. */
  unsupported(name: string): void {
    this.monitor.unsupported(name, this.caller);
  }

  private dispatch(vector: number, services: Service | ServiceTable): void {
    const { cpu, monitor } = this;
    const { service, unknown } = selectService(services, cpu);
    cpu.clock.spend(CALL_CYCLES);
    if (service && !monitor.onCall) return service.run();

    const label = functionLabel(vector, services, cpu);
    const location = this.caller;
    if (!service) {
      monitor.unsupported(label, location);
      unknown?.();
      return monitor.onCall?.({ name: label, location, arguments: '', result: 'unsupported' });
    }
    const [takes, gives = ''] = service.registers.split('>');
    const given = describeRegisters(takes, cpu, this.callerFlags);
    this.repeating = false;
    service.run();
    if (this.repeating) return;
    const result = describeRegisters(gives, cpu, this.callerFlags);
    monitor.onCall?.({ name: `${label} ${service.name}`, location, arguments: given, result });
  }

  private get callerFlags(): number {
    return this.memory.word(this.cpu.ss, this.cpu.sp + SAVED_FLAGS);
  }

  private returnFlag(flag: number, on: boolean): void {
    const flags = this.callerFlags;
    this.memory.setWord(this.cpu.ss, this.cpu.sp + SAVED_FLAGS, on ? flags | flag : flags & ~flag);
  }
}
