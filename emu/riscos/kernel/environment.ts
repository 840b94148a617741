import { hex } from '../../core/hex.ts';
import type { Arm2Exception } from '../../cpu/arm2/bus.ts';
import { IRQ, IRQ_DISABLE, LR, PC, SP, SVC, USR, V } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { Abort, OsError } from '../errors.ts';
import { APPLICATION_END, APPLICATION_START, IRQ_STACK, SVC_STACK, textOf } from '../memory.ts';
import { DEFAULT_BUFFER, enterKernel, ERROR_BLOCK, Stub, stubAddress } from './stubs.ts';
import { Vector } from './vectors.ts';

/** As OS_ChangeEnvironment numbers them. The handlers of the four exceptions are 1 to 4. */
export const enum Handler {
  MemoryLimit = 0,
  Error = 6,
  Callback = 7,
  Escape = 9,
  Event = 10,
  Exit = 11,
  ExceptionRegisters = 13,
  ApplicationSpace = 14,
  CurrentObject = 15,
  UpCall = 16,
}

/** A handler's address, its R12 and its buffer. */
type Entry = [address: number, workspace: number, buffer: number];

const HANDLER_COUNT = 17;
/** In page zero, within reach of the `LDR PC` at each hardware vector. */
const HANDLERS = 0xa00;
const RETURN_CODE = 0xafc;
const LONGEST_MESSAGE = 247;

const EXCEPTIONS: readonly { name: Arm2Exception; stub: Stub; link: number; text: string }[] = [
  { name: 'undefined instruction', stub: Stub.Undefined, link: 4, text: 'undefined instruction' },
  { name: 'prefetch abort', stub: Stub.PrefetchAbort, link: 4, text: 'abort on instruction fetch' },
  { name: 'data abort', stub: Stub.DataAbort, link: 8, text: 'abort on data transfer' },
  { name: 'address exception', stub: Stub.AddressException, link: 8, text: 'address exception' },
];

/** The program's environment: its handlers, and the ways in which errors and exits reach them. All is in guest memory. */
export class Environment {
  constructor(private readonly os: Archimedes) {}

  reset(): void {
    const { memory } = this.os;
    for (let handler = 0; handler < HANDLER_COUNT; handler++) {
      memory.setWords(entryAddress(handler), defaultHandler(handler));
    }
    for (let stub = Stub.BranchThroughZero; stub <= Stub.Irq; stub++) memory.setWord(4 * stub, hardwareVector(stub));
    this.flattenStacks();
  }

  /** Whether the guest has replaced the hardware vector that leads to a stub. */
  isHooked(stub: Stub): boolean {
    return this.os.cpu.words[stub] !== hardwareVector(stub);
  }

  handler(handler: number): Entry {
    if (handler >>> 0 >= HANDLER_COUNT) throw new OsError(0x1b0, 'Bad environment number');
    const index = entryAddress(handler) >> 2;
    const { words } = this.os.cpu;
    return [words[index], words[index + 1], words[index + 2]];
  }

  isDefault(handler: number): boolean {
    return this.handler(handler)[0] === defaultHandler(handler)[0];
  }

  /** Changes the parts of an entry that are not zero, and gives the old entry. */
  change(handler: number, ...parts: Entry): Entry {
    const old = this.handler(handler);
    this.os.memory.setWords(
      entryAddress(handler),
      parts.map((part, index) => part || old[index]),
    );
    return old;
  }

  /** Sets V, and points R0 at the error. */
  returnError({ number, message }: OsError): void {
    const { cpu, memory } = this.os;
    memory.setWord(ERROR_BLOCK, number);
    memory.setText(ERROR_BLOCK + 4, message.slice(0, LONGEST_MESSAGE));
    cpu.r[0] = ERROR_BLOCK;
    cpu.setFlag(V, true);
  }

  /** Sends the error at R0 through ErrorV to the error handler. If a claimant intercepts it, the caller goes on. */
  raiseError(): void {
    enterKernel(this.os, -1);
    this.os.vectors.call(Vector.Error, Stub.SwiReturn);
  }

  /** The handler's buffer gets the address of the error, its number and its text. */
  enterErrorHandler(): void {
    const { cpu, memory } = this.os;
    const [address, workspace, buffer] = this.handler(Handler.Error);
    const error = [...memory.bytes(cpu.r[0], 4), ...memory.terminated(cpu.r[0] + 4).subarray(0, LONGEST_MESSAGE), 0];
    const callersR15 = memory.word(cpu.r[SP] + 32);
    memory.setWord(buffer, callersR15);
    memory.setBytes(buffer + 4, error);
    this.leaveFor(address);
    cpu.r[0] = workspace;
  }

