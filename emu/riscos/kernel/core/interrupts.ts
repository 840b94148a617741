import * as v from 'valibot';
import type { Monitor } from '../../../core/monitor.ts';
import { INTEGER, listOf, whole } from '../../../core/shapes.ts';
import type { Stateful, StateFields } from '../../../core/state.ts';
import type { Arm2 } from '../../../cpu/arm2/cpu.ts';
import { IRQ_DISABLE, LR, PC, SVC, USR } from '../../../cpu/arm2/registers.ts';
import { Handler, type Environment } from './environment.ts';
import { systemHeapFull } from './errors.ts';
import type { Memory } from './memory.ts';
import { ROUTINE_FIELDS, type Routine } from './state.ts';
import { Stub, type Stubs } from './stubs.ts';
import { Vector, type Vectors } from './vectors.ts';

export const enum Event {
  CharacterEntered = 2,
  Vsync = 4,
  IntervalTimer = 5,
  Escape = 6,
  MouseButton = 10,
  KeyChanged = 11,
  StartOfBar = 12,
}

const EVENT_COUNT = 32;
const MOST_WAITING = 32;
const SAVED_REGISTERS = 13;

/** A call that an interrupt owes the guest, with its registers from R0. */
type Call = ({ readonly vector: number } | Routine) & { readonly registers: number[] };

const registers = listOf(INTEGER, SAVED_REGISTERS);
const CALL = v.union([
  v.strictObject({ vector: whole(0, 63), registers }),
  v.strictObject({ ...ROUTINE_FIELDS, registers }),
]);

/** How the kernel gets an interrupt when it wants one, and what it does first in each. */
export interface InterruptController {
  force(active: boolean): void;
  serveDevice(): void;
}

interface Parts {
  readonly cpu: Arm2;
  readonly monitor: Monitor;
  readonly memory: Memory;
  readonly stubs: Stubs;
  readonly vectors: Vectors;
  readonly environment: Environment;
}

/**
 * The guest's share of interrupts. The kernel's own work is done outside the processor, which enters IRQ mode only
 * when guest code is to be called. Callbacks wait until the program is next in user mode.
 */
export class Interrupts implements Stateful {
  /** How many times each event has been enabled. */
  readonly enabledEvents = new Uint8Array(EVENT_COUNT);
  /** OS_SetCallBack has asked for the callback handler. */
  callbackWanted = false;
  /** With none fitted, the kernel drives the processor's line itself. */
  controller: InterruptController = { force: (active) => this.parts.cpu.setIrq(active), serveDevice() {} };
  private calls: Call[] = [];
  private callbacks: Routine[] = [];

  constructor(private readonly parts: Parts) {
    const { stubs } = parts;
    stubs.define(Stub.Irq, () => this.enter());
    stubs.define(Stub.NextInterrupt, () => this.next());
    stubs.define(Stub.CallbackReturn, () => this.resume());
  }

  get owesCalls(): boolean {
    return this.calls.length > 0;
  }

  /** Returns whether the event is enabled. */
  event(event: number, ...registers: number[]): boolean {
    if (!this.enabledEvents[event]) return false;
    const isHeard = this.parts.vectors.isClaimed(Vector.Event) || !this.parts.environment.isDefault(Handler.Event);
    if (isHeard) this.request({ vector: Vector.Event, registers: [event, ...registers] });
    return true;
  }

  /** While interrupts are off, a second request for the same call is lost, as a second edge would be. */
  request(call: Call): void {
    const isWaiting = this.calls.some((waiting) => keyOf(waiting) === keyOf(call));
    if (!isWaiting && this.calls.length < MOST_WAITING) this.calls.push(call);
    this.controller.force(true);
  }

  addCallback(routine: Routine): void {
    if (this.callbacks.length >= MOST_WAITING) throw systemHeapFull();
    this.callbacks.push(routine);
  }

  removeCallback({ address, workspace }: Routine): void {
    this.callbacks = this.callbacks.filter((other) => other.address !== address || other.workspace !== workspace);
  }

  /** Called on each way out of the kernel. */
  runCallback(): void {
    const { cpu, environment, memory, monitor, stubs } = this.parts;
    if (!this.callbackWanted && this.callbacks.length === 0) return;
    if (cpu.mode !== USR || cpu.control & IRQ_DISABLE || monitor.ending) return;
    cpu.wake();
    const routine = this.callbacks.pop();
    if (routine) {
      stubs.enterKernel(...cpu.firstRegisters(SAVED_REGISTERS));
      return stubs.callGuest(routine.address, routine.workspace, Stub.CallbackReturn);
    }
    this.callbackWanted = false;
    if (environment.isDefault(Handler.Callback)) return;
    const [address, workspace, buffer] = environment.handler(Handler.Callback);
    memory.setWords(buffer, [...cpu.firstRegisters(PC), cpu.r15]);
    cpu.psr = SVC | IRQ_DISABLE;
    cpu.r[12] = workspace;
    cpu.jump(address);
  }

  syncState(state: StateFields): void {
    state.array('enabledEvents', this.enabledEvents);
    this.callbackWanted = state.boolean('callbackWanted', this.callbackWanted);
    this.calls = state.data<Call[]>('calls', this.calls, listOf(CALL, MOST_WAITING));
    this.callbacks = state.data('callbacks', this.callbacks, listOf(v.strictObject(ROUTINE_FIELDS), MOST_WAITING));
  }

  /** The processor has taken the IRQ. */
  private enter(): void {
    const { cpu, stubs } = this.parts;
    stubs.push(...cpu.firstRegisters(SAVED_REGISTERS), cpu.r[LR] - 4);
    if (!this.owesCalls) this.controller.serveDevice();
    this.next();
  }

  private next(): void {
    const { cpu, stubs, vectors } = this.parts;
    const call = this.calls.shift();
    this.controller.force(this.owesCalls);
    if (!call) return this.resume();
    cpu.r.set(call.registers);
    if ('vector' in call) vectors.call(call.vector, Stub.NextInterrupt);
    else stubs.callGuest(call.address, call.workspace, Stub.NextInterrupt);
  }

  /** Goes back to what was interrupted. */
  private resume(): void {
    const { cpu, stubs } = this.parts;
    const saved = stubs.pull(SAVED_REGISTERS + 1);
    for (let register = 0; register < SAVED_REGISTERS; register++) cpu.r[register] = saved[register];
    cpu.r15 = saved[SAVED_REGISTERS];
  }
}

function keyOf(call: Call): string {
  return ['vector' in call ? call.vector : [call.address, call.workspace], call.registers].join(';');
}
