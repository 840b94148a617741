import type { Arm2 } from '../../../cpu/arm2/cpu.ts';
import { C, IRQ_DISABLE, LR, SP, SVC, V } from '../../../cpu/arm2/registers.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Environment } from './environment.ts';
import { OsError } from './errors.ts';
import { SYSTEM_HEAP } from './layout.ts';
import type { Memory } from './memory.ts';
import { Stub, SWI, type Stubs } from './stubs.ts';
import type { SwiCall } from './swi-call.ts';
import { X_BIT } from './swi-names.ts';

/** Saved states hold these on the guest's stack, so a number is never changed or used again. */
export const enum Step {
  Return = 1,
  FreeText = 2,
  Exit = 3,
  NextService = 4,
  InitialiseModule = 5,
  ModuleInitialised = 6,
  KillModule = 7,
  ModuleFinalised = 8,
  EnterModule = 9,
  StartApplication = 10,
  AnnounceApplication = 11,
  UtilityDone = 12,
  Command = 13,
  UnknownCommand = 14,
  EndRedirection = 15,
  NextLine = 16,
  RunProgram = 17,
  Prompt = 18,
  PromptAnswered = 19,
  ModeOffered = 20,
  ModeFound = 21,
  NextChannel = 22,
  ChannelFilled = 23,
  SoundFilled = 24,
  CallVoice = 25,
  VoiceCalled = 26,
  ExitWithCode = 27,
  ReadCommand = 28,
  Sift = 29,
  ChildrenCompared = 30,
  ParentCompared = 31,
  ReorderObjects = 32,
}

/** A step is given the words that it was scheduled with. */
type Action = (...words: number[]) => void;

/** For `begin`: the SWI answers in R0 and the registers after it, or in the carry flag. */
export const firstRegisters = (count: number): number => (1 << count) - 1;
export const CARRY_FLAG = 1 << 15;

const KEPT_REGISTERS = 13;
const MOST_WORDS = 16;
/** What guest code that is called from a step can count on finding. */
const SPARE_STACK = 1024;
/** The stubs that make one SWI for a step, and go on to the next. */
const SWI_CALLS = { OS_CLI: [Stub.CallCli, 0x05], OS_ReadLine: [Stub.CallReadLine, 0x0e] } as const;

interface Parts {
  readonly cpu: Arm2;
  readonly memory: Memory;
  readonly stubs: Stubs;
  readonly call: SwiCall;
  readonly environment: Environment;
  readonly dispatcher: Dispatcher;
}

/**
 * Work that calls guest code along the way, such as loading a module or obeying a file.
 *
 * What remains to be done is a pile of steps on the guest's stack, each a number and a few words. So a state can be
 * saved between any two, interrupts arrive as usual, and an error handler that flattens the stack cancels the lot.
 * The step that was scheduled last runs first. Once one has failed, leaving V set, only those for cleaning up run.
 */
export class Tasks {
  private readonly steps = new Map<number, { action: Action; isCleanUp: boolean }>();

  constructor(private readonly parts: Parts) {
    const { cpu, environment, stubs } = parts;
    stubs.define(Stub.NextStep, () => this.runStep());
    for (const [stub, swi] of Object.values(SWI_CALLS)) {
      stubs.defineCode(stub, SWI | X_BIT | swi, 0xea000000 | ((4 * (Stub.NextStep - stub) - 3) & 0xffffff));
    }
    this.defineCleanUp(Step.Return, (swi, results, r15, ...saved) => this.return(swi, results, r15, saved));
    this.defineCleanUp(Step.FreeText, (bytes) => void (cpu.r[SP] += bytes));
    this.defineCleanUp(Step.Exit, () =>
      this.hasFailed ? environment.raiseError() : environment.exit(environment.returnCode),
    );
  }

  get hasFailed(): boolean {
    return (this.parts.cpu.flags & V) !== 0;
  }

  define(step: Step, action: Action): void {
    this.steps.set(step, { action, isCleanUp: false });
  }

  /** Defines a step that runs even after a failure. */
  defineCleanUp(step: Step, action: Action): void {
    this.steps.set(step, { action, isCleanUp: true });
  }

