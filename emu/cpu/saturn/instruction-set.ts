import { hex } from '../../core/hex.ts';
import { Field, lowNibbles } from './fields.ts';
import { Op, PLAIN_COMMANDS } from './operations.ts';
import { A, B, C, D, R0, WIDE_REGISTER_NAMES } from './registers.ts';

/**
 * One encoding of one mnemonic. The interpreter, the disassembler and the assembler all work from these.
 *
 * A pattern has a character for each nibble, in memory order. Upper case is a fixed nibble, and the rest are operands:
 *
 * - `a`, `b`: a field, as 0 to 7 or as 8 to F
 * - `n`: a number from 0 to 15
 * - `m`: a number from 1 to 16, less one
 * - `w`: how many nibbles to transfer, less one
 * - `l`: how many nibbles of constant follow, less one
 * - `k`: a constant or an address
 * - `j`: a jump's offset, from the offset itself
 * - `s`: a call's offset, from the next instruction
 * - `y`: a test's offset, as `j`; zero returns
 */
export interface Form {
  readonly pattern: string;
  readonly mnemonic: string;
  readonly op: Op;
  /** Before any jump that a condition makes, which takes `CYCLES_TO_JUMP` more. */
  readonly cycles: number;
  /** It takes one more cycle for each nibble of its field or constant. */
  readonly perNibble?: boolean;
  readonly x?: number;
  readonly y?: number;
  /** A field that the opcode implies and that source code names all the same. */
  readonly namedField?: Field;
  /** A field that goes without saying. */
  readonly field?: number;
  /** A number that goes without saying. */
  readonly value?: number;
  /** It works, but assemblers choose another encoding for the same words. */
  readonly redundant?: boolean;
}

export const CYCLES_TO_JUMP = 7;
export const LONGEST_INSTRUCTION = 21;

type Details = Omit<Form, 'pattern' | 'mnemonic' | 'op' | 'cycles'>;
type AddForm = (pattern: string, mnemonic: string, op: Op, cycles: number, details?: Details) => void;

/** Not every register has a path to every other: these are the four pairs, in the order of their encoding. */
const PAIRS = [
  [A, B],
  [B, C],
  [C, A],
  [D, C],
];

const nameOf = (register: number): string => WIDE_REGISTER_NAMES[register >> 1];

let forms: Form[] | undefined;

/** Every form. Where two match the same nibbles or the same words, the earlier is meant. */
export function instructionSet(): readonly Form[] {
  if (forms) return forms;
  const all: Form[] = [];
  const add: AddForm = (pattern, mnemonic, op, cycles, details) => {
    // Written out in full, so that all forms have one shape.
    const { perNibble, x, y, namedField, field, value, redundant } = details ?? {};
    all.push({ pattern, mnemonic, op, cycles, perNibble, x, y, namedField, field, value, redundant });
  };
  for (const family of [jumps, arithmetic, transfers, accumulators, status, system]) family(add);
  return (forms = all);
}

function jumps(add: AddForm): void {
  add('00', 'RTNSXM', Op.ReturnModuleMissing, 9);
  add('01', 'RTN', Op.Return, 9);
  add('02', 'RTNSC', Op.ReturnWithCarry, 9, { y: 1 });
  add('03', 'RTNCC', Op.ReturnWithCarry, 9, { y: 0 });
  add('400', 'RTNC', Op.IfCarry, 3, { y: 1 });
  add('500', 'RTNNC', Op.IfCarry, 3, { y: 0 });
  add('4jj', 'GOC', Op.IfCarry, 3, { y: 1 });
  add('5jj', 'GONC', Op.IfCarry, 3, { y: 0 });
  add('6jjj', 'GOTO', Op.Jump, 11);
  add('8Cjjjj', 'GOLONG', Op.Jump, 14);
  add('8Dkkkkk', 'GOVLNG', Op.Jump, 14);
  add('7sss', 'GOSUB', Op.Call, 12);
  add('8Essss', 'GOSUBL', Op.Call, 15);
  add('8Fkkkkk', 'GOSBVL', Op.Call, 15);
  add('06', 'RSTK=C', Op.Push, 8);
  add('07', 'C=RSTK', Op.Pop, 8);
}

