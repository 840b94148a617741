import { hex } from '../../core/hex.ts';
import type { Disassembly } from '../../core/processor.ts';
import type { Arm2Bus } from './bus.ts';
import { isComparison, Kind, Operand, Operation, Shift, type Instruction } from './decode.ts';
import { PC, PC_MASK } from './registers.ts';

const CONDITIONS = 'EQ,NE,CS,CC,MI,PL,VS,VC,HI,LS,GE,LT,GT,LE,,NV'.split(',');
const OPERATIONS = 'AND EOR SUB RSB ADD ADC SBC RSC TST TEQ CMP CMN ORR MOV BIC MVN'.split(' ');
const SHIFTS = 'LSL LSR ASR ROR RRX'.split(' ');
const OPERAND_COLUMN = 7;

/** The mnemonic's stem, the suffix that follows its condition, and the operands. */
type Parts = [stem: string, suffix: string, operands: string];

/** Acorn's syntax, as BBC BASIC's assembler takes it. */
export function disassemble(instruction: Instruction, address: number, bus: Arm2Bus): Disassembly {
  const { kind, word } = instruction;
  const [stem, suffix, operands] = partsOf(instruction, address, bus);
  const mnemonic = stem + (kind === Kind.Undefined ? '' : CONDITIONS[instruction.condition]) + suffix;
  return {
    length: 4,
    bytes: hex(word, 8),
    text: `${mnemonic.padEnd(OPERAND_COLUMN)} ${operands}`,
    isCall: kind === Kind.Swi || (kind === Kind.Branch && instruction.link),
  };
}

function partsOf(instruction: Instruction, address: number, bus: Arm2Bus): Parts {
  const { rd, rn, rm, rs, value, load, status } = instruction;
  const byte = instruction.byte ? 'B' : '';
  switch (instruction.kind) {
    case Kind.Data:
      return dataParts(instruction, address);
    case Kind.Multiply: {
      const registers = instruction.accumulate ? [rd, rm, rs, rn] : [rd, rm, rs];
      return [instruction.accumulate ? 'MLA' : 'MUL', status ? 'S' : '', registers.map(name).join(',')];
    }
    case Kind.Transfer: {
      const suffix = byte + (instruction.translate ? 'T' : '');
      return [load ? 'LDR' : 'STR', suffix, `${name(rd)},${transferAddress(instruction, address)}`];
    }
    case Kind.Block: {
      const order = (instruction.up ? 'I' : 'D') + (instruction.preIndexed ? 'B' : 'A');
      const base = name(rn) + (instruction.writeBack ? '!' : '');
      return [load ? 'LDM' : 'STM', order, `${base},{${registerList(instruction.word)}}${status ? '^' : ''}`];
    }
    case Kind.Branch:
      return [instruction.link ? 'BL' : 'B', '', place(address + value)];
    case Kind.Swap:
      return ['SWP', byte, `${name(rd)},${name(rm)},[${name(rn)}]`];
    case Kind.Swi:
      return ['SWI', '', bus.swiName(value) ?? `&${hex(value)}`];
    case Kind.Coprocessor:
      return coprocessorParts(instruction);
    case Kind.Undefined:
      return ['DCD', '', `&${hex(instruction.word, 8)}`];
  }
}

function dataParts(instruction: Instruction, address: number): Parts {
  const { operation, rd, rn, status, value } = instruction;
  const stem = OPERATIONS[operation];
  const immediate = instruction.operand === Operand.Immediate;
  const second = immediate ? `#${number(value)}` : shiftedRegister(instruction);
  if (isComparison(operation)) return [stem, rd === PC ? 'P' : '', `${name(rn)},${second}`];
  if (immediate && rn === PC && !status && (operation === Operation.Add || operation === Operation.Sub)) {
    return ['ADR', '', `${name(rd)},${place(address + 8 + (operation === Operation.Add ? value : -value))}`];
  }
  const first = operation === Operation.Mov || operation === Operation.Mvn ? '' : `${name(rn)},`;
  return [stem, status ? 'S' : '', `${name(rd)},${first}${second}`];
}

function shiftedRegister({ operand, rm, rs, shift, amount }: Instruction): string {
  if (operand === Operand.Register) return name(rm);
  if (shift === Shift.Rrx) return `${name(rm)},RRX`;
  return `${name(rm)},${SHIFTS[shift]} ${operand === Operand.ShiftedByRegister ? name(rs) : `#${amount}`}`;
}

function transferAddress(instruction: Instruction, address: number): string {
  const { rn, value, up, writeBack } = instruction;
  const sign = up ? '' : '-';
  if (instruction.operand !== Operand.Immediate) return indexed(instruction, sign + shiftedRegister(instruction));
  if (rn === PC && !writeBack) return place(address + 8 + (up ? value : -value));
  return value === 0 && up && !writeBack ? `[${name(rn)}]` : indexed(instruction, `#${sign}${number(value)}`);
}

function indexed({ rn, preIndexed, writeBack }: Instruction, offset: string): string {
  return preIndexed ? `[${name(rn)},${offset}]${writeBack ? '!' : ''}` : `[${name(rn)}],${offset}`;
}

function coprocessorParts(instruction: Instruction): Parts {
  const { word, rd, rn, rm, load } = instruction;
  const unit = `CP${instruction.rs}`;
  if ((word & (1 << 25)) === 0) {
    const offset = `#${instruction.up ? '' : '-'}${number(4 * (word & 0xff))}`;
    return [load ? 'LDC' : 'STC', instruction.byte ? 'L' : '', `${unit},C${rd},${indexed(instruction, offset)}`];
  }
  const rest = `C${rn},C${rm},${(word >>> 5) & 7}`;
  if (word & 0x10) return [load ? 'MRC' : 'MCR', '', `${unit},${(word >>> 21) & 7},${name(rd)},${rest}`];
  return ['CDP', '', `${unit},${(word >>> 20) & 15},C${rd},${rest}`];
}

/** Three or more in a row become a range. */
function registerList(word: number): string {
  const items: string[] = [];
  for (let first = 0; first <= PC; first++) {
    if (((word >>> first) & 1) === 0) continue;
    let last = first;
    while (last + 1 < PC && (word >>> (last + 1)) & 1) last++;
    if (last - first < 2) last = first;
    items.push(last === first ? name(first) : `${name(first)}-${name(last)}`);
    first = last;
  }
  return items.join(',');
}

function name(register: number): string {
  return register === PC ? 'PC' : `R${register}`;
}

function number(value: number): string {
  return value >>> 0 < 10 ? `${value}` : `&${hex(value)}`;
}

function place(address: number): string {
  return `&${hex(address & (PC_MASK | 3), 8)}`;
}