  /**
   * Makes the SWI being served go on in steps, unless it does already. Afterwards its caller gets back the registers
   * that it had, apart from those that have a bit in `results`.
   */
  begin(results = 0): void {
    const { call, cpu } = this.parts;
    if (call.outcome === 'continued') return;
    const { r15 } = cpu;
    cpu.setMode(SVC);
    this.open(Step.Return, call.swi, results, r15, ...cpu.firstRegisters(KEPT_REGISTERS));
  }

  /** As `begin`, for a stub that the guest has called as a routine. It stays in the caller's mode. */
  beginRoutine(): void {
    const { cpu } = this.parts;
    this.open(Step.Return, X_BIT, 0, cpu.r[LR], ...cpu.firstRegisters(KEPT_REGISTERS));
  }

  /** As `begin`, where there is no caller to go back to. The last step is OS_Exit. */
  beginProgram(): void {
    this.parts.environment.flattenStacks();
    this.parts.cpu.psr = SVC;
    this.open(Step.Exit);
  }

  /** Schedules a step, which runs after whatever is scheduled or called later in this one. */
  then(step: Step, ...words: number[]): void {
    this.checkRoom(0);
    this.parts.stubs.push(step, words.length, ...words);
  }

  /** Gives the address of a copy of some text, which lasts until the steps scheduled after it have run. */
  keep(text: string): number {
    const { cpu, memory } = this.parts;
    const bytes = (text.length + 4) & ~3;
    this.checkRoom(bytes);
    const address = (cpu.r[SP] -= bytes);
    memory.setText(address, text);
    this.parts.stubs.push(Step.FreeText, 1, bytes);
    return address;
  }

  /** Calls guest code as this step ends. */
  call(address: number, workspace: number): void {
    this.parts.stubs.callGuest(address, workspace, Stub.NextStep);
  }

  /** Makes a SWI as this step ends, so that the guest's claims on it are heard. */
  callSwi(name: keyof typeof SWI_CALLS, ...registers: number[]): void {
    this.parts.cpu.r.set(registers);
    this.parts.stubs.jump(SWI_CALLS[name][0]);
  }

  /** Lets the following steps run as if nothing had failed. */
  forgive(): void {
    this.parts.cpu.setFlag(V, false);
  }

  allowInterrupts(): void {
    this.parts.cpu.control &= ~IRQ_DISABLE;
  }

  private open(step: Step, ...words: number[]): void {
    const { call, stubs } = this.parts;
    stubs.push(step, words.length, ...words);
    stubs.jump(Stub.NextStep);
    this.forgive();
    call.outcome = 'continued';
  }

  private checkRoom(bytes: number): void {
    const left = this.parts.cpu.r[SP] - SYSTEM_HEAP;
    if (left >= 0 && left < bytes + SPARE_STACK) throw new OsError(0x141, 'Not enough memory on system stack');
  }

  private runStep(): void {
    const { call, dispatcher, environment, stubs } = this.parts;
    const [number, count] = stubs.pull(2);
    const step = this.steps.get(number);
    if (!step || count >>> 0 > MOST_WORDS)
      return call.refuse('a routine has returned to RISC OS with its stack changed');
    const words = stubs.pull(count);
    stubs.jump(Stub.NextStep);
    if (this.hasFailed && !step.isCleanUp) return;
    call.outcome = 'continued';
    try {
      step.action(...words);
    } catch (error) {
      if (!(error instanceof OsError)) throw error;
      stubs.jump(Stub.NextStep);
      environment.returnError(error);
    }
    dispatcher.output.flush(X_BIT);
  }

  private return(swi: number, results: number, r15: number, saved: number[]): void {
    const { cpu, dispatcher } = this.parts;
    const { hasFailed } = this;
    const kept = results | (hasFailed ? 1 : 0);
    for (let register = 0; register < Math.min(saved.length, KEPT_REGISTERS); register++) {
      if (!(kept & (1 << register))) cpu.r[register] = saved[register];
    }
    const { flags } = cpu;
    cpu.r15 = r15;
    if (results & CARRY_FLAG) cpu.setFlag(C, (flags & C) !== 0);
    cpu.setFlag(V, hasFailed);
    dispatcher.finish(swi);
  }
}
