import type { Stateful, StateFields } from '../../core/state.ts';
import { IRQ_DISABLE, LR, PC, SVC, USR } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { OsError } from '../errors.ts';
import { Handler } from './environment.ts';
import { callGuest, enterKernel, pull, push, Stub } from './stubs.ts';
import { Vector } from './vectors.ts';

export const enum Event {
  CharacterEntered = 2,
  Vsync = 4,
  IntervalTimer = 5,
  Escape = 6,
  MouseButton = 10,
}

const EVENT_COUNT = 32;
const MOST_WAITING = 32;
const SAVED_REGISTERS = 13;

export interface Routine {
  readonly address: number;
  readonly workspace: number;
}

/** A call that an interrupt owes the guest, with its registers from R0. */
type Call = ({ readonly vector: number } | Routine) & { readonly registers: number[] };

/**
 * The guest's share of interrupts. Devices are served at once, outside the processor; an IRQ is raised only
 * when guest code is to be called. Callbacks wait until the program is next in user mode.
 */
export class Interrupts implements Stateful {
  /** How many times each event has been enabled. */
  readonly enabledEvents = new Uint8Array(EVENT_COUNT);
  /** OS_SetCallBack has asked for the callback handler. */
  callbackWanted = false;
  private calls: Call[] = [];
  private callbacks: Routine[] = [];

  constructor(private readonly os: Archimedes) {}

  /** Returns whether the event is enabled. */
  event(event: number, ...registers: number[]): boolean {
    if (!this.enabledEvents[event]) return false;
    const isHeard = this.os.vectors.isClaimed(Vector.Event) || !this.os.environment.isDefault(Handler.Event);
    if (isHeard) this.request({ vector: Vector.Event, registers: [event, ...registers] });
    return true;
  }

  /** While interrupts are off, a second request for the same call is lost, as a second edge would be. */
  request(call: Call): void {
    const isWaiting = this.calls.some((waiting) => keyOf(waiting) === keyOf(call));
    if (!isWaiting && this.calls.length < MOST_WAITING) this.calls.push(call);
    this.os.cpu.setIrq(true);
  }

  addCallback(routine: Routine): void {
    if (this.callbacks.length >= MOST_WAITING) throw new OsError(0x1e3, 'System heap full');
    this.callbacks.push(routine);
  }

  removeCallback({ address, workspace }: Routine): void {
    this.callbacks = this.callbacks.filter((other) => other.address !== address || other.workspace !== workspace);
  }

  /** The processor has taken the IRQ. */
  enter(): void {
    const { r } = this.os.cpu;
    push(this.os, ...r.subarray(0, SAVED_REGISTERS), r[LR] - 4);
    this.next();
  }

  next(): void {
    const { cpu, vectors } = this.os;
    const call = this.calls.shift();
    cpu.setIrq(this.calls.length > 0);
    if (!call) return this.resume();
    cpu.r.set(call.registers);
    if ('vector' in call) vectors.call(call.vector, Stub.NextInterrupt);
    else callGuest(this.os, call.address, call.workspace, Stub.NextInterrupt);
  }

  /** Goes back to what was interrupted. */
  resume(): void {
    const saved = pull(this.os, SAVED_REGISTERS + 1);
    this.os.cpu.r.set(saved.slice(0, SAVED_REGISTERS));
    this.os.cpu.r15 = saved[SAVED_REGISTERS];
  }

  /** Called on each way out of the kernel. */
  runCallback(): void {
    const { cpu, environment, memory, monitor } = this.os;
    if (!this.callbackWanted && this.callbacks.length === 0) return;
    if (cpu.mode !== USR || cpu.control & IRQ_DISABLE || monitor.ending) return;
    cpu.wake();
    const routine = this.callbacks.pop();
    if (routine) {
      enterKernel(this.os, ...cpu.r.subarray(0, SAVED_REGISTERS));
      return callGuest(this.os, routine.address, routine.workspace, Stub.CallbackReturn);
    }
    this.callbackWanted = false;
    if (environment.isDefault(Handler.Callback)) return;
    const [address, workspace, buffer] = environment.handler(Handler.Callback);
    memory.setWords(buffer, [...cpu.r.subarray(0, PC), cpu.r15]);
    cpu.psr = SVC | IRQ_DISABLE;
    cpu.r[12] = workspace;
    cpu.jump(address);
  }

  syncState(state: StateFields): void {
    state.array('enabledEvents', this.enabledEvents);
    this.callbackWanted = state.boolean('callbackWanted', this.callbackWanted);
    this.calls = state.data('calls', this.calls);
    this.callbacks = state.data('callbacks', this.callbacks);
  }
}

function keyOf(call: Call): string {
  return ['vector' in call ? call.vector : [call.address, call.workspace], call.registers].join(';');
}
