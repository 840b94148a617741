import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boot } from 'tercet';
import { describe, expect, it } from 'vitest';
import { programsFolder } from '../../support/needs.ts';

const folder = programsFolder('dos');

async function tool(name, args, files, stdin = '') {
  const pc = await boot(readFileSync(join(folder, 'msdos', name)), { name, args, files, stdin });
  expect([pc.run(), pc.unsupported]).toEqual(['exit', []]);
  return pc;
}

const HELLO = `code segment / assume cs:code / org 100h / start: mov dx,offset text / mov ah,9 / int 21h / int 20h
text db 'built$' / code ends / end start / `.replace(/ \/ |\n/g, '\r\n');

describe.skipIf(!folder)("other people's DOS programs", () => {
  it('MASM, LINK and EXE2BIN build a program that runs', async () => {
    let files = { 'HELLO.ASM': HELLO };
    for (const [name, ...args] of [
      ['MASM.EXE', 'HELLO;'],
      ['LINK.EXE', 'HELLO;'],
      ['EXE2BIN.EXE', 'HELLO', 'HELLO.COM'],
    ]) {
      files = (await tool(name, args, files)).files();
    }
    const pc = await boot(files['HELLO.COM'], { name: 'HELLO.COM' });
    expect([pc.run(), pc.output]).toEqual(['exit', 'built']);
  });

  it('SORT, FIND, DEBUG and EDLIN work through pipes', async () => {
    const fruit = 'pear\r\napple\r\nfig\r\n';
    expect((await tool('SORT.EXE', [], {}, fruit)).output).toContain('apple\r\nfig\r\npear');
    expect((await tool('FIND.EXE', ['"p"'], {}, fruit)).output).toBe('pear\r\napple\r\n');
    expect((await tool('DEBUG.COM', [], {}, 'a\nmov ax,1234\ninc ax\n\nt\nt\nq\n')).output).toContain('AX=1235');
    const edited = await tool('EDLIN.COM', ['F.TXT'], { 'F.TXT': fruit }, '2d\ne\n');
    expect(Buffer.from(edited.files()['F.TXT']).toString()).toBe('pear\r\nfig\r\n\x1a');
  });

  it.each(['invaders', 'pillman', 'rogue', 'doom'])('%s answers its keys', async (game) => {
    const play = async (keys) => {
      const pc = await boot(join(folder, 'games', `${game}.com`), { seed: 1 });
      pc.run({ time: '1s' });
      for (const key of keys) pc.keyboard.hold(key, '300ms');
      pc.run({ cycles: 3 * 66e6 - pc.cycles });
      expect([pc.fault, pc.unsupported]).toEqual([undefined, []]);
      return pc.frameHash();
    };
    expect(await play(['right', 'up', 'ctrl', 'shift'])).not.toBe(await play([]));
  });
});
