// Random code over random descriptors, gates, tasks and page tables.
import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { captureState, restoreState, STATE_VERSION } from '../../../../emu/core/state.ts';
import { Op } from '../../../../emu/cpu/x86/instruction.ts';
import { Segment } from '../../../../emu/cpu/x86/registers.ts';
import { isPlainX86 } from '../../../support/random-programs.ts';
import { Random, seeds } from '../../../support/random.ts';
import { runFor } from '../../../support/slices.ts';
import { CODE, DATA, flatX86, randomWideInstruction } from './flat-x86.ts';

const [GDT, IDT, TASKS, DIRECTORY, PAGES, STACK, PROGRAM] = [0x1000, 0x1200, 0x1400, 0x2000, 0x3000, 0x8000, 0x10f80];
const [ENTRIES, TASK_BYTES, PAGE_COUNT] = [32, 0x80, 0x40];
const [CODE0, DATA0, CODE3, DATA3, TASK] = [0x08, 0x10, 0x1b, 0x23, 0x28];
const CYCLES_PER_ROUND = 20_000;

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const bytesOf = (...words) => [...new Uint8Array(Uint32Array.from(words).buffer)];
const gate = (selector, offset, rights) =>
  bytesOf((selector << 16) | (offset & 0xffff), (offset & ~0xffff) | (rights << 8));
const segment = (base, limit, rights) =>
  bytesOf(
    (base << 16) | (limit & 0xffff),
    (base & 0xff000000) | (limit & 0xf0000) | (rights << 8) | ((base >> 16) & 255),
  );

/** With `chaos` of 0 the tables are sound, and every fault starts the loop again. Otherwise one entry in so many is not. */
function randomWorld(random, chaos) {
  const spoilt = (sound, other) => (chaos && random.below(chaos) === 0 ? other() : sound);
  const selector = () => random.below(8 * ENTRIES + 8);
  const anyDescriptor = () => {
    const level = random.below(4) << 5;
    const base = random.pick([0, 0, 0x20000, 0x1ff000, random.word()]);
    return random.pick([
      () => segment(base, random.operand(), (random.word() & 0xc00f) | 0x90 | level),
      () => segment(0, 0xfffff, 0xc093 | (random.below(2) << 3) | level),
      () =>
        segment(TASKS + TASK_BYTES * random.below(4), random.pick([0x2b, 0x67, 0x7f]), random.pick([0xe1, 0xe2, 0xe9])),
      () => gate(selector(), PROGRAM, 0x80 | level | random.pick([4, 5, 6, 12, 14, 15])).with(4, random.below(4)),
      () => [...random.bytes(8)],
    ])();
  };
  const level = random.pick([0, 3]);
  const [code, data] = level ? [CODE3, DATA3] : [CODE0, DATA0];
  const flat = [0xc09b, 0xc093, 0xc0fb, 0xc0f3].map((rights) => segment(0, 0xfffff, rights));
  const fixed = [bytesOf(0, 0), ...flat, segment(TASKS, TASK_BYTES - 1, 0x8b)];
  const small = [segment(0x20000, 0x7fff, 0x40f3), segment(0x10000, 0xff, 0xf7), segment(0x28000, 0xfffff, 0xc0f3)];
  const task = () =>
    [
      0,
      STACK,
      DATA0,
      STACK,
      0,
      STACK,
      0,
      DIRECTORY,
      PROGRAM,
      2,
      ...repeat(8, () => STACK),
      data,
      code,
      data,
      data,
      0,
      0,
      0,
      0,
    ]
      .map((field) => spoilt(field, () => random.pick([selector(), random.operand(), 0x23002])))
      .concat(repeat(6, () => 0));
  // Above the program, pages are shuffled, and some are absent or guarded.
  const page = (index) =>
    index < 0x14 ? (index << 12) | 7 : ((0x14 + random.below(0x2c)) << 12) | random.pick([7, 7, 7, 7, 5, 3, 0]);
  return {
    level,
    cr0: random.pick([1, 0x80000001, 0x80010001]),
    memory: [
      [GDT, repeat(ENTRIES, (index) => fixed[index] ?? (chaos ? anyDescriptor() : small[index % 3])).flat()],
      [IDT, repeat(ENTRIES, () => spoilt(gate(code, PROGRAM, 0xee), anyDescriptor)).flat()],
      [TASKS, bytesOf(...repeat(4, task).flat())],
      [DIRECTORY, bytesOf(PAGES | 7, ...repeat(7, () => spoilt(0, () => random.pick([DIRECTORY | 7, random.word()]))))],
      [
        PAGES,
        bytesOf(
          ...repeat(PAGE_COUNT, (index) => (index < 0x14 ? page(index) : spoilt(page(index), () => random.word()))),
        ),
      ],
      [PROGRAM, randomLoop(random, chaos, selector)],
    ],
  };
}

