import { MARK_CODE } from '../core/memory.ts';
import type { Runtime } from './builder.ts';
import { Chooser, CROSSING_COST } from './chooser.ts';
import { Dispatcher, Exit, Shared } from './dispatcher.ts';
import { Passage, Until, type FrontEnd } from './front-end.ts';
import { Handlers } from './handlers.ts';
import { Payoff } from './payoff.ts';
import { hasHandler } from './plan.ts';
import { Field, Records } from './records.ts';
import { RegionBuilder } from './region-builder.ts';
import { Regions } from './regions.ts';
import type { Tuning } from './tuning.ts';

/** Making a module costs as much as translating this many instructions. */
const MODULE_COST = 12;
/** An instruction in a region takes this share of the heat that earns one from the budget, since most have less. */
const BUDGET_SHARE = 0.4;
/** One review compiles no more regions once it has translated this many instructions, so that it is never a long pause. */
const MOST_PER_REVIEW = 300;
/** A review looks at every record, so it waits for this many more runs of a handler for each. */
const REVIEW_COST = 40;
/** A record that is overwritten sooner than this many instructions after it was last overwritten earns a strike. */
const WORTHWHILE_LIFE = 3000;
const MOST_STRIKES = 8;
/** A write that is longer than this loads a program, rather than patches one. */
const LONGEST_PATCH = 64;
/** An instruction that is overwritten before it has run this often was not worth filling a record with. */
const WORTHWHILE_RUNS = 4;
const VISITS_BEFORE_RETRY = 256;
/** Records that are filled before they are reached, in one go. */
const MOST_AHEAD = 16;

interface History {
  /** The count of instructions when it was last overwritten. */
  overwrittenAt: number;
  /** The heat that it was left with then. */
  heat: number;
  strikes: number;
  /** How many times in a row it was overwritten almost unused. */
  wasted: number;
  /** The visits that are still to be left to the interpreter. */
  rest: number;
}

/** The ways in which an instruction can be compiled. */
const FORMS = ['handler', 'region'] as const;

/**
 * Runs a processor as WebAssembly: cold code through handlers, and hot code as regions. What neither can do is left to
 * the processor's own interpreter, an instruction at a time. Making one throws a `Refusal` where the host forbids it.
 */
export class Compiler implements Runtime {
  /** How many instructions have run in WebAssembly. */
  compiledInstructions = 0;
  readonly records: Records;
  readonly dispatcher: Dispatcher;
  readonly regions: Regions;
  private readonly handlers: Handlers;
  private readonly chooser: Chooser;
  private readonly payoff = new Payoff();
  private readonly histories = new Map<number, History>();
  /** What may still be spent on regions, in runs of a handler. Running handlers earns it. */
  private budget = 0;
  private handledInstructions = 0;
  private trials = 0;
  private breakpoints: ReadonlySet<number> = new Set();
  /** Addresses at which every record is blank: the breakpoints, and former ones that have not been reached since. */
  private readonly stops = new Set<number>();

  constructor(
    private readonly front: FrontEnd,
    private readonly tuning: Tuning,
  ) {
    this.records = new Records(front);
    this.dispatcher = new Dispatcher(front, this.records);
    this.handlers = new Handlers(this, tuning);
    this.regions = new Regions(this);
    this.chooser = new Chooser(this.records, this.regions, tuning);
  }

  /** How many instructions each tier has run. */
  get counts(): { handlers: number; regions: number } {
    const handlers = this.handledInstructions + this.dispatcher.shared[Shared.Handled];
    return { handlers, regions: this.compiledInstructions - handlers };
  }

