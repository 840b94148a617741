import { Builder, LEAVE, type Runtime } from './builder.ts';
import { Exit, Local, ONE_INSTRUCTION, type Draft } from './dispatcher.ts';
import type { Label } from './encoding.ts';
import type { Fetched } from './front-end.ts';
import { Block, jumpToBlock, layOut } from './layout.ts';
import type { Plan } from './plan.ts';
import { Field } from './records.ts';
import { RegisterLocals } from './registers.ts';
import { branch, eq, getLocal, i64, ifThen, select, setLocal, store, type Code, type Value } from './wasm.ts';

const LARGEST_BLOCK = 48;
/** The end of a slice is left to handlers, for as long as a block could last. */
const LONGEST_BLOCK_CYCLES = 240;
const FUEL = getLocal(Local.Fuel);

/** What is known at a point on the way from the top of a block. */
interface Path {
  /** The records passed. The last is the instruction that is being translated. */
  readonly records: readonly number[];
  /** Flags whose formulas have not been stored, by address. */
  readonly deferred: ReadonlyMap<number, Value>;
  /** Counted, and not yet taken from the fuel. */
  readonly cycles: number;
  readonly instructions: number;
  /** What `cycles` was as the instruction began. */
  readonly cyclesBefore: number;
  /** The most that the way here can have cost. */
  readonly need: number;
  /** Where the calls that were made will return to. */
  readonly returns: readonly number[];
}

const TOP_OF_BLOCK: Path = {
  records: [],
  deferred: new Map(),
  cycles: 0,
  instructions: 0,
  cyclesBefore: 0,
  need: 0,
  returns: [],
};

/**
 * Builds a region: one function for some hot code, made of blocks. A block is a tree of instructions, which goes on
 * through jumps, calls and their returns. Within it, a flag is *deferred*: its formula is only noted, and becomes code
 * where it is read or where the block is left. So a flag that the next instruction overwrites costs nothing.
 */
export class RegionBuilder extends Builder {
  /** How many instructions have been translated, with those that are repeated. */
  size = 0;
  private readonly blocks = new Map<number, Block>();
  private readonly registers = new RegisterLocals((type) => this.newLocal(type));
  private block!: Block;
  private path = TOP_OF_BLOCK;
  /** The flags whose first values the block has read, or `undefined` once it may have been left. */
  private flagsRead: Set<number> | undefined;
  /** While it is not zero, what is written takes no effect. */
  private isSkipped: Value = 0;

  constructor(
    runtime: Runtime,
    private readonly plan: Plan,
  ) {
    super(runtime);
  }

  /** Gives the function, and the record of each place at which it can be entered. */
  build(slot: number): { draft: Draft; places: number[] } {
    for (const entry of this.plan.entries) this.blockAt(entry);
    // The map grows while it is walked.
    for (const block of this.blocks.values()) {
      this.begin(block.code);
      this.block = block;
      this.path = TOP_OF_BLOCK;
      this.flagsRead = new Set();
      this.translate(block.record);
      if (!this.hasEnded) this.follow(this.link(Field.Next));
    }
    const { body, places } = layOut(this.runtime, [...this.blocks.values()], this.plan.entries, slot);
    const { dispatcher } = this.runtime;
    const { loading, storing } = this.registers;
    const whole = [dispatcher.takingFuel, loading, body, storing, dispatcher.leavingFuel, getLocal(Local.Record)];
    return { draft: this.draft(whole), places };
  }

  get instruction(): Fetched {
    return this.runtime.records.instruction(this.record)!;
  }

  get location(): number {
    return this.link(Field.Location);
  }

  get nextLocation(): number {
    return this.instruction.next;
  }

  operand(index: number): number {
    return this.link(Field.Operands + 4 * index);
  }

  wideOperand(index: number): Code {
    return i64.constant((BigInt(this.operand(index + 1)) << 32n) | BigInt(this.operand(index) >>> 0));
  }

  read(address: Value, size = 4): Value {
    return this.registers.read(address as number, size);
  }

