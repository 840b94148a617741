import { boot } from 'tercet';
import { describe, expect, it } from 'vitest';
import { assembleX86 } from '../../support/assemble.ts';
import { carry, com, hasNasm, start, textAt } from './support.ts';

const text = (bytes) => Buffer.from(bytes).toString('latin1');
const named = (name) => `name: db '${name}', 0`;
const FILES = { 'notes.txt': 'hello', 'Sub/inner.dat': 'x', 'nothing.doc': '' };
const SHRINK = 'mov sp, 1000h / sys 21h, ah, 4Ah, bx, 100h';

describe.skipIf(!hasNasm)('DOS', () => {
  it.each([
    ['a missing file', 'ax, 3D00h', 'none.txt', 2],
    ['a missing folder', 'ax, 3D00h', 'none\\notes.txt', 3],
    ['a way out of the root', 'ax, 3D00h', '..\\notes.txt', 3],
    ['another drive', 'ax, 3D00h', 'D:notes.txt', 3],
    ['opening a folder', 'ax, 3D00h', 'sub', 5],
    ['removing a full folder', 'ah, 3Ah', 'sub', 5],
    ['a bad handle', 'ah, 3Eh, bx, 19', '', 6],
    ['too much memory', 'ah, 48h, bx, 0FFFFh', '', 8],
    ['a search that finds nothing', 'ah, 4Eh, cx, 0', '*.exe', 18],
  ])('gives the right error for %s', async (_, call, name, error) => {
    const pc = await start(`sys 21h, ${call}, dx, name`, named(name), { files: FILES });
    expect([carry(pc), pc.registers().AX]).toEqual([1, error]);
  });

  it('seeks, reads and writes through handles, in any letter case', async () => {
    const code = `sys 21h, ax, 3D02h, dx, name / xchg ax, bx / sys 21h, ax, 4200h, cx, 0, dx, 1
      sys 21h, ah, 3Fh, cx, 99, dx, 800h / sys 21h, ah, 40h, cx, 2, dx, 800h / sys 21h, ah, 3Eh`;
    const pc = await start(code, named('c:\\SUB\\..\\NOTES.TXT'), { files: FILES });
    expect(text(pc.files()['notes.txt'])).toBe('helloel');
  });

  it('makes folders and files, with names cut to 8.3', async () => {
    const code = 'sys 21h, ah, 39h, dx, name / sys 21h, ah, 3Bh, dx, name / sys 21h, ah, 3Ch, cx, 0, dx, file';
    const pc = await start(code, `${named('new')} / file: db 'muchtoolong.text', 0`);
    expect(Object.keys(pc.files())).toContain('NEW/MUCHTOOL.TEX');
  });

  it('searches by wildcard', async () => {
    const code = `sys 21h, ah, 4Eh, cx, 0, dx, name / top: sys 21h, ah, 40h, bx, 1, cx, 5, dx, 9Eh / sys 21h, ah, 4Fh / jnc top`;
    expect((await start(code, named('no*.*'), { files: FILES })).output).toBe('NOTESNOTHI');
  });

  it('reads through the FCB that the command line fills', async () => {
    const code = 'sys 21h, ah, 0Fh, dx, 5Ch / mov byte [5Ch + 32], 0 / sys 21h, ah, 14h, dx, 5Ch';
    const pc = await start(code, '', { files: FILES, args: ['notes.txt'] });
    expect([pc.registers().AX & 0xff, textAt(pc, 'DS:0080', 6)]).toEqual([3, 'hello\0']);
  });

  it('gives a command tail and an environment', async () => {
    const pc = await start('mov es, [2Ch]', '', { args: ['one', '/x'] });
    expect(textAt(pc, 'DS:0080', 9)).toBe('\x07 one /x\r');
    expect(textAt(pc, 'ES:0000', 100)).toMatch(/COMSPEC=.*C:\\TEST\.COM/s);
  });

  it('allocates memory, and takes it back', async () => {
    const pc = await start(
      `${SHRINK} / sys 21h, ah, 48h, bx, 10h / mov es, ax / sys 21h, ah, 49h / sys 21h, ah, 48h, bx, 20h`,
    );
    const { AX, ES, CS } = pc.registers();
    expect([AX, ES]).toEqual([CS + 0x101, CS + 0x101]);
  });

  it('relocates an .EXE', async () => {
    const exe = assembleX86(`db 'MZ' / dw end, 1, 1, 2, 16, 16, 4, 80h, 0, 0, 0, 1Ch, 0, 1, 0
      mov ax, 1 / mov ds, ax / xor dx, dx / mov ah, 9 / int 21h / mov ax, 4C07h / int 21h / db 'moved$' / end:`);
    const pc = await boot(exe, { name: 'a.exe' });
    expect([pc.run(), pc.output, pc.exitCode]).toEqual(['exit', 'moved', 7]);
  });

  it('runs a child, and gets its exit code', async () => {
    const files = { 'child.com': com('sys 21h, ah, 2, dl, [82h] / sys 21h, ax, 4C2Ah') };
    const code = `${SHRINK} / mov [block + 4], cs / sys 21h, ax, 4B00h, bx, block, dx, name / sys 21h, ah, 4Dh`;
    const pc = await start(code, `${named('child.com')} / tail: db 2, ' Q', 13 / block: dw 0, tail, 0, 0, 0, 0, 0`, {
      files,
    });
    expect([pc.output, pc.registers().AX, pc.exitCode]).toEqual(['Q', 42, undefined]);
  });

  it.each(['\n', '\r', '\r\n'])(
    'takes lines that end in %j from a pipe, and raw bytes through a handle',
    async (end) => {
      const read = 'mov byte [800h], 9 / sys 21h, ah, 0Ah, dx, 800h';
      expect(textAt(await start(`${read} / ${read}`, '', { stdin: `a${end}bc${end}` }), 'DS:0801', 4)).toBe('\x02bc\r');
      const raw = await start('sys 21h, ah, 3Fh, bx, 0, cx, 9, dx, 800h', '', { stdin: `a${end}` });
      expect(textAt(raw, 'DS:0800', raw.registers().AX)).toBe(`a${end}`);
    },
  );

  it('lets a program hook INT 21h and chain to it', async () => {
    const code =
      "sys 21h, ax, 3521h / mov [old], bx / mov [old + 2], es / sys 21h, ax, 2521h, dx, hook / sys 21h, ah, 2, dl, 'A'";
    expect((await start(code, 'hook: inc dx / jmp far [cs:old] / old: dd 0')).output).toBe('B');
  });

  it('takes its date and time from the seed', async () => {
    const now = async (seed) => {
      const { SI, CX } = (await start('sys 21h, ah, 2Ah / mov si, dx / sys 21h, ah, 2Ch', '', { seed })).registers();
      return `${SI} ${CX}`;
    };
    expect(new Set([await now(1), await now(1), await now(2)]).size).toBe(2);
  });

  it('shows a full disk to a program that writes without end', async () => {
    const code =
      'sys 21h, ah, 3Ch, cx, 0, dx, name / xchg ax, bx / sys 21h, ax, 4200h, cx, 1000h, dx, 0 / sys 21h, ah, 40h, cx, 99';
    const pc = await start(code, named('big'));
    expect([pc.registers().AX, pc.files().BIG.length]).toEqual([0, 0]);
  });
});