  /** Runs until the slice is spent, the processor is not calm, or it is at a breakpoint. */
  run(): void {
    const { front, records, dispatcher, payoff } = this;
    const { clock, processor } = front;
    const { shared, modules } = dispatcher;
    while (clock.remaining > 0 && front.isCalm()) {
      // Compiling takes milliseconds, so a host that keeps to real time is given the chance to draw. That comes after
      // one more instruction, since the last may have been told by `mayStopAfter` that it would not.
      if (dispatcher.modules !== modules) clock.beginSlice(clock.now + 1);
      if (payoff.rest > 0 && this.breakpoints.size === 0) {
        const before = processor.instructions;
        front.interpret(Until.Jump);
        payoff.rest -= 1 + processor.instructions - before;
        continue;
      }
      if (records.isNearlyFull) this.forgetAll();
      front.refreshModes();
      const record = records.at(front.location);
      if (records.get(record, Field.Run) === 0) {
        if (this.hasBreakpoint(record)) return;
        if (!this.arriveAt(record)) {
          if (!this.handlers.isWaitedFor(record)) payoff.noteRun(0, true);
          continue;
        }
      }
      const before = processor.instructions;
      const needsInterpreter = this.isForInterpreter(dispatcher.run(record));
      this.compiledInstructions += processor.instructions - before;
      payoff.noteRun(processor.instructions - before, needsInterpreter);
      if (needsInterpreter) front.interpret(Until.Next);
      const work = shared[Shared.Handled] + CROSSING_COST * shared[Shared.Crossings];
      if (work >= this.tuning.reviewPeriod + REVIEW_COST * records.count) this.review(work);
    }
  }

  /**
   * Compiles the next instruction alone, and executes it. This is how single-instruction vectors reach the compiler.
   * By default it takes each form in turn. False if the interpreter had to take it.
   */
  runOne(form = FORMS[this.trials++ % FORMS.length]): boolean {
    const { front, records, dispatcher } = this;
    if (records.isNearlyFull) this.forgetAll();
    front.refreshModes();
    const record = records.at(front.location);
    let exit = Exit.ToInterpreter;
    if (this.fill(record) && this.handlers.linkNow(record)) {
      front.clock.beginSlice(form === 'handler' ? front.clock.now + 1 : Infinity);
      if (form === 'handler') exit = dispatcher.run(record) & Exit.Mask;
      else {
        const alone = { members: new Set<number>(), entries: new Set([record]), leaders: new Set<number>() };
        const slot = dispatcher.takeSlot();
        const { draft } = new RegionBuilder(this, { ...alone, isTight: true }).build(slot);
        exit = dispatcher.run(record, dispatcher.install(slot, draft)) & Exit.Mask;
        dispatcher.free(slot);
      }
    }
    if (exit === Exit.ToInterpreter) front.interpret(Until.Next);
    return exit !== Exit.ToInterpreter;
  }

  setBreakpoints(addresses: ReadonlySet<number>): void {
    const { records, stops } = this;
    this.breakpoints = addresses;
    this.dispatcher.shared[Shared.HasBreakpoints] = addresses.size;
    const known = stops.size;
    for (const address of addresses) stops.add(address);
    if (stops.size === known) return;
    for (let record = records.first; record < records.end; record += Field.Size) {
      if (this.hasBreakpoint(record)) this.blank(record);
    }
  }

  /** Cells that may be code have changed, and the granules that they lie in have lost their marks. */
  invalidate(address: number, length: number): void {
    const { records } = this;
    const { memory } = this.front;
    this.dispatcher.shared[Shared.Disturbed] = 1;
    for (const record of records.within(address, length)) {
      if (length <= LONGEST_PATCH) this.notePatch(record);
      this.blank(record);
    }
    if (memory.granuleShift === 0) return;
    const granule = 1 << memory.granuleShift;
    for (const edge of [address & -granule, (address + length - 1) & -granule]) {
      if (records.within(edge, granule).length > 0) memory.mark(edge, granule, MARK_CODE, true);
    }
  }

  /** Compiled code has bailed, or has stopped at an instruction that is known to have no handler, such as a system call. */
  private isForInterpreter(stop: number): boolean {
    const { records, front } = this;
    if (stop & Exit.Mask) return (stop & Exit.Mask) === Exit.ToInterpreter;
    return stop !== records.missing && records.isInterpreted(stop) && front.clock.remaining > 0;
  }

