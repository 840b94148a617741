import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { boot } from 'tercet';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { assembleX86 } from '../../support/assemble.ts';
import { hasCommand } from '../../support/needs.ts';
import { RANDOM_PROGRAMS } from '../../support/random-programs.ts';
import { Random, seeds } from '../../support/random.ts';
import { pair, shares, summary, tune } from './pairs.ts';

const TIERS = [
  ['tight regions', {}],
  ['wide regions', { largestTightRegion: 0 }],
  ['handlers alone', { hot: Infinity }],
  ['many small regions', { largestRegion: 7 }],
];

afterEach(() => vi.restoreAllMocks());

describe.each(Object.keys(RANDOM_PROGRAMS))('random programs for the %s', (cpu) => {
  it('end in the same state on both engines, however they are sliced', { timeout: 0 }, async () => {
    const totals = { regions: 0, handlers: 0, all: 0 };
    for (const seed of seeds(40, TIERS.length)) {
      const { plain, fast } = await pair(...RANDOM_PROGRAMS[cpu](seed));
      const [tier, tuning] = TIERS[seed % TIERS.length];
      tune(fast, tuning);
      const random = new Random(seed);
      const end = 300_000;
      plain.run({ cycles: end });
      for (let stop = 'limit'; fast.cycles < end && stop === 'limit';) {
        stop = fast.run({ cycles: Math.min(end - fast.cycles, 1 + random.below(40_000)) });
      }
      expect(summary(fast), `seed ${seed}, ${tier}`).toEqual(summary(plain));
      const { regions, handlers } = fast.processor.compiler.counts;
      totals.regions += regions;
      totals.handlers += handlers;
      totals.all += fast.instructions;
    }
    expect(totals.regions / totals.all).toBeGreaterThan(0.1);
    expect(totals.handlers / totals.all).toBeGreaterThan(0.1);
  });
});

describe('the compiler', () => {
  const countModules = () => {
    const { Module } = WebAssembly;
    return vi.spyOn(WebAssembly, 'Module').mockImplementation(function (source) {
      return new Module(source);
    }).mock.calls;
  };

  it('leaves all to the interpreter where WebAssembly is refused', async () => {
    const refuse = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
      throw new WebAssembly.CompileError('refused');
    });
    const { plain, fast } = await pair(...RANDOM_PROGRAMS.arm2(1));
    for (const session of [plain, fast]) session.run({ frames: 3 });
    expect(refuse).toHaveBeenCalledOnce();
    expect(fast.processor.compiler).toBeUndefined();
    expect(summary(fast)).toEqual(summary(plain));
  });

  it('compiles nothing for a short run', async () => {
    const modules = countModules();
    const session = await boot(...RANDOM_PROGRAMS[386](1));
    session.run({ instructions: 10_000 });
    expect(modules).toHaveLength(0);
  });

  it.each(['386', 'arm2', 'saturn'])('keeps nothing of the work that went into a region for the %s', async (cpu) => {
    const builders = new Set();
    const sessions = [];
    for (const seed of [1, 2, 3]) {
      const [bytes, options] = RANDOM_PROGRAMS[cpu](seed);
      const session = await boot(bytes, { ...options, engine: 'jit' });
      const { dispatcher } = session.processor.compiler;
      const install = dispatcher.install.bind(dispatcher);
      dispatcher.install = (slot, draft) => (builders.add(new WeakRef(draft.body)), install(slot, draft));
      for (let slice = 0; slice < 5; slice++) session.run({ instructions: 4000 });
      sessions.push(session);
    }
    await setImmediate();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    setFlagsFromString('--no-expose-gc');
    expect(sessions.some((session) => session.processor.compiler.regions.bySlot.size > 0)).toBe(true);
    // The JavaScript engine's own optimiser may be holding one or two.
    expect([...builders].filter((builder) => builder.deref()).length).toBeLessThan(builders.size / 2);
  });

  it.each([
    ['an immediate', [0x40, 0xa3, 0x06, 0x01, 0x81, 0xc3, 0, 0, 0xeb, 0xf6]],
    ['an opcode', [0x40, 0x80, 0x36, 0x06, 0x01, 0x30, 0x01, 0xc3, 0xeb, 0xf6]],
    ['a displacement', [0x40, 0xa3, 0x06, 0x01, 0x03, 0x9f, 0, 0, 0xeb, 0xf6]],
  ])('soon stops compiling a loop that rewrites %s on every pass', async (_, code) => {
    const modules = countModules();
    const { plain, fast } = await pair(Uint8Array.from(code), { name: 'p.com' });
    fast.run({ instructions: 100_000 });
    const early = modules.length;
    fast.run({ instructions: 100_000 });
    plain.run({ instructions: 200_000 });
    expect(early).toBeLessThan(30);
    expect(modules).toHaveLength(early);
    expect(summary(fast)).toEqual(summary(plain));
  });

  it('wakes its regions after a restore, and compiles nothing again', async () => {
    const session = await boot(Uint8Array.of(0x40, 0x01, 0xc3, 0x89, 0x1e, 0x00, 0x20, 0xeb, 0xf7), { name: 'p.com' });
    session.run({ instructions: 3e6 });
    const modules = countModules();
    session.stepBack(1e6);
    expect(shares(session, 1e6).regions).toBeGreaterThan(0.95);
    expect(modules).toHaveLength(0);
  });
});

