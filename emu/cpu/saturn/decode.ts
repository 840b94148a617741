import { ADDRESS_MASK } from './bus.ts';
import { Field, lowNibbles, widthOfField } from './fields.ts';
import { instructionSet, type Form } from './instruction-set.ts';
import { Op } from './operations.ts';

/** The target of a conditional jump whose offset is zero: it returns instead. */
export const RETURNS = -1;

export interface Instruction {
  readonly form: Form;
  length: number;
  /** For a constant, the field that it would fill if P were 0. */
  field: number;
  /** A number, an address, or the low eight nibbles of a constant. */
  value: number;
  /** The high nibbles of a constant, or where a conditional jump goes. */
  extra: number;
}

export type NibbleSource = (address: number) => number;

interface Matcher {
  readonly mask: number;
  readonly bits: number;
  readonly form: Form;
  readonly operands: readonly Operand[];
}

/** A run of one lower-case letter in a pattern. */
interface Operand {
  readonly letter: string;
  readonly start: number;
  readonly count: number;
}

/** No form has a fixed nibble beyond these. */
const OPCODE_NIBBLES = 6;

/** By their first two nibbles. Each list is made when it is first wanted. */
const matchersByByte: (Matcher[] | undefined)[] = Array(256).fill(undefined);
let allMatchers: Matcher[] | undefined;

/** The instruction at an address, or `undefined` if the nibbles there are none. */
export function decode(peek: NibbleSource, address: number): Instruction | undefined {
  const matcher = matcherFor(read(peek, address, OPCODE_NIBBLES));
  if (!matcher) return undefined;

  const { form, operands } = matcher;
  const { pattern } = form;
  const field = form.namedField ?? form.field ?? Field.W;
  const instruction: Instruction = { form, length: pattern.length, field, value: form.value ?? 0, extra: RETURNS };
  for (let index = 0; index < operands.length; index++) {
    const { letter, start, count } = operands[index];
    const operand = read(peek, address + start, count);
    const offset = (operand << (32 - count * 4)) >> (32 - count * 4);
    const target = (address + start + (letter === 's' ? count : 0) + offset) & ADDRESS_MASK;
    if (letter === 'a' || letter === 'b') instruction.field = operand & 7;
    else if (letter === 'n' || letter === 'k') instruction.value = operand;
    else if (letter === 'm') instruction.value = operand + 1;
    else if (letter === 'w' || letter === 'l') instruction.field = lowNibbles(operand + 1);
    else if (letter === 'y' || form.op === Op.IfCarry) instruction.extra = offset === 0 ? RETURNS : target;
    else instruction.value = target;
  }
  if (form.op === Op.LoadConstant) {
    const count = widthOf(instruction);
    instruction.value = read(peek, address + pattern.length, Math.min(count, 8));
    instruction.extra = read(peek, address + pattern.length + 8, count - 8);
    instruction.length += count;
  }
  return instruction;
}

/** It jumps or returns under a condition. */
export function isTest({ op, pattern }: Form): boolean {
  return op === Op.IfCarry || pattern.endsWith('y');
}

/** How many nibbles it works on, if P is 0. */
export function widthOf(instruction: Instruction): number {
  return widthOfField(instruction.field, 0);
}

function read(peek: NibbleSource, address: number, count: number): number {
  let value = 0;
  for (let index = 0; index < count; index++) value |= peek((address + index) & ADDRESS_MASK) << (index * 4);
  return value;
}

function matcherFor(opcode: number): Matcher | undefined {
  const matchers = (matchersByByte[opcode & 0xff] ??= matchersStarting(opcode & 0xff));
  for (let index = 0; index < matchers.length; index++) {
    if ((opcode & matchers[index].mask) === matchers[index].bits) return matchers[index];
  }
  return undefined;
}

function matchersStarting(byte: number): Matcher[] {
  allMatchers ??= instructionSet().map(matcherOf);
  return allMatchers.filter(({ mask, bits }) => (byte & mask) === (bits & 0xff));
}

function matcherOf(form: Form): Matcher {
  const { pattern } = form;
  const operands: Operand[] = [];
  let mask = 0;
  let bits = 0;
  for (let start = 0; start < pattern.length; start++) {
    const letter = pattern[start];
    const isFixed = letter < 'a';
    mask |= (isFixed ? 15 : letter === 'a' || letter === 'b' ? 8 : 0) << (4 * start);
    bits |= (isFixed ? parseInt(letter, 16) : letter === 'b' ? 8 : 0) << (4 * start);
    if (isFixed || letter === pattern[start - 1]) continue;
    operands.push({ letter, start, count: pattern.lastIndexOf(letter) + 1 - start });
  }
  return { mask, bits, form, operands };
}

/** What an instruction costs, unless it is a test that jumps. */
export function cyclesOf(instruction: Instruction, p: number): number {
  const { form, field } = instruction;
  return form.cycles + (form.perNibble ? widthOf(instruction) + (field === Field.WP ? p : 0) : 0);
}
