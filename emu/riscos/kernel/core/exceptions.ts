import { hex } from '../../../core/hex.ts';
import { Hook } from '../../../core/hook.ts';
import type { Monitor } from '../../../core/monitor.ts';
import type { Arm2Exception } from '../../../cpu/arm2/bus.ts';
import type { Arm2 } from '../../../cpu/arm2/cpu.ts';
import { IRQ_DISABLE, LR, PC } from '../../../cpu/arm2/registers.ts';
import { EXCEPTION_STUBS, Handler, type Environment } from './environment.ts';
import { Abort, OsError } from './errors.ts';
import type { Memory } from './memory.ts';
import { Stub, type Stubs } from './stubs.ts';
import { Vector, type Vectors } from './vectors.ts';

/** In the order of their handlers, each with how far past the instruction to blame it leaves R14. */
const EXCEPTIONS: readonly { name: Arm2Exception; link: number; text: string }[] = [
  { name: 'undefined instruction', link: 4, text: 'undefined instruction' },
  { name: 'prefetch abort', link: 4, text: 'abort on instruction fetch' },
  { name: 'data abort', link: 8, text: 'abort on data transfer' },
  { name: 'address exception', link: 8, text: 'address exception' },
];

interface Parts {
  readonly cpu: Arm2;
  readonly monitor: Monitor;
  readonly memory: Memory;
  readonly stubs: Stubs;
  readonly vectors: Vectors;
  readonly environment: Environment;
}

/** What becomes of an exception that the guest does not take itself: an error if it handles errors, or else a fault. */
export class Exceptions {
  /** Told of each undefined instruction that nothing has taken. */
  readonly undefinedInstruction = new Hook<[location: number]>();

  constructor(private readonly parts: Parts) {
    const { cpu, stubs } = parts;
    stubs.define(Stub.BranchThroughZero, () => this.raiseInternalError(5, 'branch through zero', 0, ''));
    // These are reached when the guest's own handler passes an exception on.
    EXCEPTIONS.forEach(({ name, link }, index) =>
      stubs.define(EXCEPTION_STUBS[index], () => {
        cpu.r15 = cpu.r[LR];
        this.raise(name, cpu.pcAhead(4 - link));
      }),
    );
  }

  /** Returns false if the guest has a handler for it, which the processor's trap then reaches. */
  serve(exception: Arm2Exception, location: number, address: number): boolean {
    const { environment } = this.parts;
    const index = EXCEPTIONS.findIndex(({ name }) => name === exception);
    if (environment.isHooked(EXCEPTION_STUBS[index]) || !environment.isDefault(1 + index)) return false;
    this.raise(exception, location, address);
    return true;
  }

  raise(exception: Arm2Exception, location: number, address?: number): void {
    const index = EXCEPTIONS.findIndex(({ name }) => name === exception);
    const detail = address === undefined || index < 2 ? '' : ` (address &${hex(address, 8)})`;
    if (index === 0) this.undefinedInstruction.notify?.(location);
    this.raiseInternalError(index, EXCEPTIONS[index].text, location, detail);
  }

  private raiseInternalError(number: number, text: string, location: number, detail: string): void {
    const { cpu, environment, memory, monitor, stubs, vectors } = this.parts;
    const [registers] = environment.handler(Handler.ExceptionRegisters);
    const [handler, , buffer] = environment.handler(Handler.Error);
    const isHandled = !stubs.holds(handler) || vectors.isClaimed(Vector.Error);
    if (!isHandled || !memory.map.holds(buffer, 256)) {
      cpu.jump(location);
      return monitor.fault(text + detail, location);
    }
    try {
      memory.setWords(registers, [...cpu.firstRegisters(PC), cpu.r15]);
    } catch (error) {
      if (!(error instanceof Abort)) throw error;
    }
    environment.flattenStacks();
    try {
      environment.returnError(new OsError(0x80000000 + number, `Internal error: ${text} at &${hex(location, 8)}`));
      cpu.control |= IRQ_DISABLE;
      environment.raiseError();
    } catch (error) {
      // The guest has taken away the memory that the kernel would report it with.
      if (!(error instanceof Abort)) throw error;
      monitor.fault(text + detail, location);
    }
  }
}
