import { hex } from '../../core/hex.ts';
import type { Stateful, StateFields } from '../../core/state.ts';
import { C, LR, SP, SVC, V } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { Abort, OsError } from '../errors.ts';
import { serviceFor } from '../swis/index.ts';
import { enterKernel, KERNEL_SWI, pull, Stub, stubAt } from './stubs.ts';
import { swiName, X_BIT } from './swi-names.ts';
import { SWI_OF_VECTOR, Vector } from './vectors.ts';

/** Going through the real kernel's dispatcher and back takes about this long. Each service adds its own work. */
const SWI_CYCLES = 60;
const TRACED_REGISTERS = 6;
const VECTOR_OF_SWI = new Map([...SWI_OF_VECTOR].map(([vector, swi]) => [swi, vector]));
/** OS_ReadC, OS_Byte, OS_BGet, OS_GBPB and OS_ReadLine: the vectored SWIs that answer in the carry flag. */
const RETURNS_CARRY = [0x04, 0x06, 0x0a, 0x0c, 0x0e];

/** Takes each SWI to its service, and its result or its error back to the caller. */
export class Dispatcher implements Stateful {
  /** The address of the SWI being served. */
  caller = 0;
  private outcome: 'done' | 'repeat' | 'block' = 'done';
  /** What a blocked SWI must remember until it is tried again, and which SWI that is. */
  private wait: { location: number; value: number } | null = null;

  constructor(private readonly os: Archimedes) {}

  /** Returns false if the guest has taken over the hardware vector. */
  serve(swi: number, location: number): boolean {
    const { environment } = this.os;
    const stub = swi === KERNEL_SWI ? stubAt(location) : undefined;
    if (stub === undefined && environment.isHooked(Stub.Swi)) return false;
    this.caller = location;
    try {
      if (stub === undefined) this.dispatch(swi);
      else this.runStub(stub);
      this.os.interrupts.runCallback();
    } catch (error) {
      if (!(error instanceof Abort)) throw error;
      environment.raiseException('data abort', this.caller, error.address);
    }
    return true;
  }

  /**
   * Makes the SWI being served wait. The processor sleeps with the program counter still at the SWI, so
   * interrupts arrive as usual, and the SWI is tried again whenever something has happened.
   */
  block(): void {
    this.outcome = 'block';
  }

  /** As `block`, but the SWI is tried again at once. */
  repeat(): void {
    this.outcome = 'repeat';
  }

  /** What the SWI being served has noted with `remember` in its earlier tries. */
  recall(): number | undefined {
    return this.wait?.location === this.caller ? this.wait.value : undefined;
  }

  remember(value: number): number {
    this.wait = { location: this.caller, value };
    return value;
  }

  /** Control has left for a handler, and no blocked SWI will be tried again. */
  abandonWait(): void {
    this.wait = null;
  }

  syncState(state: StateFields): void {
    this.wait = state.data('wait', this.wait);
  }

  private dispatch(swi: number): void {
    const { cpu, vectors } = this.os;
    cpu.setBanked(SVC, LR, cpu.r15);
    const vector = VECTOR_OF_SWI.get(swi & ~X_BIT);
    if (vector === undefined || !vectors.isClaimed(vector)) return this.perform(swi);
    enterKernel(this.os, swi);
    cpu.setFlag(V, false);
    vectors.call(vector, Stub.SwiReturn);
  }

  private perform(swi: number): void {
    const { os } = this;
    const { cpu, monitor } = os;
    const before = monitor.onCall && this.describeRegisters();
    const { flags } = cpu;
    let failure: OsError | undefined;
    os.clock.spend(SWI_CYCLES);
    cpu.setFlag(V, false);
    try {
      (serviceFor(swi & ~X_BIT) ?? unknownSwi)(os, cpu.r, swi & ~X_BIT);
    } catch (error) {
      if (!(error instanceof OsError)) throw error;
      failure = error;
      os.environment.returnError(error);
    }
    const { outcome } = this;
    this.outcome = 'done';
    if (outcome !== 'done') {
      cpu.flags = flags;
      cpu.jump(this.caller);
      if (os.output.flush(swi) && outcome === 'block') cpu.sleep();
      return;
    }
    if (this.recall() !== undefined) this.wait = null;
    monitor.onCall?.({
      name: swiName(swi) ?? `SWI &${hex(swi)}`,
      location: this.caller,
      arguments: before ?? '',
      result: failure ? `error &${hex(failure.number)} ${failure.message}` : this.describeRegisters(),
    });
    if (os.output.flush(swi)) this.finish(swi);
  }

  private finish(swi: number): void {
    if (this.os.cpu.flags & V && !(swi & X_BIT)) this.os.environment.raiseError();
  }

  private runStub(stub: Stub): void {
    const { os } = this;
    const { cpu, environment, interrupts, vectors } = os;
    switch (stub) {
      case Stub.Swi:
        cpu.r15 = cpu.r[LR];
        this.caller = cpu.pcAhead(0);
        return this.dispatch(os.memory.word(this.caller) & 0xffffff);
      case Stub.Irq:
        return interrupts.enter();
      case Stub.NextInterrupt:
        return interrupts.next();
      case Stub.CallbackReturn:
        return interrupts.resume();
      case Stub.PassOn:
        return vectors.passOn();
      case Stub.DefaultOwner:
        return this.runDefaultOwner(os.memory.word(cpu.r[SP] + 4));
      case Stub.VectorExit:
        return vectors.exit();
      case Stub.SwiReturn:
        return this.returnFromKernel();
      case Stub.NextOutput:
        return os.output.next() ? undefined : this.returnFromKernel();
      case Stub.DefaultError:
        return environment.reportError();
      case Stub.DefaultExit:
        return environment.endProgram();
      default:
        return environment.unhandledException(stub);
    }
  }

  /** What happens at the end of a vector's chain. */
  private runDefaultOwner(vector: number): void {
    const swi = SWI_OF_VECTOR.get(vector);
    if (swi !== undefined) this.perform(swi | X_BIT);
    else if (vector === Vector.Error) this.os.environment.enterErrorHandler();
    else if (vector === Vector.Event) this.os.environment.enterEventHandler();
  }

  private returnFromKernel(): void {
    const { cpu } = this.os;
    const { flags } = cpu;
    const [swi, r15] = pull(this.os, 2);
    const results = RETURNS_CARRY.includes(swi & ~X_BIT) ? C | V : V;
    cpu.r15 = r15;
    cpu.flags = (cpu.flags & ~results) | (flags & results);
    this.finish(swi);
  }

  private describeRegisters(): string {
    return Array.from(this.os.cpu.r.subarray(0, TRACED_REGISTERS), (value, at) => `R${at}=&${hex(value)}`).join(' ');
  }
}

function unknownSwi(os: Archimedes, _r: Int32Array, swi: number): never {
  os.unsupported(swiName(swi) ?? `SWI &${hex(swi)}`);
  throw new OsError(0x1e6, `SWI &${hex(swi, 8)} not known`);
}