function randomLoop(random, chaos, selector) {
  const isTame = (it) => isPlainX86(it) && ![Op.Popf, Op.MovSegment, Op.PopSegment, Op.LoadFar].includes(it.op);
  const plain = () => randomWideInstruction(random, isTame).bytes;
  const system = () => randomWideInstruction(random, ({ op }) => op >= Op.Sgdt && op <= Op.Cpuid).bytes;
  const skip = (over) => [0x70 + random.below(16), over.length, ...over];
  const push = (value) => [0x68, ...bytesOf(value)];
  // Each register takes a value that changes from pass to pass, and is often an address in the shuffled pages.
  const pointer = (register) => [
    0x69,
    0x05 + 8 * register,
    ...bytesOf(STACK, random.word() | 1),
    0x81,
    0xe0 + register,
    ...bytesOf(0x1ffff),
    0x81,
    0xc0 + register,
    ...bytesOf(0x14000),
  ];
  const tame = [
    () => pointer(random.pick([0, 1, 2, 3, 5, 6, 7])),
    () => skip(plain()),
    // ENTER, on a stack in the shuffled pages; then the old stack is taken back.
    () => [
      ...pointer(4),
      ...random.pick([[], [0x66]]),
      0xc8,
      random.below(256),
      random.below(64),
      0,
      0xbc,
      ...bytesOf(STACK),
    ],
    () => [0xe8, ...bytesOf(2), 0xeb, 2, 0x40, 0xc3],
    () => [...push(0x33 + 8 * random.below(3)), ...random.pick([[0x07], [0x0f, 0xa1]])],
    // A far call and RETF; the same with IRET; PUSHF and POPF; a stack that is left and taken back; and LAR.
    () => [0x0e, 0xe8, ...bytesOf(2), 0xeb, 2, 0x40, 0xcb],
    () => [0x9c, 0x0e, 0xe8, ...bytesOf(2), 0xeb, 2, 0x40, 0xcf],
    () => [0x9c, 0x81, 0x34, 0x24, ...bytesOf(random.word() & 0x2400d5), 0x9d],
    () => [0x8c, 0xd0, ...push(0x33 + 8 * random.below(3)), 0x17, 0x50, 0x8e, 0xd0, 0xbc, ...bytesOf(STACK)],
    () => [0xb8, ...bytesOf(selector()), 0x0f, 0x02, 0xd8],
    () => [...pointer(6), ...pointer(7), 0x83, 0xe1, 0x7f, 0xf3, random.pick([0xa4, 0xa5, 0xa6, 0xab, 0xae])],
    () => [0x81, 0x35, ...bytesOf(PAGES + 4 * (0x14 + random.below(0x20)), random.pick([0x1000, 0x60, 2]))],
  ];
  const wild = [
    () => [random.pick([0x9a, 0xea]), ...bytesOf(PROGRAM, selector()).slice(0, 6)],
    () => [...push(selector()), random.pick([0x07, 0x17, 0x1f])],
    () => [
      ...repeat(7, () => push(selector())).flat(),
      ...push(random.operand()),
      ...push(selector()),
      ...push(PROGRAM),
      random.pick([0xcb, 0xcf]),
    ],
    () => [0xb8, ...bytesOf(random.pick([selector(), random.operand()])), ...system()],
    () => [0xcd, random.below(ENTRIES + 2)],
    () => [...push(random.word()), 0x9d],
    () => [...random.bytes(3)],
  ];
  const piece = () =>
    chaos && random.below(3) === 0 ? random.pick(wild)() : random.below(2) ? plain() : random.pick(tame)();
  const top = [
    0xbc,
    ...bytesOf(STACK),
    0x36,
    0xff,
    0x04,
    0x24,
    0x16,
    0x1f,
    0x16,
    0x07,
    ...[0, 1, 2, 3, 5, 6, 7].flatMap(pointer),
  ];
  // A piece is passed over now and then, so that one which always faults does not hide the rest.
  const sometimes = (bytes) => [
    0x36,
    0xf6,
    0x05,
    ...bytesOf(STACK),
    1 << random.below(4),
    0x74,
    bytes.length,
    ...bytes,
  ];
  const body = [...top, ...repeat(24, () => (random.below(4) ? sometimes(piece()) : random.pick(tame)())).flat()];
  return [...body, 0xe9, ...bytesOf(-body.length - 5)];
}

