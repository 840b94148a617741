// What compiled code does without the interpreter: changes of mode, calls to devices, and loops that only wait.
import { describe, expect, it } from 'vitest';
import { captureState } from '../../../../emu/core/state.ts';
import { ARM2, ARM3 } from '../../../../emu/cpu/arm2/models.ts';
import { IRQ_DISABLE, SVC } from '../../../../emu/cpu/arm2/registers.ts';
import { Status } from '../../../../emu/cpu/arm2/jit/state.ts';
import { Random, seeds } from '../../../support/random.ts';
import { runFor } from '../../../support/slices.ts';
import { bareArm, START } from './bare-arm.ts';

const DEVICES = { start: 0x3000000, end: 0x3000040 };
const DATA = 0x9000;
const ALWAYS = 0xe0000000;
const branch = (condition, from, to) => (condition << 28) | 0x0a000000 | ((to - from - 2) & 0xffffff);

/** Runs the same slices on both engines, and gives the compiled processor. `between` may act as a device does. */
function compare(seed, words, { setUp, between }, slices) {
  const [plain, fast] = ['interpreter', 'jit'].map((engine) => {
    const random = new Random(seed);
    const cpu = bareArm(words, { engine, model: seed & 1 ? ARM2 : ARM3 });
    const log = [];
    setUp(cpu, log, random);
    for (let slice = 0; slice < slices; slice++) {
      runFor(cpu, 1 + random.below(1500));
      log.push([cpu.clock.now, cpu.instructions, cpu.r15, ...cpu.r].join());
      between(cpu, random);
    }
    return { cpu, log, state: captureState(cpu) };
  });
  expect(fast.log.join('\n'), `seed ${seed}`).toBe(plain.log.join('\n'));
  expect(fast.state, `seed ${seed}`).toEqual(plain.state);
  return fast.cpu;
}

describe('privileged code', () => {
  const status = (random) => random.below(4) | (random.below(64) << 26);
  /** Each piece is one or more instructions. R0 points at a device or at memory, and R1 at memory. */
  const pieces = (random) => {
    const banked = () => 8 + random.below(7);
    const condition = random.pick([14, 14, random.below(14)]) << 28;
    const loadStatus = [0xe59f2000, branch(14, 0, 2), status(random)]; // LDR R2,=status
    return [
      [ALWAYS | 0x02800001 | (banked() << 16) | (banked() << 12)], // ADD Rd,Rn,#1
      [ALWAYS | 0x00933000 | banked()], // ADDS R3,R3,Rm
      [...loadStatus, condition | 0x0132f000], // TEQP R2,#0
      [...loadStatus, 0xe28f4000, condition | 0x0194f002], // ADR R4,next; ORRS PC,R4,R2
      [...loadStatus, 0xe28f4008, 0xe1844002, 0xe8810018, condition | 0x08d18000 | (1 << banked())], // LDM R1,{Rd,PC}^
      [0xef000000], // SWI, which leads back to a privileged mode
      [condition | 0x05900000 | (random.below(2) << 22) | (banked() << 12) | random.below(8)], // LDR or LDRB
      [condition | 0x05800000 | (random.below(2) << 22) | (banked() << 12) | random.below(8)], // STR or STRB
      [0xe1a05000, condition | 0x04c53001], // MOV R5,R0; STRB R3,[R5],#1
      [0xe1a05000, condition | 0x08a50008 | (random.below(256) << 8)], // MOV R5,R0; STMIA R5!,{R3, and more}
    ];
  };

  const machine = {
    setUp(cpu, log) {
      const alarm = cpu.clock.timer('alarm', () => {});
      const access = (address, ...rest) => {
        if (cpu.mode === 0 || address >= DEVICES.end) return undefined;
        log.push([address, ...rest, cpu.clock.now, cpu.pc, cpu.control].join());
        if (log.length % 7 === 0) cpu.clock.spend(5);
        if (log.length % 31 === 0) alarm.set(cpu.clock.now + 20 * (log.length % 3));
        if (log.length % 97 === 0) cpu.clock.endSlice();
        if (log.length % 5 === 0) cpu.setIrq(log.length % 2 === 0);
        return Math.imul(log.length, 0x9e3779b9);
      };
      Object.assign(cpu.bus, {
        devices: DEVICES,
        readUnmapped: access,
        writeUnmapped: (...write) => access(...write) !== undefined,
        serveException: () => true,
        serveSwi: () => (cpu.setMode(SVC), true),
        serveIrq: () => (log.push(`IRQ ${cpu.clock.now} ${cpu.r15}`), (cpu.control |= IRQ_DISABLE), true),
      });
      cpu.r.set([DEVICES.start, DATA]);
      cpu.setMode(SVC);
    },
    between(cpu, random) {
      cpu.r[0] = random.pick([DEVICES.start, DEVICES.start + 5, DEVICES.end - 12, DATA + 0x100]);
      cpu.setIrq(random.below(4) === 0);
    },
  };

  it('changes mode and reaches devices as the interpreter does', () => {
    for (const seed of seeds(100, 3)) {
      const random = new Random(seed);
      const words = Array.from({ length: 14 }, () => random.pick(pieces(random))).flat();
      compare(seed, [...words, 0xef000000, branch(14, words.length + 1, 0)], machine, 60);
    }
  });

  it('needs no interpreter for either', () => {
    // TEQP PC,#1; STR R8,[R0]; TEQP PC,#2; LDRB R13,[R0]; STMIA R0,{R12-R14}; B back
    const words = [0xe33ff001, 0xe5808000, 0xe33ff002, 0xe5d0d000, 0xe8807000, branch(14, 5, 0)];
    const setUp = (cpu, log) => {
      machine.setUp(cpu, log);
      cpu.setIrq = () => {};
    };
    const cpu = compare(0, words, { setUp, between() {} }, 40);
    expect(cpu.compiler.compiledInstructions / cpu.instructions).toBeGreaterThan(0.95);
  });
});

