import type { Stateful, StateFields } from '../../core/state.ts';
import { SP } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { callGuest, pull, push, Stub, stubAddress } from './stubs.ts';

export const enum Vector {
  Error = 0x01,
  WriteCharacter = 0x03,
  Event = 0x10,
  Mouse = 0x1a,
  Ticker = 0x1c,
}

/** The SWIs that go through a vector: OS_WriteC, OS_ReadC to OS_ReadLine, OS_FSControl and OS_Mouse. */
export const SWI_OF_VECTOR = new Map<number, number>([
  [Vector.WriteCharacter, 0x00],
  ...Array.from({ length: 11 }, (_, index) => [4 + index, 4 + index] as const),
  [0x0f, 0x29],
  [Vector.Mouse, 0x1c],
]);

const VECTOR_COUNT = 0x40;
const MOST_CLAIMS = 64;

interface Claim {
  readonly vector: number;
  readonly address: number;
  readonly workspace: number;
  /** Counts up, so that a call in progress keeps its place when the chain changes under it. */
  readonly serial: number;
}

/**
 * The software vectors. The newest claimant is called first. It passes the call on by returning through R14,
 * or intercepts it by pulling the address on top of the stack. Below that lie the vector's number, the serial
 * of the claim last called, R10 to R12, and the address to go on from.
 */
export class Vectors implements Stateful {
  private claims: Claim[] = [];
  private nextSerial = 0;

  constructor(private readonly os: Archimedes) {}

  isClaimed(vector: number): boolean {
    return this.claims.some((claim) => claim.vector === vector);
  }

  add(vector: number, address: number, workspace: number): void {
    if (vector >>> 0 >= VECTOR_COUNT) throw new OsError(0x1a0, 'Bad vector number');
    if (this.claims.length >= MOST_CLAIMS) throw new OsError(0x1e3, 'System heap full');
    const isCalled = SWI_OF_VECTOR.has(vector) || [Vector.Error, Vector.Event, Vector.Ticker].includes(vector);
    if (!isCalled) this.os.unsupported(`Vector ${vector}`);
    this.claims.unshift({ vector, address, workspace, serial: this.nextSerial++ });
  }

  /** Returns whether there was such a claim. */
  remove(vector: number, address: number, workspace: number): boolean {
    const index = this.claims.findIndex(
      (claim) => claim.vector === vector && claim.address === address && claim.workspace === workspace,
    );
    if (index >= 0) this.claims.splice(index, 1);
    return index >= 0;
  }

  /** Starts a call, in a privileged mode. */
  call(vector: number, returnTo: Stub): void {
    const { r } = this.os.cpu;
    push(this.os, stubAddress(Stub.VectorExit), vector, this.nextSerial, r[10], r[11], r[12], stubAddress(returnTo));
    this.passOn();
  }

  passOn(): void {
    const { cpu, memory } = this.os;
    const vector = memory.word(cpu.r[SP] + 4);
    const serial = memory.word(cpu.r[SP] + 8);
    const next = this.claims.find((claim) => claim.vector === vector && claim.serial < serial);
    if (!next) return cpu.jump(stubAddress(Stub.DefaultOwner));
    memory.setWord(cpu.r[SP] + 8, next.serial);
    callGuest(this.os, next.address, next.workspace, Stub.PassOn);
  }

  exit(): void {
    const frame = pull(this.os, 6);
    this.os.cpu.r.set(frame.slice(2, 5), 10);
    this.os.cpu.jump(frame[5]);
  }

  syncState(state: StateFields): void {
    this.claims = state.data('claims', this.claims);
    this.nextSerial = state.number('nextSerial', this.nextSerial);
  }
}
