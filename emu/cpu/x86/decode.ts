import type { Model, Size } from './bus.ts';
import { ESCAPED, formTable, type Form } from './forms.ts';
import { Access, Instruction, Kind, NO_OPERAND, Op, Operand } from './instruction.ts';
import { Segment, SEGMENT_REGISTERS, Word } from './registers.ts';
import { TIMINGS } from './timing.ts';
import { Family, Preload, TRAITS } from './traits.ts';

export const LONGEST_INSTRUCTION = 15;
const LONGEST_ON_THE_286 = 10;

/** The base and index of each 16-bit addressing mode. */
const BASES = [Word.BX, Word.BX, Word.BP, Word.BP, Word.SI, Word.DI, Word.BP, Word.BX];
const INDEXES = [Word.SI, Word.DI, Word.SI, Word.DI, Word.Zero, Word.Zero, Word.Zero, Word.Zero];

const TARGET_ACCESS: Readonly<Record<Preload, Access>> = {
  [Preload.Never]: Access.AddressOnly,
  [Preload.IfSource]: Access.AddressOnly,
  [Preload.Always]: Access.Target,
  [Preload.ToUpdate]: Access.Update,
};

/** By size, then by number. */
const REGISTERS = [0, 1, 2, 3, 4].map((size) =>
  Array.from({ length: 8 }, (_, number) =>
    size === 1
      ? new Operand(Kind.Register, 1, 0, number & 3, number & 4 ? 8 : 0)
      : new Operand(Kind.Register, size, 0, number),
  ),
);
const MEMORY = [0, 1, 2, 3, 4].map((size) => new Operand(Kind.Memory, size));
const SEGMENTS = SEGMENT_REGISTERS.map((_, segment) => new Operand(Kind.Segment, 2, 0, Word.Selectors + segment));

/** Turns bytes into instructions, for the interpreter, the compiler and the disassembler alike. */
export class Decoder {
  private instruction = new Instruction();
  private position = 0;
  private opcode = 0;
  private modrm = 0;
  private operandSize: Size = 2;

  constructor(
    private readonly bytes: Uint8Array,
    /** Applied to each address. The A20 gate changes it. */
    public addressMask: number,
    private readonly model: Model,
    private readonly hasProtection = false,
  ) {}

  /** The same decoder, for other bytes. */
  over(bytes: Uint8Array): Decoder {
    return new Decoder(bytes, -1, this.model, this.hasProtection);
  }

  /** Bytes that make no instruction give one that faults. Its length covers all that were looked at. */
  decode(address: number, isWide = false): Instruction {
    const instruction = (this.instruction = new Instruction());
    this.position = address;
    this.operandSize = isWide ? 4 : 2;
    if (isWide) instruction.codeMask = instruction.addressMask = -1;
    const override = this.readPrefixes(address + LONGEST_INSTRUCTION, isWide);
    if (this.operandSize === 4) instruction.jumpMask = instruction.codeMask;
    const form = this.readForm();
    const cycles = form?.cycles[this.model];
    if (form && cycles) this.readOperands(form, cycles);
    else if (form) instruction.op = Op.Needs386;
    if (override !== undefined) instruction.segment = override;
    instruction.hasOverride = override !== undefined;
    instruction.length = this.position - address;

    const longest = this.model === '286' ? LONGEST_ON_THE_286 : LONGEST_INSTRUCTION;
    if (instruction.length > longest) return faulty(Op.TooLong, longest + 1);
    return instruction.op === Op.Invalid ? faulty(Op.Invalid, instruction.length) : instruction;
  }

  /** Leaves the opcode's first byte in `opcode`, and returns the segment override. */
  private readPrefixes(limit: number, isWide: boolean): Segment | undefined {
    const { instruction } = this;
    const is386 = this.model === '386';
    let override: Segment | undefined;
    for (;;) {
      const byte = (this.opcode = this.next());
      if (this.position > limit) return override;
      if ((byte & 0xe7) === 0x26) override = (byte >> 3) & 3;
      else if (byte === 0xf2 || byte === 0xf3) instruction.repeat = byte;
      else if (byte === 0xf0) instruction.locked = true;
      else if (!is386 || (byte & 0xfc) !== 0x64) return override;
      else if (byte === 0x66) this.operandSize = isWide ? 2 : 4;
      else if (byte === 0x67) instruction.addressMask = isWide ? 0xffff : -1;
      else override = Segment.FS + (byte & 1);
    }
  }