function arithmetic(add: AddForm): void {
  /** Each group has a prefix that takes a field, and another for the A field alone. */
  const groups = { C: 'Aa', D: 'Ab', E: 'Ba', F: 'Bb', '8A': '9a', '8B': '9b', '0EF': '0Ea' };

  PAIRS.forEach(([first, second], pair) => {
    const [r, s] = [nameOf(first), nameOf(second)];
    const both = (group: keyof typeof groups, row: number, mnemonic: string, op: Op, x = first, y = second): void => {
      const isTest = mnemonic[0] === '?';
      const tail = hex(row * 4 + pair) + (isTest ? 'yy' : '');
      const [cycles, cyclesForA] = isTest ? [6, 11] : group === '0EF' ? [4, 9] : [3, 7];
      add(group + tail, mnemonic, op, cyclesForA, { x, y, namedField: Field.A });
      add(groups[group] + tail, mnemonic, op, cycles, { x, y, perNibble: true });
    };
    both('C', 0, `${r}=${r}+${s}`, Op.Add);
    both('C', 1, `${r}=${r}+${r}`, Op.Add, first, first);
    both('C', 2, `${s}=${s}+${r}`, Op.Add, second, first);
    both('C', 3, `${r}=${r}-1`, Op.Decrement);
    both('D', 0, `${r}=0`, Op.Clear);
    both('D', 1, `${r}=${s}`, Op.Copy);
    both('D', 2, `${s}=${r}`, Op.Copy, second, first);
    both('D', 3, `${r < s ? r + s : s + r}EX`, Op.Exchange);
    both('E', 0, `${r}=${r}-${s}`, Op.Subtract);
    both('E', 1, `${r}=${r}+1`, Op.Increment);
    both('E', 2, `${s}=${s}-${r}`, Op.Subtract, second, first);
    both('E', 3, `${r}=${s}-${r}`, Op.SubtractFrom);
    both('F', 0, `${r}SL`, Op.ShiftLeft);
    both('F', 1, `${r}SR`, Op.ShiftRight);
    both('F', 2, `${r}=-${r}`, Op.Negate);
    both('F', 3, `${r}=-${r}-1`, Op.Complement);
    both('8A', 0, `?${r}=${s}`, Op.IfEqual);
    both('8A', 1, `?${r}#${s}`, Op.IfUnequal);
    both('8A', 2, `?${r}=0`, Op.IfZero);
    both('8A', 3, `?${r}#0`, Op.IfNonZero);
    both('8B', 0, `?${r}>${s}`, Op.IfGreater);
    both('8B', 1, `?${r}<${s}`, Op.IfLess);
    both('8B', 2, `?${r}>=${s}`, Op.IfNotLess);
    both('8B', 3, `?${r}<=${s}`, Op.IfNotGreater);
    both('0EF', 0, `${r}=${r}&${s}`, Op.And);
    both('0EF', 1, `${s}=${s}&${r}`, Op.And, second, first);
    both('0EF', 2, `${r}=${r}!${s}`, Op.Or);
    both('0EF', 3, `${s}=${s}!${r}`, Op.Or, second, first);

    const x = first;
    add(`81${hex(pair)}`, `${r}SLC`, Op.RotateLeft, 21, { x });
    add(`81${hex(pair + 4)}`, `${r}SRC`, Op.RotateRight, 21, { x });
    add(`81${hex(pair + 12)}`, `${r}SRB`, Op.ShiftRightBit, 20, { x, field: Field.W });
    add(`81${hex(pair + 12)}`, `${r}SRB.F`, Op.ShiftRightBit, 20, { x, namedField: Field.W });
    add(`8197${hex(pair)}`, `${r}SRB.F`, Op.ShiftRightBit, 20, { x, namedField: Field.W, redundant: true });
    withAnyField(add, `818a${hex(pair)}m`, `${r}=${r}+CON`, Op.AddConstant, 5, { x, perNibble: true });
    withAnyField(add, `818a${hex(pair + 8)}m`, `${r}=${r}-CON`, Op.SubtractConstant, 5, { x, perNibble: true });
    withAnyField(add, `819a${hex(pair)}`, `${r}SRB.F`, Op.ShiftRightBit, 20, { x });
  });
}

