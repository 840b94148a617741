import { Builder, LEAVE, LOOK_UP } from './builder.ts';
import { decide, type Case } from './decisions.ts';
import { Exit, Local, ONE_INSTRUCTION, Shared, SLOT_SHIFT, type Draft } from './dispatcher.ts';
import type { Part } from './encoding.ts';
import type { Fetched } from './front-end.ts';
import { Field, Note } from './records.ts';
import {
  add,
  below,
  isZero,
  block,
  branch,
  branchIf,
  getLocal,
  i64,
  less,
  load,
  loop,
  or,
  sequence,
  setLocal,
  store,
  sub,
  Type,
  type Code,
  type Value,
} from './wasm.ts';

const RECORD = getLocal(Local.Record);
const PLACE = getLocal(Local.Place);
const FUEL = getLocal(Local.Fuel);
const AGAIN = Symbol('again');
const BAIL = Symbol('bail');
const ELSEWHERE = Symbol('elsewhere');
const GO_ON = Symbol('go on');

/** Builds a set of handlers as one function: an interpreter that goes from record to record, with a case for each shape. */
export class HandlerBuilder extends Builder {
  private readonly handlers: Case[] = [];
  private readonly fuelBefore = this.newLocal(Type.I64);
  private example!: Fetched;
  private leavesZone = false;

  /** Adds the handler for a shape, and gives its place in the set; or `undefined` if the front end has none. */
  add(example: Fetched, leavesZone: boolean, weight: number): number | undefined {
    const code: Part[] = [];
    this.begin(code);
    this.example = example;
    this.leavesZone = leavesZone;
    if (!example.translate(this)) return undefined;
    if (!this.hasEnded) this.goOnAfresh();
    return this.handlers.push({ code, weight }) - 1;
  }

  finish(slot: number, isMain: boolean): Draft {
    const { dispatcher, records } = this.runtime;
    const countBefore = this.newLocal(Type.I32);
    const count = i64.high(i64.add(FUEL, i64.constant(ONE_INSTRUCTION / 2)));
    const entering = [
      branchIf(below(this.handlers.length - 1, PLACE), ELSEWHERE),
      store(4, RECORD, Field.Heat, add(load(4, RECORD, Field.Heat), 1)),
      setLocal(this.fuelBefore, FUEL),
    ];
    // Near the end of a slice, a region would only hand its record back.
    const elsewhere = [
      branchIf(isZero(load(4, dispatcher.addressOf(Shared.IsEnding))), LEAVE),
      setLocal(Local.Place, sub(load(4, records.notesOf(RECORD), Note.Handler), slot << SLOT_SHIFT)),
      branchIf(below(PLACE, this.handlers.length), AGAIN),
      branch(LEAVE),
    ];
    const pass = sequence(
      [entering, decide(PLACE, this.handlers)],
      [
        [ELSEWHERE, elsewhere],
        [
          BAIL,
          [
            setLocal(Local.Fuel, getLocal(this.fuelBefore)),
            setLocal(Local.Record, or(RECORD, Exit.ToInterpreter)),
            branch(LEAVE),
          ],
        ],
        [LOOK_UP, records.lookUp(Local.Location, Local.Record)],
        [
          GO_ON,
          [
            setLocal(Local.Fuel, i64.add(FUEL, i64.constant(ONE_INSTRUCTION))),
            setLocal(Local.Place, sub(load(4, RECORD, Field.Run), slot << SLOT_SHIFT)),
            branchIf(less(0, i64.low(FUEL)), AGAIN),
          ],
        ],
      ],
    );
    return this.draft([
      dispatcher.takingFuel,
      setLocal(countBefore, count),
      block(LEAVE, loop(AGAIN, pass)),
      dispatcher.leavingFuel,
      dispatcher.count(Shared.Handled, sub(count, getLocal(countBefore))),
      isMain ? [] : dispatcher.count(Shared.Strays),
      RECORD,
    ]);
  }

  get instruction(): Fetched {
    return this.example;
  }

  get location(): Value {
    return load(4, RECORD, Field.Location);
  }

  get nextLocation(): Value {
    return load(4, load(4, RECORD, Field.Next), Field.Location);
  }

  operand(index: number): Value {
    return load(4, RECORD, Field.Operands + 4 * index);
  }

  wideOperand(index: number): Code {
    return i64.load(RECORD, Field.Operands + 4 * index);
  }

  read(address: Value, size = 4): Value {
    return load(size, address);
  }

  write(address: Value, value: Value, size = 4): void {
    this.emit(store(size, address, 0, value));
  }

  readWide(address: Value): Code {
    return i64.load(address);
  }

  writeWide(address: Value, value: Code): void {
    this.emit(i64.store(address, value));
  }

  spend(cycles: Value): void {
    if (cycles !== 0) this.emit(setLocal(Local.Fuel, i64.sub(FUEL, i64.widen(cycles, true))));
  }

  get remaining(): Code {
    return i64.low(FUEL);
  }

  bailIf(condition: Value): void {
    if (condition !== 0) this.emit(branchIf(condition, BAIL));
  }

  takeJump(): void {
    const target = load(4, RECORD, Field.Target);
    if (this.leavesZone) this.jumpTo(load(4, target, Field.Location));
    else this.end([setLocal(Local.Record, target), branch(GO_ON)]);
  }

  protected jumpBy(_label: symbol, location: Value): void {
    this.end([setLocal(Local.Location, location), branch(LOOK_UP)]);
  }

  goOnAfresh(): void {
    this.end([setLocal(Local.Record, load(4, RECORD, Field.Next)), branch(GO_ON)]);
  }

  protected leaveAfterIf(condition: Value): void {
    this.when(condition, () =>
      this.end([
        setLocal(Local.Fuel, i64.add(FUEL, i64.constant(ONE_INSTRUCTION))),
        setLocal(Local.Record, or(load(4, RECORD, Field.Next), Exit.Disturbed)),
        branch(LEAVE),
      ]),
    );
  }
}
