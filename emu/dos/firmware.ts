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
export const STI = 0xfb;

const FIRST_STUB = 0x1000;
const TRAP_LENGTH = serviceTrap(0).length;
const USUAL_CYCLES = 150;
/** Where an INT leaves the caller's flags, from SP. */
const SAVED_FLAGS = 4;

/**
 * Joins guest code to services written in TypeScript. Each is entered through a few real instructions in ROM,
 * so a guest can hook it, chain to it, and be interrupted on the way out.
 *
 * Stubs are made only while the machine is built, so their addresses are the same in every run.
 */
export class Firmware {
  private readonly traps: (() => void)[] = [];
  private nextStub = FIRST_STUB;
  private waiting = false;

  constructor(
    private readonly cpu: X86,
    private readonly memory: FarMemory,
    private readonly monitor: Monitor,
  ) {}

  /** Serves a software interrupt. The service finds the caller's IP, CS and flags on top of the stack. */
  install(vector: number, services: Service | ServiceTable): FarPointer {
    const stub = this.routine(STI, ...this.trap(() => this.dispatch(vector, services)), IRET);
    this.memory.setVector(vector, stub);
    return stub;
  }

  /** Puts machine code in ROM. */
  routine(...code: number[]): FarPointer {
    const offset = this.nextStub;
    this.cpu.memory.writeBytes((BIOS_SEGMENT << 4) + offset, code);
    this.nextStub += code.length;
    return far(BIOS_SEGMENT, offset);
  }

  /** The instruction that calls `run`, for use in a `routine`. */
  trap(run: () => void): number[] {
    return serviceTrap(this.traps.push(run) - 1);
  }

  /** Where a service goes on after `callInterrupt` or `callFar`. `run` ends it as the service itself would have. */
  continuation(run: () => void): FarPointer {
    return this.routine(...this.trap(run), IRET);
  }

  /** The processor has met a trap. */
  serve(trap: number): void {
    this.traps[trap]?.();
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

  /** Sleeps until the next interrupt, and then runs the same trap again with the registers as they are now. */
  wait(): void {
    this.cpu.ip = (this.cpu.ip - TRAP_LENGTH) & 0xffff;
    this.cpu.halted = true;
    this.cpu.setFlag(Flag.Interrupt, true);
    this.waiting = true;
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
    cpu.clock.spend(service?.cycles ?? USUAL_CYCLES);
    if (service && !monitor.onCall) return service.run();

    const label = functionLabel(vector, services, cpu);
    const location = this.caller;
    if (!service) {
      monitor.unsupported(label, location);
      unknown?.();
      return monitor.onCall?.({ name: label, location, arguments: '', result: 'unsupported' });
    }
    const given = describeRegisters(service.takes, cpu, this.callerFlags);
    this.waiting = false;
    service.run();
    if (this.waiting) return;
    const result = describeRegisters(service.gives, cpu, this.callerFlags);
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