  write(address: Value, value: Value, size = 4): void {
    const result = select(this.isSkipped, this.read(address, size), value);
    this.emit(this.registers.writing(address as number, size, result));
  }

  readWide(address: Value): Code {
    return this.registers.read(address as number, 8) as Code;
  }

  writeWide(address: Value, value: Code): void {
    const result = select(this.isSkipped, this.readWide(address), value) as Code;
    this.emit(this.registers.writing(address as number, 8, result));
  }

  override flag(address: number): Value {
    this.flagsRead?.add(address);
    return this.path.deferred.get(address) ?? super.flag(address);
  }

  override setFlag(address: number, formula: Value): void {
    if (this.isSkipped !== 0) {
      formula = select(this.isSkipped, this.path.deferred.get(address) ?? this.hold(this.flag(address)), formula);
    }
    if (this.flagsRead?.has(address) === false) this.block.overwrites.add(address);
    this.change({ deferred: new Map(this.path.deferred).set(address, formula) });
  }

  spend(cycles: Value, most = 0): void {
    const { path } = this;
    if (typeof cycles === 'number') {
      this.change({ cycles: path.cycles + cycles, need: path.need + Math.max(0, cycles) });
    } else {
      this.emit(setLocal(Local.Fuel, i64.sub(FUEL, i64.widen(cycles, false))));
      this.change({ need: path.need + most });
    }
    this.block.need = Math.max(this.block.need, this.path.need);
  }

  get remaining(): Code {
    return i64.low(i64.sub(FUEL, i64.constant(this.path.cycles)));
  }

  bailIf(condition: Value): void {
    if (condition === 0) return;
    const { cyclesBefore, instructions } = this.path;
    this.emit(ifThen(condition, this.leaving(this.record | Exit.ToInterpreter, cyclesBefore, instructions - 1)));
  }

  takeJump(): void {
    const { records } = this.runtime;
    const target = this.instruction.target!;
    if (records.zoneOf(target) === records.zoneOf(this.location)) this.follow(this.link(Field.Target));
    else this.jumpTo(target);
  }

  /** A jump over one pure instruction, as in a clamp or a CRC, is made with no branch to mispredict. */
  override takeJumpIf(condition: Value, cycles: number): void {
    const { records } = this.runtime;
    const [next, target] = [this.link(Field.Next), this.link(Field.Target)];
    const isHop =
      this.plan.members.has(next) && records.instruction(next)!.isPure && records.get(next, Field.Next) === target;
    if (!isHop || !this.plan.isTight) return super.takeJumpIf(condition, cycles);
    const before = this.path;
    const isSkipped = this.hold(condition);
    this.isSkipped = isSkipped;
    this.translate(next);
    this.isSkipped = 0;
    const executed = ONE_INSTRUCTION - (this.path.cycles - before.cycles);
    this.emit(
      setLocal(Local.Fuel, i64.add(FUEL, select(isSkipped, i64.constant(-cycles), i64.constant(executed)) as Code)),
    );
    this.change({ cycles: before.cycles, instructions: before.instructions, need: this.path.need + cycles });
    this.block.need = Math.max(this.block.need, this.path.need);
  }

  protected jumpBy(label: symbol, location: Value): void {
    this.flagsRead = undefined;
    const { deferred, cycles, instructions } = this.path;
    this.end([setLocal(Local.Location, location), storing(deferred), burning(cycles, instructions), branch(label)]);
  }

  goOnAfresh(): void {
    this.jumpAfresh(this.link(Field.Next));
  }

  override expectReturn(location: Value): void {
    this.change({ returns: [...this.path.returns, location as number] });
  }

  override returnTo(location: Value): void {
    const { records } = this.runtime;
    const expected = this.path.returns.at(-1);
    this.change({ returns: this.path.returns.slice(0, -1) });
    if (expected !== undefined) {
      this.when(eq(location, expected), () => this.follow(records.at(expected, this.link(Field.Mode))));
    }
    this.jumpTo(location);
  }

