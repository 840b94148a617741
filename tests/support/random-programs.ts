// Loops of random valid instructions, with branches, calls, interrupts and writes to their own code.
import { decode as decodeSaturn } from '../../emu/cpu/saturn/decode.ts';
import { Op as SaturnOp } from '../../emu/cpu/saturn/operations.ts';
import { Decoder } from '../../emu/cpu/x86/decode.ts';
import { Op } from '../../emu/cpu/x86/instruction.ts';
import { cells } from '../../emu/hp49/nibbles.ts';
import { toTransferFile } from '../../emu/hp49/transfer-file.ts';
import { Random } from './random.ts';

const word = (value) => [value & 255, (value >> 8) & 255];
const repeat = (count, make) => Array.from({ length: count }, make);

/** One instruction that `accept` takes, with its decoding. */
export function randomX86Instruction(random, model, accept) {
  for (;;) {
    const prefixes = [[], [], [], [0x66], [0x0f], [0x66, 0x0f], [0x67], [0xf3], [0x26], [0xd8 + random.below(8)]];
    const bytes = Uint8Array.from([...random.pick(prefixes), ...random.bytes(14)]);
    const instruction = new Decoder(bytes, 0xfffff, model).decode(0);
    if (accept(instruction)) return { instruction, bytes: [...bytes.subarray(0, instruction.length)] };
  }
}

/** Neither a jump nor a matter for the system. */
export const isPlainX86 = ({ op }) =>
  !(op >= Op.Jump && op <= Op.Iret) &&
  !(op >= Op.Hlt && op <= Op.Simd) &&
  ![Op.JumpTo, Op.CallTo, Op.Lmsw].includes(op);

function x86Program(random, model) {
  const stays = (instruction) =>
    isPlainX86(instruction) && ![Op.Popf, Op.Out, Op.Outs, Op.Cli].includes(instruction.op);
  const plain = () => randomX86Instruction(random, model, stays).bytes;
  const skip = (over) => [
    random.pick([0x70 + random.below(16), 0x70 + random.below(16), 0xe0 + random.below(4)]),
    over.length,
    ...over,
  ];
  const routine = [
    0x40,
    ...repeat(random.below(3), () => [0x31, 0xc0 + random.pick([0, 1, 2, 3, 8, 17])]).flat(),
    0xc3,
  ];
  const [ROUTINE, TOP] = [0x140, 0x150];
  const hook = (vector) => [0xc7, 0x06, ...word(4 * vector), ...word(TOP), 0x8c, 0x0e, ...word(4 * vector + 2)];
  // Faults start the loop again, and the timer interrupts it often.
  const start = [0xb8, random.pick([3, 0x12, 0x13]), 0, 0xcd, 0x10, 0x6a, 0, 0x1f, ...[0, 5, 6, 13].flatMap(hook)];
  start.push(0xb0, 0x34, 0xe6, 0x43, 0xb0, 1, 0xe6, 0x40, 0xe6, 0x40, 0xeb);
  start.push(TOP - 0x101 - start.length);
  const segment = () => [0x68, ...word(random.pick([0x3000, 0x3000, 0x4000, 0xa000, 0xffff]))];
  const body = [0xb8, 0, 0x50, 0x8e, 0xd0, 0xbc, 0, 0x80, ...segment(), 0x1f, ...segment(), 0x07, 0xfb];
  body.push(0x2e, 0x81, 0x06, ...word(0xf0), 0x35, 0x9e, 0x2e, 0xa1, ...word(0xf0), 0x83, 0xe1, 0x3f);
  for (let count = 5 + random.below(40); count > 0; count--) {
    const here = TOP + body.length;
    const choices = [
      () => skip(plain()),
      () => skip([...plain(), ...plain()]),
      () => [0xe8, ...word(ROUTINE - here - 3)],
      () => ((inner) => [0xb9, 5, 0, 0x51, ...inner, 0x59, 0xe2, (-4 - inner.length) & 255])(plain()),
      // PUSHF and POPF, CLI and STI, and INT: to a service, and to a bare IRET.
      () => [0x9c, ...plain(), 0x9d],
      () => [0xfa, ...plain(), 0xfb],
      () => [0xcd, random.pick([0x11, 0x1c])],
      // The next instruction's immediate, its opcode, or its displacement.
      () => [0x2e, 0xa3, ...word(here + 6), 0x81, 0xc3, 0, 0],
      () => [0x2e, 0x80, 0x36, ...word(here + 6), 0x30, 0x01, 0xd3],
      () => [0x2e, 0xa2, ...word(here + 6), 0x03, 0x57, 0],
      () => [0x2e, 0xa3, ...word(here + 7), 0x26, 0x88, 0x97, 0, 0],
    ];
    body.push(...(random.below(4) ? plain() : choices[random.below(random.below(3) ? 7 : 11)]()));
  }
  body.push(0xe9, ...word(-body.length - 3));
  const bytes = new Uint8Array(TOP - 0x100 + body.length);
  bytes.set(start);
  bytes.set(routine, ROUTINE - 0x100);
  bytes.set(body, TOP - 0x100);
  return bytes;
}

