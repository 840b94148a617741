import type { Stateful, StateFields } from '../../core/state.ts';
import { V } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { enterKernel, pull, Stub, stubAddress } from './stubs.ts';
import { Vector } from './vectors.ts';

/** Beyond this, the rest of a string goes out a character at a time, so that interrupts are not held up. */
const MOST_CYCLES_AT_ONCE = 40_000;
const DEEPEST_NESTING = 8;

/**
 * Strings on their way to the VDU drivers. When the guest has claimed WrchV, or a string takes long, a stub
 * feeds it to OS_WriteC. A claimant may write strings of its own meanwhile, so they form a stack.
 */
export class Output implements Stateful {
  private fresh: Uint8Array | undefined;
  private strings: Uint8Array[] = [];

  constructor(private readonly os: Archimedes) {}

  /** Notes what the SWI being served has to write. */
  write(bytes: ArrayLike<number>): void {
    this.fresh = Uint8Array.from(bytes);
  }

  /** Called as a SWI returns. Returns false if the processor has gone to the stub to write the rest. */
  flush(swi: number): boolean {
    const { fresh, os } = this;
    if (!fresh) return true;
    this.fresh = undefined;
    let done = 0;
    if (!os.vectors.isClaimed(Vector.WriteCharacter)) {
      const limit = os.clock.now + MOST_CYCLES_AT_ONCE;
      while (done < fresh.length && os.clock.now < limit && !os.vdu.mayFail) os.vdu.write(fresh[done++]);
    }
    if (done === fresh.length) return true;
    if (this.strings.push(fresh.subarray(done)) > DEEPEST_NESTING) this.strings.shift();
    enterKernel(os, os.cpu.r[0], swi);
    os.cpu.setFlag(V, false);
    os.cpu.jump(stubAddress(Stub.NextOutput));
    return false;
  }

  /** Puts the next byte in R0 for the stub's OS_WriteC. Returns false, with R0 restored or an error, at the end. */
  next(): boolean {
    const { cpu } = this.os;
    const rest = this.strings.pop();
    const failed = cpu.flags & V;
    if (!rest?.length || failed) {
      const [r0] = pull(this.os, 1);
      if (!failed) cpu.r[0] = r0;
      return false;
    }
    cpu.r[0] = rest[0];
    this.strings.push(rest.subarray(1));
    return true;
  }

  abandon(): void {
    this.fresh = undefined;
    this.strings = [];
  }

  syncState(state: StateFields): void {
    this.strings = state.data('strings', this.strings);
  }
}