  private readForm(): Form | undefined {
    if (this.opcode === 0x0f) this.opcode = ESCAPED + this.next();
    const entry = formTable(this.hasProtection)[this.opcode];
    if (Array.isArray(entry)) return entry[(this.modrm = this.next())];
    if (entry?.hasModrm) this.modrm = this.next();
    return entry;
  }

  private readOperands(form: Form, cycles: readonly [number, number]): void {
    const { instruction } = this;
    const { op, operands } = form;
    const { family, preload, takesLive, isX87 } = TRAITS[op];
    // The moves of control and debug registers ignore the mode field.
    if (operands.includes('C')) this.modrm |= 0xc0;
    const inMemory = form.hasModrm && this.modrm < 0xc0;
    instruction.op = op;
    instruction.mnemonic = form.mnemonic;
    instruction.pops = form.pops;
    instruction.size = this.operandSize;
    instruction.cycles = cycles[inMemory ? 1 : 0];
    instruction.condition = isX87 ? this.x87Condition(op) : this.opcode & 15;
    if (inMemory && instruction.addressMask < 0) this.readAddress32();
    else if (inMemory) this.readAddress16();

    if (operands.length > 0) instruction.target = this.readOperand(operands[0]);
    if (operands.length > 1) instruction.source = this.readOperand(operands[1]);
    if (operands.length > 2) instruction.extra = this.readOperand(operands[2]);
    const { target, source } = instruction;
    if (target.size === 1 && target.kind !== Kind.Immediate) instruction.size = 1;

    if (target.kind >= Kind.Memory) instruction.access = TARGET_ACCESS[preload];
    if (source.kind >= Kind.Memory) instruction.access = preload === Preload.Never ? Access.AddressOnly : Access.Source;
    if (!takesLive && hasImmediate(instruction)) instruction.tailLength = 0;
    // With a 32-bit operand, a selector fills the whole register.
    if (source.kind === Kind.Segment && target.kind === Kind.Register && this.operandSize === 4) {
      instruction.op = Op.Movzx;
      instruction.target = REGISTERS[4][target.word];
    }
    if (op === Op.MovSegment && target === SEGMENTS[Segment.CS]) instruction.op = Op.Invalid;

    const timing = TIMINGS[this.model];
    if (family === Family.Shift && operands[1] === 'Ib') instruction.cycles += timing.shiftStep * (source.value & 31);
    if (family === Family.String && instruction.repeat) instruction.cycles = timing.repeatStart;
  }

  /** FCMOV's condition, numbered as a jump's; or which constant to load. */
  private x87Condition(op: Op): number {
    const belowEqualOrUnordered = [2, 4, 6, 10];
    return op === Op.Fcmov ? belowEqualOrUnordered[(this.modrm >> 3) & 3] | (this.opcode & 1) : this.modrm & 7;
  }

