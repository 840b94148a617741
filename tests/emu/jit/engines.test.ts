import { boot } from 'tercet';
import { describe, expect, it, vi } from 'vitest';
import { RANDOM_PROGRAMS } from '../../support/random-programs.ts';
import { Random, seeds } from '../../support/random.ts';

const summary = (session) => [session.registers(), session.cycles, session.instructions, session.stateHash()];

describe.each(Object.keys(RANDOM_PROGRAMS))('random programs for the %s', (cpu) => {
  it('end in the same state on both engines, however they are sliced', { timeout: 0 }, async () => {
    let [compiled, executed] = [0, 0];
    for (const seed of seeds(30)) {
      const [bytes, options] = RANDOM_PROGRAMS[cpu](seed);
      const plain = await boot(bytes, { ...options, engine: 'interpreter' });
      const fast = await boot(bytes, { ...options, engine: 'jit' });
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