function machine(engine) {
  const stop = () => {
    cpu.halted = cpu.attention = true;
    cpu.clock.endSlice();
  };
  const cpu = flatX86(engine, { stop });
  return cpu;
}

function enter(cpu, { level, cr0, memory }) {
  const { protection } = cpu;
  cpu.reset();
  for (const [address, bytes] of memory) cpu.memory.writeBytes(address, bytes);
  Object.assign(protection, { level, cr3: DIRECTORY });
  protection.gdt = { base: GDT, limit: 8 * ENTRIES - 1 };
  protection.idt = { base: IDT, limit: 8 * ENTRIES - 1 };
  protection.task = { selector: TASK, base: TASKS, limit: TASK_BYTES - 1, rights: 0x8b };
  for (let register = Segment.ES; register <= Segment.GS; register++) {
    const [selector, rights] = register === Segment.CS ? [level ? CODE3 : CODE0, CODE] : [level ? DATA3 : DATA0, DATA];
    protection.setSegment(register, selector, 0, -1, rights | (level << 5));
  }
  protection.setCr0(cr0);
  cpu.flags = 0x3000;
  cpu.ip = PROGRAM;
}

const summary = (cpu) => ({
  ...captureState(cpu),
  cycles: cpu.clock.now,
  memory: createHash('sha1').update(cpu.memory.bytes).digest('hex'),
});

describe('random 32-bit code', () => {
  it.each([
    ['sound', 0, 2, 0.3],
    ['random', 8, 12, 0],
  ])(
    'ends alike on both engines and after a restore, over %s tables',
    { timeout: 0 },
    (_, chaos, rounds, leastCompiled) => {
      let [compiled, all] = [0, 0];
      for (const seed of seeds(24, 2)) {
        const random = new Random(seed);
        const [plain, fast] = [machine('interpreter'), machine('jit')];
        for (let round = 0; round < rounds; round++) {
          const world = randomWorld(random, chaos);
          const cycles = chaos ? CYCLES_PER_ROUND : 10 * CYCLES_PER_ROUND;
          for (const cpu of [plain, fast]) enter(cpu, world);
          for (let half = 0; half < 2; half++) {
            runFor(plain, cycles, Infinity);
            runFor(fast, cycles, 1 + random.below(5000));
            expect(summary(fast), `seed ${seed}, round ${round}`).toEqual(summary(plain));
            restoreState(plain, captureState(plain), STATE_VERSION);
          }
        }
        compiled += fast.compiler.compiledInstructions;
        all += fast.instructions;
      }
      expect(compiled / all).toBeGreaterThan(leastCompiled);
    },
  );
});