  override when(condition: Value, write: () => void): void {
    const before = this.path;
    const otherwise: Code[] = [];
    let after = before;
    this.flagsRead = undefined;
    const inside = this.apart(() => {
      write();
      if (this.hasEnded) return;
      // The two ways meet again, so a flag on which they differ can be deferred no longer.
      const deferred = new Map(before.deferred);
      for (const [address, formula] of this.path.deferred) {
        if (formula === deferred.get(address)) continue;
        this.emit(store(4, address, 0, formula));
        if (deferred.has(address)) otherwise.push(store(4, address, 0, deferred.get(address)!));
        deferred.delete(address);
      }
      this.emit(burning(this.path.cycles - before.cycles, 0));
      after = {
        ...before,
        deferred: this.path.deferred === before.deferred ? before.deferred : deferred,
        need: this.path.need,
      };
    });
    this.path = after;
    this.emit(ifThen(condition, inside, otherwise));
  }

  protected leaveAfterIf(condition: Value): void {
    const { cycles, instructions } = this.path;
    this.emit(ifThen(condition, this.leaving(this.link(Field.Next) | Exit.Disturbed, cycles, instructions)));
  }

  private get record(): number {
    return this.path.records[this.path.records.length - 1];
  }

  private link(field: Field): number {
    return this.runtime.records.get(this.record, field);
  }

  private change(changes: Partial<Path>): void {
    this.path = { ...this.path, ...changes };
  }

  private translate(record: number): void {
    const { records, cycles, instructions } = this.path;
    this.change({ records: [...records, record], cyclesBefore: cycles, instructions: instructions + 1 });
    this.size++;
    this.block.size++;
    this.instruction.translate(this);
  }

  /** Goes on at a record: in this block, for as long as that is allowed. */
  private follow(record: number): void {
    const { members, leaders } = this.plan;
    while (!this.hasEnded) {
      const isFull = this.block.size >= LARGEST_BLOCK || this.path.need >= LONGEST_BLOCK_CYCLES;
      if (isFull || !members.has(record) || leaders.has(record) || this.path.records.includes(record)) {
        return this.jumpAfresh(record);
      }
      this.translate(record);
      record = this.link(Field.Next);
    }
  }

  /** A jump to the top of a block, after a look at the clock; or out of the region. */
  private jumpAfresh(record: number): void {
    const { deferred, cycles, instructions } = this.path;
    if (!this.plan.members.has(record)) return this.end(this.leaving(record, cycles, instructions));
    const target = this.blockAt(record);
    this.block.targets.add(target);
    this.end([
      burning(cycles, instructions),
      jumpToBlock(target, (unneeded) => storing(deferred, unneeded), this.exit),
    ]);
  }

  private blockAt(record: number): Block {
    if (!this.blocks.has(record)) {
      const { records } = this.runtime;
      this.blocks.set(record, new Block(record, records.get(record, Field.Location), records.heatOf(record)));
    }
    return this.blocks.get(record)!;
  }

  private leaving(result: number, cycles: number, instructions: number): Code {
    this.flagsRead = undefined;
    return [setLocal(Local.Record, result), burning(cycles, instructions), branch(this.exit)];
  }

  /** The label of code that stores the flags that are now deferred, and leaves. */
  private get exit(): Label {
    const { deferred } = this.path;
    if (deferred.size === 0) return LEAVE;
    const { exits } = this.block;
    if (!exits.has(deferred)) exits.set(deferred, [storing(deferred), branch(LEAVE)]);
    return deferred;
  }
}

function storing(flags: ReadonlyMap<number, Value>, unneeded?: ReadonlySet<number>): Code {
  const stores: Code[] = [];
  for (const [address, formula] of flags) if (!unneeded?.has(address)) stores.push(store(4, address, 0, formula));
  return stores;
}

function burning(cycles: number, instructions: number): Code {
  const change = instructions * ONE_INSTRUCTION - cycles;
  return change === 0 ? [] : setLocal(Local.Fuel, i64.add(FUEL, i64.constant(change)));
}
