// Other people's 32-bit programs. docs/protected-mode.md says where they come from.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boot, resume } from 'tercet';
import { describe, expect, it } from 'vitest';
import { programsFolder } from '../../support/needs.ts';
import { FULL } from '../../support/sweep.ts';

const doom = programsFolder('dos/doom');
const others = programsFolder('dos/protected');

const filesOf = (folder, names = readdirSync(folder)) =>
  Object.fromEntries(names.map((name) => [name.split('/').at(-1), readFileSync(join(folder, name))]));

/** By default every frame, to the program's end. */
function framesOf(pc, most = Infinity) {
  const hashes = [];
  while (hashes.length < most && pc.run({ frames: 1 }) === 'limit') hashes.push(pc.frameHash());
  return hashes;
}

describe.skipIf(!FULL || !doom)('Doom', () => {
  const args = ['-nosound', '-nomouse', '-timedemo', 'demo1'];
  const timedemo = (engine) => boot(join(doom, 'DOOMD.EXE'), { files: filesOf(doom, ['DOOM.WAD']), args, engine });

  it('times its demo, and the interpreter gives every one of the same frames', { timeout: 0 }, async () => {
    const pc = await timedemo();
    const plain = await timedemo('interpreter');
    const frames = framesOf(pc);
    expect(framesOf(plain)).toEqual(frames);
    expect(plain.stateHash()).toBe(pc.stateHash());
    expect(pc.output).toContain('timed 1531 gametics');
    expect(pc.unsupported).toEqual([]);
    expect(new Set(frames).size).toBeGreaterThan(1000);
  });

  it('goes on alike on the interpreter, from states that are saved along the way', { timeout: 0 }, async () => {
    const pc = await timedemo();
    let compared = 0;
    for (let stop = 'limit'; stop === 'limit'; stop = pc.run({ time: '6s' })) {
      const plain = await resume(pc.save(), { engine: 'interpreter' });
      expect(framesOf(plain, 20)).toEqual(framesOf(pc, 20));
      expect(plain.stateHash()).toBe(pc.stateHash());
      compared++;
    }
    expect(compared).toBeGreaterThan(5);
  });
});

describe.skipIf(!FULL || !others)('programs with extenders', () => {
  it("DJGPP's assembler and linker build a program, whose labels and lines are then known", async () => {
    const tools = [
      'bin/as.exe',
      'bin/ld.exe',
      'bin/CWSDPMI.EXE',
      'lib/crt0.o',
      'lib/libc.a',
      'lib/gcc/djgpp/9/libgcc.a',
    ];
    const source = ['.globl _main', '_main: call _count', 'mov _total, %eax', 'ret', '_count: addl $7, _total', 'ret'];
    const files = {
      ...filesOf(join(others, 'djgpp'), tools),
      't.s': [...source, '.data', '_total: .long 0\n'].join('\n'),
    };
    const batch = 'as --gdwarf-2 t.s -o t.o\r\nld crt0.o t.o -L. -lc -lgcc -o t.exe\r\n';
    const build = await boot(Buffer.from(batch), { name: 'B.BAT', files });
    expect(build.run({ time: '60s' })).toBe('exit');
    const pc = await boot(build.files()['T.EXE'], { name: 'T.EXE', files });
    pc.breakpoint('t.s:6');
    expect(pc.run({ time: '1s' })).toBe('breakpoint');
    expect(pc.callStack().slice(0, 2)).toMatchObject([{ line: 6 }, { label: 'main', line: 2 }]);
    expect(pc.memory.read('total', 1)[0]).toBe(7);
    expect(pc.run({ time: '1s' })).toBe('exit');
    expect(pc.exitCode).toBe(7);
  });

  it("a Watcom program's map is used, though its stub loads DOS/4GW over itself", async () => {
    const folder = join(others, 'watcom');
    const pc = await boot(join(folder, 'CUBE3DTW.EXE'), { files: filesOf(folder) });
    pc.breakpoint('CMeshManager@DrawCube');
    expect(pc.run({ time: '2s' })).toBe('breakpoint');
    expect(pc.callStack()[1].label).toMatch(/^main\+/);
    expect(pc.memory.read('_8087', 1)[0], 'the kind of x87 that the program has found').toBe(3);
  });
});
