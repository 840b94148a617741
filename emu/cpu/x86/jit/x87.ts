import type { Register } from '../../../jit/parts.ts';
import type { Helper } from '../../../jit/front-end.ts';
import {
  add,
  and,
  bit,
  f64,
  isZero,
  load,
  not,
  or,
  select,
  shl,
  shr,
  signed,
  store,
  Type,
  type Code,
  type Value,
} from '../../../jit/wasm.ts';
import { Kind, Op, type Instruction, type Operand } from '../instruction.ts';
import { Word } from '../registers.ts';
import { CONSTANTS } from '../x87/execute.ts';
import { Status, X87Word } from '../x87/registers.ts';
import type { State } from './state.ts';

const ROUNDING_SHIFT = 10;

/** The x87 of a region that is being compiled. Its ring of values stays in memory, and the ring's top in a local. */
export class X87 {
  /** `computeFunction` runs one of the operations that WebAssembly lacks. */
  constructor(
    private readonly state: State,
    private readonly computeFunction: Helper,
  ) {}

  translate(instruction: Instruction): boolean {
    const { op, target, source } = instruction;
    const isWide = ({ kind, size }: Operand): boolean =>
      size > (kind === Kind.Real ? 8 : kind === Kind.Memory ? 4 : 10);
    if (isWide(target) || isWide(source)) return false;
    if (op <= Op.Fcomi) this.combine(op, target.value, this.operand(instruction, source));
    else if (op >= Op.Fscale && op <= Op.Fyl2xp1) this.callFunction(op);
    else if (!this.translateOther(instruction)) return false;
    for (let count = instruction.pops; count > 0; count--) {
      this.setUsed(0, false);
      this.moveTop(1);
    }
    return true;
  }

  private translateOther(instruction: Instruction): boolean {
    const { state } = this;
    const { op, target, source, condition } = instruction;
    const change = (formula: (value: Code) => Code): void => this.set(0, formula(this.get(0)));
    if (op === Op.Fld) this.push(this.operand(instruction, target));
    else if (op === Op.Fconstant) this.push(f64.constant(CONSTANTS[condition]));
    else if (op === Op.Fst || op === Op.Fisttp) this.store(instruction);
    else if (op === Op.Fchs) change(f64.negate);
    else if (op === Op.Fabs) change(f64.abs);
    else if (op === Op.Fsqrt) change(f64.sqrt);
    else if (op === Op.Frndint) change((value) => this.rounded(value));
    else if (op === Op.Ftst) this.combine(Op.Fcom, 0, f64.constant(0));
    else if (op === Op.Fldcw) this.setWord(X87Word.Control, state.place(instruction, target).read());
    else if (op === Op.Fnstcw) state.place(instruction, target, true).write(this.word(X87Word.Control));
    else if (op === Op.Ffree) this.setUsed(target.value, false);
    else if (op === Op.Fdecstp || op === Op.Fincstp) this.moveTop(op === Op.Fincstp ? 1 : -1);
    else if (op === Op.Fcmov)
      change((value) => select(state.flags.holds(condition), this.get(source.value), value) as Code);
    else if (op === Op.Fxch) {
      const [top, other] = [this.get(0), this.get(target.value)];
      this.set(0, other);
      this.set(target.value, top);
    } else if (op === Op.Fnstsw) {
      state.place(instruction, target, true).write(or(this.word(X87Word.Status), shl(this.word(X87Word.Top), 11)));
    } else if (op === Op.Fninit) {
      for (const word of [X87Word.Top, X87Word.Used, X87Word.Status]) this.setWord(word, 0);
      this.setWord(X87Word.Control, 0x037f);
    } else return op === Op.Fnop;
    return true;
  }

  private combine(op: Op, index: number, operand: Code): void {
    const { builder, flags } = this.state;
    const isReversed = op === Op.Fsubr || op === Op.Fdivr;
    const [left, right] = isReversed ? [operand, this.get(index)] : [this.get(index), operand];
    // Division by zero sets a status bit.
    if (op === Op.Fdiv || op === Op.Fdivr) builder.bailIf(f64.eq(right, f64.constant(0)));
    if (op < Op.Fcom) {
      return this.set(index, [f64.add, f64.mul, f64.sub, f64.sub, f64.divide, f64.divide][op - Op.Fadd](left, right));
    }
    const equalOrUnordered = select(f64.eq(left, right), Status.C3, Status.C3 | Status.C2 | Status.C0);
    const conditions = select(f64.less(right, left), 0, select(f64.less(left, right), Status.C0, equalOrUnordered));
    if (op === Op.Fcom)
      return this.setWord(X87Word.Status, or(and(this.word(X87Word.Status), ~Status.Conditions), conditions));
    flags.lowByte = builder.hold(shr(conditions, 8));
    flags.set(Word.Overflow, 0);
  }