describe.skipIf(!hasCommand('nasm'))('regions run nearly all of a loop that', () => {
  it.each([
    [
      'patches the displacements of an unrolled one',
      `again: inc ax / %assign n 0 / %rep 20 / mov [reads+4*n+2],ax / %assign n n+1 / %endrep
       mov cx,20 / reads: times 20 add dl,[bx+1000h] / dec cx / jnz reads / jmp again`,
    ],
    [
      'patches displacements of both sizes',
      `again: inc ax / mov [short_+2],al / mov [far_+2],ax / mov [short_+6],al / short_: add dl,[bx+10h] / nop / add dl,[si+10h]
       far_: add dl,[bx+1000h] / jmp again`,
    ],
    [
      'draws in planes, through the latches',
      `mov ax,12h / int 10h / push 0A000h / pop es / mov dx,3CEh / mov ax,5508h / out dx,ax
       again: mov al,[es:di+80] / add ax,di / stosb / xor [es:di],ax / jmp again`,
    ],
    [
      'draws in Mode X, a plane at a time',
      `mov ax,13h / int 10h / push 0A000h / pop es / mov dx,3C4h / mov ax,604h / out dx,ax
       again: add bx,3917 / mov al,2 / mov ah,bl / out dx,ax / mov [es:bx],bh / add [es:bx+9],bx / mov di,bx
       and di,7FFFh / mov ax,bx / mov cx,5 / rep stosw / mov si,100h / mov cx,7 / rep movsb / jmp again`,
    ],
    [
      "sets the map mask between the sequencer's other registers, and reads it back",
      `mov ax,13h / int 10h / push 0A000h / pop es / mov dx,3C4h / mov ax,604h / out dx,ax
       again: add bx,3917 / mov dl,0C4h / mov al,bh / and al,1 / or al,2 / out dx,al / inc dx / mov al,bl / out dx,al
       mov [es:bx],bh / in al,dx / add bp,ax / dec dx / mov ax,bx / and al,1 / or al,2 / out dx,ax / mov [es:bx+1],bp
       in ax,dx / add si,ax / jmp again`,
    ],
    [
      "adds up what the VGA's status says, through a whole scan",
      `mov dx,3DAh / again: in al,dx / rol bx,1 / add bl,al / adc bp,bx / div word [one] / mov dx,3DAh / jmp again
       one: dw 0FFFFh`,
    ],
    [
      "resets the attribute controller by reading the VGA's status",
      `again: mov dx,3DAh / in al,dx / in al,dx / inc bx / mov dl,0C0h / mov al,bl / and al,15 / out dx,al / jmp again`,
    ],
    [
      'calls its own interrupt handler',
      `mov ax,2560h / mov dx,handler / int 21h / again: pushf / cli / add ax,7 / popf / int 60h / adc bx,ax / jmp again
       handler: sti / not ax / iret`,
    ],
    [
      'goes from one routine to the next through a table',
      `again: add si,2 / and si,6 / jmp [table+si] / a: inc ax / jmp again / b: add bx,ax / jmp again
       c: xor cx,bx / jmp again / d: rol cx,3 / jmp again / table: dw a,b,c,d`,
    ],
    [
      'copies and compares strings that overlap',
      `again: inc bx / mov si,1000h / mov [si],bx / mov di,bx / and di,15 / add di,si / mov cx,21 / rep movsw
       mov cx,19 / rep stosb / mov si,1000h / mov di,1004h / mov cx,40 / repe cmpsb / add ax,cx / jmp again`,
    ],
    [
      'keeps its numbers on the x87 stack',
      `fninit / fld1 / fldpi / again: fld st1 / fmul st0,st1 / fsin / fxch st2 / faddp st1,st0 / fsqrt / fcom st1
       fnstsw ax / sahf / jb again / fchs / fabs / jmp again`,
    ],
  ])('%s', async (_, source) => {
    const { plain, fast } = await pair(assembleX86(`org 100h / ${source}`), { name: 'p.com' });
    for (let slice = 0; slice < 20; slice++) fast.run({ instructions: 5000 });
    expect(shares(fast, 100_000).regions).toBeGreaterThan(0.9);
    plain.run({ instructions: 200_000 });
    expect(summary(fast)).toEqual(summary(plain));
  });
});