describe('a loop that polls memory', () => {
  const machine = {
    setUp(cpu) {
      cpu.r.set([DATA, 1, 2, 3]);
    },
    between(cpu, random) {
      if (random.below(3) === 0) cpu.memory.write32(DATA, random.pick([0, 1, 2, -1, 1 << 31]));
      cpu.flags = random.below(16);
    },
  };

  it('ends each slice as on the interpreter, whether or not each pass is like the last', () => {
    for (const seed of seeds(400, 8)) {
      const random = new Random(seed);
      const register = () => 1 + random.below(4);
      const length = 1 + random.below(5);
      const words = Array.from({ length }, (_, index) => {
        const second = random.pick([register(), register() | (random.below(128) << 5), 0x2000000 | random.below(4096)]);
        const operation = random.pick([8, 9, 10, 13, random.below(16)]);
        const setsFlags = operation >> 2 === 2 ? 1 : random.below(2);
        const data = ALWAYS | (operation << 21) | (setsFlags << 20) | (register() << 16) | (register() << 12) | second;
        const load = 0xe5900000 | (random.below(2) << 22) | (register() << 12);
        return random.pick([data, data, load, branch(random.below(14), index, random.pick([length, length + 1]))]);
      });
      // Then the branch back; and for whatever leaves the loop, ADD R5,R5,#1 and in again.
      words.push(branch(random.below(15), length, 0), 0xe2855001, branch(14, length + 2, 0));
      compare(seed, words, machine, 30);
    }
  });

  it('is counted, and not run, until a breakpoint is in it', () => {
    // LDR R2,[R0]; CMP R2,#7; BNE back
    const cpu = compare(0, [0xe5902000, 0xe3520007, branch(1, 2, 0)], { ...machine, between() {} }, 30);
    runFor(cpu, 500_000);
    expect(cpu.front.status[Status.Skipped]).toBeGreaterThan(200_000);
    cpu.setBreakpoints([START + 4]);
    const before = cpu.instructions;
    cpu.clock.beginSlice(cpu.clock.now + 500_000);
    cpu.run();
    expect([cpu.pc, cpu.instructions - before <= 3]).toEqual([START + 4, true]);
  });
});