  private operand(instruction: Instruction, { kind, size, value }: Operand): Code {
    if (kind === Kind.Stack) return this.get(value);
    const bits = load(size, this.state.reachOperand(instruction, size, false));
    const number =
      kind === Kind.Memory ? f64.fromInteger(signed(bits, size)) : size === 4 ? f64.fromSingleBits(bits) : bits;
    return this.state.builder.hold(number, Type.F64);
  }

  private store(instruction: Instruction): void {
    const { builder } = this.state;
    const { kind, size, value: index } = instruction.target;
    const value = this.get(0);
    if (kind === Kind.Stack) {
      this.set(index, value);
      return this.setUsed(index, true);
    }
    const address = this.state.reachOperand(instruction, size, true);
    if (kind === Kind.Real) {
      // The interpreter knows the bits of a NaN, and how to round a single in the other three ways.
      builder.bailIf(or(f64.ne(value, value), and(this.word(X87Word.Control), size === 4 ? 3 << ROUNDING_SHIFT : 0)));
      return builder.emit(store(size, address, 0, size === 4 ? f64.toSingleBits(value) : value));
    }
    const limit = size === 2 ? 0x8000 : 0x8000_0000;
    const integer = builder.hold(instruction.op === Op.Fisttp ? f64.trunc(value) : this.rounded(value), Type.F64);
    const fits = builder.hold(and(f64.atMost(f64.constant(-limit), integer), f64.less(integer, f64.constant(limit))));
    builder.emit(store(size, address, 0, select(fits, f64.toInteger(integer), -limit)));
    this.setWord(X87Word.Status, or(this.word(X87Word.Status), isZero(fits)));
  }

  private rounded(value: Code): Code {
    const control = this.word(X87Word.Control);
    const [isOdd, isHigh] = [bit(control, ROUNDING_SHIFT), bit(control, ROUNDING_SHIFT + 1)];
    const upOrTowardZero = select(isOdd, f64.trunc(value), f64.ceil(value));
    return select(isHigh, upOrTowardZero, select(isOdd, f64.floor(value), f64.nearest(value))) as Code;
  }

  private callFunction(op: Op): void {
    const { builder } = this.state;
    const shared = [X87Word.Top, X87Word.Used, X87Word.Status].map((word) => this.register(word));
    for (const register of shared) builder.emit(register.storing);
    builder.callHelper(this.computeFunction, op);
    for (const register of shared) builder.set(register, load(4, register.address));
  }

  private get(index: number): Code {
    const { builder, cpu } = this.state;
    return builder.hold(load(8, shl(this.physical(index), 3), cpu.x87.values.byteOffset), Type.F64);
  }

  private set(index: number, value: Code): void {
    const { builder, cpu } = this.state;
    builder.emit(store(8, shl(this.physical(index), 3), cpu.x87.values.byteOffset, value));
  }

  private push(value: Code): void {
    this.moveTop(-1);
    this.setUsed(0, true);
    this.set(0, value);
  }

  private moveTop(by: number): void {
    this.setWord(X87Word.Top, this.physical(by));
  }

  private setUsed(index: number, isUsed: boolean): void {
    const [used, mask] = [this.word(X87Word.Used), shl(1, this.physical(index))];
    this.setWord(X87Word.Used, isUsed ? or(used, mask) : and(used, not(mask)));
  }

  private physical(index: number): Value {
    return index === 0 ? this.word(X87Word.Top) : and(add(this.word(X87Word.Top), index), 7);
  }

  private word(word: X87Word): Value {
    return this.state.builder.get(this.register(word));
  }

  private setWord(word: X87Word, value: Value): void {
    this.state.builder.set(this.register(word), value);
  }

  private register(word: X87Word): Register {
    return this.state.builder.register(this.state.cpu.x87.words.byteOffset + 4 * word);
  }
}