  /** The default error handler. */
  reportError(): void {
    const { memory, vdu, monitor } = this.os;
    const buffer = this.handler(Handler.Error)[2];
    const text = textOf(memory.terminated(buffer + 8, 32).subarray(0, LONGEST_MESSAGE));
    vdu.report(`${text} (Error number &${hex(memory.word(buffer + 4))})`);
    monitor.exit(1);
  }

  enterEventHandler(): void {
    const { cpu } = this.os;
    const [address, workspace] = this.handler(Handler.Event);
    cpu.r[12] = workspace;
    cpu.r[LR] = cpu.r15;
    cpu.jump(address);
  }

  exit(code: number): void {
    const [address, workspace] = this.handler(Handler.Exit);
    this.os.memory.setWord(RETURN_CODE, code);
    if (this.isDefault(Handler.Exit)) return this.endProgram();
    this.leaveFor(address);
    this.os.cpu.r[12] = workspace;
  }

  /** The default exit handler. */
  endProgram(): void {
    this.os.monitor.exit(this.os.memory.word(RETURN_CODE));
  }

  /** Returns false if the guest has a handler for it, which the processor's trap then reaches. */
  serveException(exception: Arm2Exception, location: number, address: number): boolean {
    const index = EXCEPTIONS.findIndex(({ name }) => name === exception);
    if (this.isHooked(EXCEPTIONS[index].stub) || !this.isDefault(1 + index)) return false;
    this.raiseException(exception, location, address);
    return true;
  }

  /** The guest's handler has passed an exception on, or the program has jumped to address zero. */
  unhandledException(stub: Stub): void {
    const { cpu } = this.os;
    const exception = EXCEPTIONS.find((candidate) => candidate.stub === stub);
    if (!exception) return this.raiseInternalError(5, 'branch through zero', 0, '');
    cpu.r15 = cpu.r[LR];
    this.raiseException(exception.name, cpu.pcAhead(4 - exception.link));
  }

  raiseException(exception: Arm2Exception, location: number, address?: number): void {
    const index = EXCEPTIONS.findIndex(({ name }) => name === exception);
    const detail = address === undefined || index < 2 ? '' : ` (address &${hex(address, 8)})`;
    this.raiseInternalError(index, EXCEPTIONS[index].text, location, detail);
  }

  /** Becomes an error if the guest handles errors, and otherwise stops the run. */
  private raiseInternalError(number: number, text: string, location: number, detail: string): void {
    const { cpu, memory, monitor, vectors } = this.os;
    const [registers] = this.handler(Handler.ExceptionRegisters);
    const isHandled = !this.isDefault(Handler.Error) || vectors.isClaimed(Vector.Error);
    if (!isHandled || !memory.map.holds(this.handler(Handler.Error)[2], 256)) {
      cpu.jump(location);
      return monitor.fault(text + detail, location);
    }
    try {
      memory.setWords(registers, [...cpu.r.subarray(0, PC), cpu.r15]);
    } catch (error) {
      if (!(error instanceof Abort)) throw error;
    }
    this.flattenStacks();
    this.returnError(new OsError(0x80000000 + number, `Internal error: ${text} at &${hex(location, 8)}`));
    cpu.control |= IRQ_DISABLE;
    this.raiseError();
  }

  /** Gives up whatever the kernel was doing, and enters a handler in user mode. */
  private leaveFor(address: number): void {
    this.flattenStacks();
    this.os.output.abandon();
    this.os.dispatcher.abandonWait();
    this.os.cpu.psr = USR;
    this.os.cpu.jump(address);
  }

  private flattenStacks(): void {
    this.os.cpu.setBanked(SVC, SP, SVC_STACK);
    this.os.cpu.setBanked(IRQ, SP, IRQ_STACK);
  }
}

export function defaultHandler(handler: number): Entry {
  if (handler === Handler.MemoryLimit || handler === Handler.ApplicationSpace) return [APPLICATION_END, 0, 0];
  if (handler === Handler.CurrentObject) return [APPLICATION_START, 0, 0];
  if (handler === Handler.ExceptionRegisters) return [DEFAULT_BUFFER + 256, 0, 0];
  const other =
    handler === Handler.Error ? Stub.DefaultError : handler === Handler.Exit ? Stub.DefaultExit : Stub.Return;
  return [stubAddress(EXCEPTIONS[handler - 1]?.stub ?? other), 0, DEFAULT_BUFFER];
}

function entryAddress(handler: number): number {
  return HANDLERS + 12 * handler;
}

/** An exception's vector loads the address of its handler. The others branch to their stubs. */
function hardwareVector(stub: Stub): number {
  const pc = 4 * stub + 8;
  const index = stub === Stub.Swi ? -1 : EXCEPTIONS.findIndex((exception) => exception.stub === stub);
  return index < 0 ? 0xea000000 | ((stubAddress(stub) - pc) >> 2) : 0xe59ff000 | (entryAddress(1 + index) - pc);
}