/** Adds a form whose field nibble may also be F, for the A field. */
function withAnyField(add: AddForm, ...[pattern, mnemonic, op, cycles, details]: Parameters<AddForm>): void {
  add(pattern, mnemonic, op, cycles, details);
  add(pattern.replace('a', 'F'), mnemonic, op, cycles, { ...details, namedField: Field.A });
}

/** Only A and C reach the scratch registers, the data pointers and memory. */
function transfers(add: AddForm): void {
  [A, C].forEach((x, isC) => {
    const r = nameOf(x);
    // The three spare register numbers wrap round to R1, R2 and R3.
    [0, 1, 2, 3, 4, 1, 2, 3].forEach((number, code) => {
      const scratch = R0 + 2 * number;
      const moves: [string, Op, Details][] = [
        [`R${number}=${r}`, Op.Copy, { x: scratch, y: x, redundant: code > 4 }],
        [`${r}=R${number}`, Op.Copy, { x, y: scratch, redundant: code > 4 }],
        [`${r}R${number}EX`, Op.Exchange, { x, y: scratch, redundant: code > 4 }],
      ];
      moves.forEach(([mnemonic, op, details], kind) => {
        const tail = `${kind}${hex(isC * 8 + code)}`;
        add(`1${tail}`, mnemonic, op, 19, { ...details, field: Field.W });
        add(`1${tail}`, `${mnemonic}.F`, op, 19, { ...details, namedField: Field.W });
        add(`81A7${tail}`, `${mnemonic}.F`, op, 22, { ...details, namedField: Field.W, redundant: true });
        withAnyField(add, `81Aa${tail}`, `${mnemonic}.F`, op, 6, { ...details, perNibble: true });
      });
    });

    for (const y of [0, 1]) {
      const code = (row: number): string => hex(isC * 4 + row + y);
      add(`13${code(0)}`, `D${y}=${r}`, Op.PointerCopy, 8, { x, y, field: Field.A });
      add(`13${code(2)}`, `${r}D${y}EX`, Op.PointerExchange, 8, { x, y, field: Field.A });
      add(`13${code(8)}`, `D${y}=${r}S`, Op.PointerCopy, 7, { x, y, field: lowNibbles(4) });
      add(`13${code(10)}`, `${r}D${y}XS`, Op.PointerExchange, 7, { x, y, field: lowNibbles(4) });
      for (const isLoad of [0, 1]) {
        const [mnemonic, op] = isLoad ? [`${r}=DAT${y}`, Op.Load] : [`DAT${y}=${r}`, Op.Store];
        const [low, high] = [code(isLoad * 2), code(isLoad * 2 + 8)];
        add(`14${low}`, mnemonic, op, 17 + isLoad, { x, y, namedField: Field.A });
        add(`14${high}`, mnemonic, op, 14 + isLoad, { x, y, namedField: Field.B });
        add(`15${low}6`, mnemonic, op, 18 + isLoad, { x, y, namedField: Field.B, redundant: true });
        add(`15${low}F`, mnemonic, op, 21 + isLoad, { x, y, namedField: Field.A, redundant: true });
        add(`15${low}a`, mnemonic, op, 16 + isLoad, { x, y, perNibble: true });
        add(`15${high}w`, mnemonic, op, 15 + isLoad, { x, y, perNibble: true });
      }
    }
  });

  for (const y of [0, 1]) {
    add(`1${'67'[y]}m`, `D${y}=D${y}+`, Op.PointerAdd, 7, { y });
    add(`1${'8C'[y]}m`, `D${y}=D${y}-`, Op.PointerSubtract, 7, { y });
    [2, 4, 5].forEach((count, index) => {
      const pattern = `1${hex(9 + y * 4 + index)}${'k'.repeat(count)}`;
      add(pattern, `D${y}=(${count})`, Op.PointerConstant, 2 + count, { y, field: lowNibbles(count) });
    });
  }
}

