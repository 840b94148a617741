import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { boot } from 'tercet';
import { describe, expect, it, vi } from 'vitest';
import { assembleX86 } from '../../support/assemble.ts';
import { hasCommand } from '../../support/needs.ts';
import { RANDOM_PROGRAMS } from '../../support/random-programs.ts';
import { Random, seeds } from '../../support/random.ts';

const summary = (session) => [session.registers(), session.cycles, session.instructions, session.stateHash()];

/** These programs are too small to be taken for wide ones. */
function compileThriftily({ processor: { compiler } }) {
  const addRegion = compiler.addRegion.bind(compiler);
  compiler.addRegion = ({ seeds }) => addRegion({ seeds, isWide: true });
}

describe.each(Object.keys(RANDOM_PROGRAMS))('random programs for the %s', (cpu) => {
  it('end in the same state on both engines, however they are sliced', { timeout: 0 }, async () => {
    let [compiled, executed] = [0, 0];
    for (const seed of seeds(30)) {
      const [bytes, options] = RANDOM_PROGRAMS[cpu](seed);
      const plain = await boot(bytes, { ...options, engine: 'interpreter' });
      const fast = await boot(bytes, { ...options, engine: 'jit' });
      if (seed % 3 === 0) compileThriftily(fast);
      const random = new Random(seed);
      const end = 400_000;
      plain.run({ cycles: end });
      for (let stop = 'limit'; fast.cycles < end && stop === 'limit';) {
        stop = fast.run({ cycles: Math.min(end - fast.cycles, 1 + random.below(60_000)) });
      }
      expect(summary(fast), `seed ${seed}`).toEqual(summary(plain));
      compiled += fast.processor.compiler.compiledInstructions;
      executed += fast.instructions;
    }
    expect(compiled / executed).toBeGreaterThan(0.4);
  });
});

describe('the compiler', () => {
  const [bytes, options] = RANDOM_PROGRAMS.arm2(1);
  const finish = async (engine) => {
    const session = await boot(bytes, { ...options, engine });
    session.run({ frames: 10 });
    return session;
  };

  it('leaves all to the interpreter where WebAssembly is refused', async () => {
    const refuse = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
      throw new WebAssembly.CompileError('refused');
    });
    const session = await finish('jit');
    expect([refuse.mock.calls.length, session.processor.compiler.compiledInstructions]).toEqual([1, 0]);
    refuse.mockRestore();
    expect(session.stateHash()).toBe((await finish('interpreter')).stateHash());
  });

  it.each(['386', 'arm2', 'saturn'])('keeps nothing of the work that went into a region for the %s', async (cpu) => {
    const builders = [];
    const sessions = [];
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const [bytes, options] = RANDOM_PROGRAMS[cpu](seed);
      const session = await boot(bytes, { ...options, engine: 'jit' });
      const { front } = session.processor.compiler;
      const fetcher = front.fetcher.bind(front);
      front.fetcher = (builder) => (builders.push(new WeakRef(builder)), fetcher(builder));
      session.run({ cycles: 300_000 });
      sessions.push(session);
    }
    await setImmediate();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    const regions = sessions.flatMap((session) => session.processor.compiler.regions.all);
    // The JavaScript engine's own optimiser may be holding one or two.
    expect(builders.filter((builder) => builder.deref()).length).toBeLessThan(regions.length / 2);
  });

  it.each([
    ['an immediate', [0x40, 0xa3, 0x06, 0x01, 0x81, 0xc3, 0, 0, 0xeb, 0xf6]],
    ['an opcode', [0x40, 0x80, 0x36, 0x06, 0x01, 0x30, 0x01, 0xc3, 0xeb, 0xf6]],
    ['a displacement', [0x40, 0xa3, 0x06, 0x01, 0x03, 0x9f, 0, 0, 0xeb, 0xf6]],
  ])('soon stops compiling a loop that rewrites %s on every pass', async (_, code) => {
    const { Module } = WebAssembly;
    const compile = vi.spyOn(WebAssembly, 'Module').mockImplementation(function (source) {
      return new Module(source);
    });
    const session = await boot(Uint8Array.from(code), { name: 'p.com', engine: 'jit' });
    session.run({ instructions: 400_000 });
    const early = compile.mock.calls.length;
    session.run({ instructions: 400_000 });
    expect([session.fault, compile.mock.calls.length]).toEqual([undefined, early]);
    expect(early).toBeLessThan(30);
    compile.mockRestore();
  });
});

describe.skipIf(!hasCommand('nasm'))('compiled code runs nearly all of a loop that', () => {
  it.each([
    [
      'patches the displacements of an unrolled one',
      `again: inc ax / %assign n 0 / %rep 80 / mov [reads+4*n+2],ax / %assign n n+1 / %endrep
       mov cx,20 / reads: times 80 add dl,[bx+1000h] / dec cx / jnz reads / jmp again`,
    ],
    [
      'draws in planes, through the latches',
      `mov ax,12h / int 10h / push 0A000h / pop es / mov dx,3CEh / mov ax,5508h / out dx,ax
       again: mov al,[es:di+80] / add ax,di / stosb / xor [es:di],ax / jmp again`,
    ],
    [
      'calls its own interrupt handler',
      `mov ax,2560h / mov dx,handler / int 21h / again: pushf / cli / add ax,7 / popf / int 60h / adc bx,ax / jmp again
       handler: sti / not ax / iret`,
    ],
  ])('%s', async (_, source) => {
    const bytes = assembleX86(`org 100h / ${source}`);
    const [plain, fast] = await Promise.all(
      ['interpreter', 'auto'].map((engine) => boot(bytes, { name: 'p.com', engine })),
    );
    for (const session of [plain, fast]) session.run({ instructions: 1e6 });
    const before = fast.processor.compiler.compiledInstructions;
    for (const session of [plain, fast]) session.run({ instructions: 1e6 });
    expect(summary(fast)).toEqual(summary(plain));
    expect(fast.processor.compiler.compiledInstructions - before).toBeGreaterThan(0.9e6);
  });
});