function armProgram(random) {
  const condition = () => (random.below(2) ? 14 : random.below(16)) << 28;
  const target = () => random.below(11);
  const bits = (mask) => random.word() & mask;
  const plain = () =>
    condition() |
    random.pick([
      () => (1 << 25) | bits(0x01ff0fff) | (target() << 12),
      () => bits(0x01ff0fef) | (target() << 12),
      () => bits(0x01ff0f6f) | 0x10 | (target() << 12),
      () => bits(0x0030ff0f) | 0x90 | (target() << 16),
      () => 0x04000000 | bits(0x01f000ff) | (12 << 16) | (target() << 12),
      () => 0x06000c20 | bits(0x01f0000f) | (12 << 16) | (target() << 12),
      () => 0x08000000 | bits(0x01f007ff) | (12 << 16) | 1,
      () => 0x0330f000 | bits(0xfff),
    ])();
  const [MOV_R12, MOV_PC_LR, MOVS_PC_LR] = [0xe3a0c802, 0xe1a0f00e, 0xe1b0f00e];
  const words = [0xea000002, plain(), plain(), random.pick([MOV_PC_LR, MOVS_PC_LR]), MOV_R12, 0xe28bbe9b, 0xe02003eb];
  for (let count = 5 + random.below(40); count > 0; count--) {
    const choices = [
      () => [condition() | 0x0a000000, plain()],
      () => [condition() | 0x0b000000 | ((-words.length - 1) & 0xffffff)],
      () => [0xe2001004, 0xe08ff001, plain(), plain(), plain()],
      // Stores a byte into the immediate of the next instruction.
      () => [0xe54f0004, 0xe2822000],
    ];
    words.push(...(random.below(4) ? [plain()] : choices[random.below(random.below(3) ? 3 : 4)]()));
  }
  words.push(0xea000000 | ((2 - words.length) & 0xffffff));
  return new Uint8Array(Int32Array.from(words).buffer);
}

function saturnProgram(random) {
  const nibbles = (text) => Array.from(text, (digit) => parseInt(digit, 16));
  const offset = (value, count) => repeat(count, (_, index) => (value >> (4 * index)) & 15);
  const instruction = (accept) => {
    for (;;) {
      const drawn = [...random.pick([[], [], [8], [8, 0], [8, 1], [1]]), ...random.bytes(24).map((byte) => byte & 15)];
      const decoded = decodeSaturn((address) => drawn[address] ?? 0, 0);
      if (decoded && accept(decoded.form.op)) return drawn.slice(0, decoded.length);
    }
  };
  const { Add, PointerSubtract, SetP, SetStatus, Push, AddP, IfEqual, IfCarry } = SaturnOp;
  const plain = () =>
    instruction(
      (op) => (op >= Add && op <= PointerSubtract) || (op >= SetP && op <= SetStatus) || (op >= Push && op <= AddP),
    );
  const skip = (over) => [
    ...instruction((op) => op >= IfEqual && op <= IfCarry).slice(0, -2),
    ...offset(2 + over.length, 2),
    ...over,
  ];
  const routine = [
    ...instruction((op) => op >= Add && op <= PointerSubtract),
    ...nibbles(random.pick(['01', '02', '03'])),
  ];
  const code = [6, ...offset(3 + routine.length, 3), ...routine];
  const top = code.length;
  const pointers = () =>
    nibbles(
      `1B${offset(0xa0000 + random.below(512), 5)
        .map((n) => n.toString(16))
        .join('')}1F0F00A`,
    );
  code.push(...pointers(), ...nibbles('2004E4B64'));
  for (let count = 5 + random.below(30); count > 0; count--) {
    const choices = [
      () => skip(plain()),
      () => [7, ...offset(4 - code.length - 4, 3)],
      // P= 0, C=PC, D1=C, D1=D1+ 11, DAT1=A B: rewrites the constant of the LC that follows.
      () => [...nibbles('2081B513517A1493100'), ...pointers()],
    ];
    code.push(...(random.below(3) ? plain() : choices[random.below(random.below(3) ? 2 : 3)]()));
  }
  code.push(6, ...offset(top - code.length - 1, 3));
  return toTransferFile(Uint8Array.from([...cells(0x02dcc, code.length + 5), ...code]));
}

/** For each processor: the arguments of `boot`. */
export const RANDOM_PROGRAMS = {
  286: (seed) => [x86Program(new Random(seed), '286'), { name: 'p.com', cpu: '286', seed }],
  386: (seed) => [x86Program(new Random(seed), '386'), { name: 'p.com', cpu: '386', clock: '12MHz', seed }],
  arm2: (seed) => [armProgram(new Random(seed)), { name: 'p,ff8', cpu: 'arm2', seed }],
  arm3: (seed) => [armProgram(new Random(seed + 1e6)), { name: 'p,ff8', cpu: 'arm3', clock: '8MHz', seed }],
  saturn: (seed) => [saturnProgram(new Random(seed)), { seed }],
};