/** What else A and C alone can do. */
function accumulators(add: AddForm): void {
  add('8082l', 'LAHEX', Op.LoadConstant, 6, { x: A, perNibble: true });
  add('3l', 'LCHEX', Op.LoadConstant, 3, { x: C, perNibble: true });
  [A, C].forEach((x, isC) => {
    const r = nameOf(x);
    for (const y of [0, 1]) {
      add(`808${hex(4 + isC * 4 + y)}n`, `${r}BIT=${y}`, y ? Op.SetBit : Op.ClearBit, 6, { x });
      add(`808${hex(6 + isC * 4 + y)}nyy`, `?${r}BIT=${y}`, Op.IfBit, 9, { x, y });
    }
    add(`808${'CE'[isC]}`, `PC=(${r})`, Op.JumpIndirect, 23, { x });
    add(`81B${2 + isC}`, `PC=${r}`, Op.JumpToRegister, 16, { x });
    add(`81B${4 + isC}`, `${r}=PC`, Op.ReadPc, 9, { x });
    add(`81B${6 + isC}`, `${r}PCEX`, Op.ExchangePc, 16, { x });
    add(`80${2 + isC}`, `${r}=IN`, Op.Input, 7, { x });
  });
}

function status(add: AddForm): void {
  add('04', 'SETHEX', Op.SetMode, 3, { y: 0 });
  add('05', 'SETDEC', Op.SetMode, 3, { y: 1 });
  add('08', 'CLRST', Op.ClearStatus, 6);
  add('09', 'C=ST', Op.ReadStatus, 6);
  add('0A', 'ST=C', Op.WriteStatus, 6);
  add('0B', 'CSTEX', Op.ExchangeStatus, 6);
  for (const y of [0, 1]) {
    add(`8${4 + y}n`, `ST=${y}`, Op.SetStatus, 4, { y });
    add(`8${6 + y}nyy`, `?ST=${y}`, Op.IfStatus, 7, { y });
    add(`8${8 + y}nyy`, `?P${'#='[y]}`, Op.IfP, 6, { y });
  }

  ['XM', 'SB', 'SR', 'MP'].forEach((flag, bit) => {
    const value = 1 << bit;
    add(`82${value}`, `${flag}=0`, Op.ClearHardware, 3, { value });
    add(`83${value}yy`, `?${flag}=0`, Op.IfHardwareClear, 6, { value });
  });
  add('820', 'NOP3', Op.ClearHardware, 3, { value: 0 });
  add('82F', 'CLRHST', Op.ClearHardware, 3, { value: 15 });
  add('82n', 'HS=0', Op.ClearHardware, 3);
  add('83nyy', '?HS=0', Op.IfHardwareClear, 6);

  add('2n', 'P=', Op.SetP, 2);
  add('0C', 'P=P+1', Op.IncrementP, 3);
  add('0D', 'P=P-1', Op.DecrementP, 3);
  add('809', 'C+P+1', Op.AddP, 8);
  add('80Cn', 'C=P', Op.ReadP, 6);
  add('80Dn', 'P=C', Op.WriteP, 6);
  add('80Fn', 'CPEX', Op.ExchangeP, 6);
}

function system(add: AddForm): void {
  add('0F', 'RTI', Op.ReturnFromInterrupt, 9);
  add('800', 'OUT=CS', Op.Output, 4, { value: 0xf });
  add('801', 'OUT=C', Op.Output, 6, { value: 0xfff });
  add('806', 'C=ID', Op.Identify, 11);
  add('807', 'SHUTDN', Op.Shutdown, 5);
  add('8080', 'INTON', Op.MaskKeys, 5, { y: 1 });
  add('808F', 'INTOFF', Op.MaskKeys, 5, { y: 0 });
  add('80E', 'SREQ?', Op.PollService, 7);
  const command = (pattern: string, name: (typeof PLAIN_COMMANDS)[number], cycles: number): void =>
    add(pattern, name, Op.Command, cycles, { y: PLAIN_COMMANDS.indexOf(name) });
  command('804', 'UNCNFG', 12);
  command('805', 'CONFIG', 11);
  command('80A', 'RESET', 6);
  command('80810', 'RSI', 6);
  command('8083', 'BUSCB', 10);
  command('80B', 'BUSCC', 6);
  command('808D', 'BUSCD', 10);
}