  /** Gets a record that compiled code cannot run ready. If that cannot be done, interprets it, and returns false. */
  private arriveAt(record: number): boolean {
    const isInterpreted = this.records.isInterpreted(record);
    const history = isInterpreted ? undefined : this.histories.get(record);
    if (history && history.rest > 0) {
      history.rest--;
      this.front.interpret(this.breakpoints.size > 0 ? Until.Next : Until.Jump);
      return false;
    }
    if (isInterpreted || !this.prepare(record)) {
      this.front.interpret(Until.Next);
      return false;
    }
    this.regions.tryWaking(record, this.prepare);
    if (!history) this.prepareAhead(record);
    return true;
  }

  /** Compiled code would stop again at each blank record that is sure to follow. */
  private prepareAhead(start: number): void {
    const { records } = this;
    for (let record = start, count = 0; count < MOST_AHEAD; count++) {
      const { passage, target } = records.instruction(record)!;
      if (passage !== Passage.Directly || target !== undefined) return;
      record = records.get(record, Field.Next);
      if (records.instruction(record) || this.histories.has(record) || !this.prepare(record)) return;
      this.regions.tryWaking(record, this.prepare);
    }
  }

  private readonly prepare = (record: number): boolean =>
    hasHandler(this.records, record) || (this.fill(record) && this.handlers.link(record));

  private fill(record: number): boolean {
    const { records, front } = this;
    if (records.instruction(record)) return true;
    if (!records.isCurrent(record) || this.hasBreakpoint(record)) return false;
    const location = records.get(record, Field.Location);
    const instruction = front.fetch(location);
    if (!instruction || records.zoneOf(instruction.next) !== records.zoneOf(location)) return false;
    if (this.stops.size > 0) this.stops.delete(this.addressOf(record));
    records.fill(record, instruction);
    this.payoff.noteFill();
    return true;
  }

  private blank(record: number): void {
    const region = this.regions.awakeAt(record);
    if (region) this.regions.sleep(region);
    this.records.blank(record);
  }

  /** Code that keeps being rewritten is kept out of regions; or if it hardly runs in between, out of records too. */
  private notePatch(record: number): void {
    const { records } = this;
    const now = this.front.processor.instructions;
    const history = this.histories.get(record) ?? { overwrittenAt: -Infinity, heat: 0, strikes: 0, wasted: 0, rest: 0 };
    this.histories.set(record, history);
    const region = this.regions.awakeAt(record);
    const isSoon = Math.abs(now - history.overwrittenAt) < WORTHWHILE_LIFE;
    history.overwrittenAt = now;
    if (region && isSoon && ++history.strikes >= MOST_STRIKES) {
      this.chooser.volatile.add(record);
      this.regions.drop(region);
    }
    const runs = Math.abs(records.heatOf(record) - history.heat);
    history.wasted = !region && runs < WORTHWHILE_RUNS ? history.wasted + 1 : 0;
    if (history.wasted >= WORTHWHILE_RUNS) history.rest = VISITS_BEFORE_RETRY;
    // One that is seldom rewritten keeps its heat, or the loop around it would be compiled with a hole in it.
    if (isSoon) records.set(record, Field.Heat, 0);
    history.heat = records.heatOf(record);
  }

  private review(work: number): void {
    const { shared } = this.dispatcher;
    this.handledInstructions += shared[Shared.Handled];
    shared[Shared.Handled] = shared[Shared.Crossings] = 0;
    this.budget += work;
    if (this.handlers.review() || this.budget <= 0) return;
    let translated = 0;
    for (const plan of this.chooser.plans()) {
      const { size } = this.regions.add(plan);
      // A first fraction here would make V8 throw away all that it has compiled of this class.
      this.budget -= Math.round((size + MODULE_COST) * this.tuning.hot * BUDGET_SHARE);
      translated += size;
      if (this.budget <= 0 || translated >= MOST_PER_REVIEW) return;
    }
  }

  private forgetAll(): void {
    for (const region of this.regions.bySlot.values()) this.regions.drop(region);
    this.records.clear();
    this.histories.clear();
    this.chooser.volatile.clear();
  }

  private hasBreakpoint(record: number): boolean {
    return this.breakpoints.size > 0 && this.breakpoints.has(this.addressOf(record));
  }

  private addressOf(record: number): number {
    return this.front.addressOf(this.records.get(record, Field.Location), this.records.get(record, Field.Mode));
  }
}