  private readOperand(code: string): Operand {
    const { instruction, modrm } = this;
    const field = (modrm >> 3) & 7;
    const size = this.sizeOf(code);
    switch (code[0]) {
      case 'E':
        return modrm >= 0xc0 ? REGISTERS[size][modrm & 7] : memoryOperand(size);
      case 'M':
        return modrm >= 0xc0 ? this.refuse(Op.Invalid) : memoryOperand(size);
      case 'R':
        return new Operand(Kind.Real, size);
      case 'G':
        return REGISTERS[size][field];
      case 'Z':
        return REGISTERS[size][this.opcode & 7];
      case 'A':
        return REGISTERS[size][Word.AX];
      case 'S':
        if (field > Segment.GS) return this.refuse(Op.Invalid);
        return field > Segment.DS && this.model === '286' ? this.refuse(Op.Needs386) : SEGMENTS[field];
      case 'C':
        return new Operand(Kind.Control, 4, field);
      case 'I':
        return new Operand(Kind.Immediate, size, this.tail(code === 'Is' ? 1 : size));
      case 'J':
        return new Operand(Kind.Relative, this.operandSize, this.signed(size));
      case 'O':
        instruction.displacement = this.tail(instruction.addressMask < 0 ? 4 : 2);
        return memoryOperand(size);
      case 'P': {
        const offset = new Operand(Kind.Immediate, this.operandSize, this.signed(this.operandSize));
        instruction.source = new Operand(Kind.Immediate, 2, this.signed(2));
        return offset;
      }
      case 'X':
        return new Operand(Kind.None, size);
      default:
        return this.fixedOperand(code);
    }
  }

  private fixedOperand(code: string): Operand {
    if (code === 'cl') return REGISTERS[1][Word.CX];
    if (code === 'dx') return REGISTERS[2][Word.DX];
    if (code === 'st0' || code === 'sti') return new Operand(Kind.Stack, 10, code === 'sti' ? this.modrm & 7 : 0);
    return SEGMENTS[SEGMENT_REGISTERS.indexOf(code)] ?? new Operand(Kind.Immediate, 1, Number(code));
  }

  private sizeOf(code: string): number {
    const letter = code[1];
    if (letter === 'v' || letter === 's') return this.operandSize;
    if (letter === 'b') return 1;
    if (letter === 'w') return 2;
    return letter === 'd' ? 4 : Number(code.slice(1)) | 0;
  }

  private refuse(op: Op): Operand {
    this.instruction.op = op;
    return NO_OPERAND;
  }

  private readAddress16(): void {
    const { instruction } = this;
    const mode = this.modrm >> 6;
    const form = this.modrm & 7;
    if (mode === 0 && form === 6) {
      instruction.displacement = this.tail(2);
      return;
    }
    instruction.base = BASES[form];
    instruction.index = INDEXES[form];
    instruction.displacement = this.tail(mode);
    if (instruction.base === Word.BP) instruction.segment = Segment.SS;
    // Adding three parts takes the 286 a cycle more.
    if (mode !== 0 && form < 4 && this.model === '286') instruction.cycles++;
  }

  private readAddress32(): void {
    const { instruction } = this;
    const mode = this.modrm >> 6;
    let base: Word = this.modrm & 7;
    if (base === Word.SP) {
      const sib = this.next();
      const index: Word = (sib >> 3) & 7;
      if (index !== Word.SP) instruction.index = index;
      instruction.scale = sib >> 6;
      base = sib & 7;
    }
    if (mode === 0 && base === Word.BP) {
      instruction.displacement = this.tail(4);
      return;
    }
    instruction.base = base;
    instruction.displacement = this.tail(mode === 2 ? 4 : mode);
    if (base === Word.SP || base === Word.BP) instruction.segment = Segment.SS;
  }

  private next(): number {
    return this.bytes[this.position++ & this.addressMask] | 0;
  }

  /** A displacement or an immediate. The last one read ends the instruction. */
  private tail(length: number): number {
    this.instruction.tailLength = length;
    return this.signed(length);
  }

  private signed(length: number): number {
    let value = 0;
    for (let index = 0; index < length; index++) value |= this.next() << (8 * index);
    return (value << (32 - 8 * length)) >> (32 - 8 * length);
  }
}

function memoryOperand(size: number): Operand {
  return size < MEMORY.length ? MEMORY[size] : new Operand(Kind.Memory, size);
}

function hasImmediate({ target, source, extra }: Instruction): boolean {
  return target.kind === Kind.Immediate || source.kind === Kind.Immediate || extra.kind === Kind.Immediate;
}

function faulty(op: Op, length: number): Instruction {
  const instruction = new Instruction();
  instruction.op = op;
  instruction.length = length;
  return instruction;
}
