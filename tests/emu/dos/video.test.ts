import { describe, expect, it } from 'vitest';
import { hasNasm, pixel, start, textAt } from './support.ts';

const [BLACK, BLUE, GREEN, RED, WHITE] = ['000000', '0000aa', '00aa00', 'aa0000', 'ffffff'];
const MODE_X = 'video 13h / outw 3C4h, 0604h / outw 3D4h, 0014h / outw 3D4h, 0E317h';
const RETRACE = 'mov dx, 3DAh / .a: in al, dx / test al, 8 / jnz .a / .b: in al, dx / test al, 8 / jz .b';

describe.skipIf(!hasNasm)('the VGA', () => {
  it.each([
    [0x01, 360, 400],
    [0x02, 720, 400],
    [0x03, 720, 400],
    [0x04, 320, 200],
    [0x06, 640, 200],
    [0x0d, 320, 200],
    [0x10, 640, 350],
    [0x12, 640, 480],
    [0x13, 320, 200],
  ])('mode %i is %i by %i, and shows text', async (mode, width, height) => {
    const pc = await start(`video ${mode} / sys 21h, ah, 2, dl, 0DBh`);
    expect(pc.frame()).toMatchObject({ width, height });
    expect([pixel(pc, 3, 3) !== BLACK, pixel(pc, 40, 40)]).toEqual([true, BLACK]);
  });

  it.each([
    ['the default palette', 'video 13h / mov word [es:0], 2804h', [RED, 'ff0000']],
    ['the DAC', 'video 13h / outb 3C8h, 1 / outb 3C9h, 63, 0, 21 / inc byte [es:1]', [BLACK, 'ff0055']],
    ['a mode set that keeps memory', 'video 13h / inc byte [es:0] / video 93h', [BLUE, BLACK]],
    [
      'a buffer at B0000h',
      'video 13h / push 0B000h / pop ds / mov byte [0], 4 / mov al, [0] / mov [es:1], al',
      [BLACK, RED],
    ],
    ['the map mask', 'video 12h / outw 3C4h, 0402h / mov byte [es:0], 80h', [RED, BLACK]],
    [
      'set and reset',
      'video 12h / outw 3CEh, 0200h / outw 3CEh, 0F01h / outw 3CEh, 4008h / stosb / mov [es:0], al',
      [BLACK, GREEN],
    ],
    [
      'write mode 1',
      'video 12h / mov byte [es:9], 80h / outw 3CEh, 0105h / mov al, [es:9] / mov [es:0], bl',
      [WHITE, BLACK],
    ],
    ['write mode 2', 'video 12h / outw 3CEh, 0205h / mov byte [es:0], 1', [BLUE, BLUE]],
    ['write mode 3', 'video 12h / outw 3CEh, 0305h / outw 3CEh, 0400h / mov byte [es:0], 40h', [BLACK, RED]],
    [
      'XOR',
      'video 12h / mov byte [es:0], 0C0h / outw 3CEh, 1803h / mov al, [es:0] / mov byte [es:0], 80h',
      [BLACK, WHITE],
    ],
    ['Mode X', `${MODE_X} / outw 3C4h, 0202h / mov byte [es:0], 2`, [BLACK, GREEN]],
    ['the start address', 'video 13h / mov byte [es:5], 4 / outw 3D4h, 010Dh', [BLACK, RED]],
    ['panning', 'video 12h / mov byte [es:0], 10h / mov dx, 3DAh / in al, dx / outb 3C0h, 33h, 3', [WHITE, BLACK]],
    ['CGA colours', 'video 4 / push 0B800h / pop es / mov byte [es:0], 70h', ['55ffff', WHITE]],
    ["the BIOS's pixel", 'video 10h / sys 10h, ax, 0C02h, bh, 0, cx, 1, dx, 0', [BLACK, GREEN]],
  ])('obeys %s', async (_, code, colours) => {
    const pc = await start(code);
    expect([pixel(pc, 0, 0), pixel(pc, 1, 0)]).toEqual(colours);
  });

  it('starts again from address 0 below the line compare', async () => {
    const pc = await start('video 13h / inc byte [es:0] / outw 3D4h, 6318h / outw 3D4h, 0F07h / outw 3D4h, 0109h');
    expect([0, 49, 50].map((y) => pixel(pc, 0, y))).toEqual([BLUE, BLACK, BLUE]);
  });

  it('draws each line with the palette then in force', async () => {
    const half = 'mov cx, 8000 / loop $';
    const pc = await start(
      `video 13h / top: ${RETRACE} / outb 3C8h, 0 / outb 3C9h, 42, 0, 0 / ${half} / outb 3C8h, 0 / outb 3C9h, 0, 42, 0 / jmp top`,
    );
    expect([pixel(pc, 0, 5), pixel(pc, 0, 195)]).toEqual([RED, GREEN]);
  });

  it('retraces 70 times a second', async () => {
    const pc = await start(`xor bx, bx / top: ${RETRACE} / inc bx / jmp top`);
    const before = pc.registers().BX;
    pc.run({ time: '10s' });
    expect(pc.registers().BX - before).toBeOneOf([700, 701]);
  });

  it('has 50 rows of text, and takes a font', async () => {
    const pc = await start(
      "sys 10h, ax, 1112h, bl, 0 / sys 10h, ax, 1100h, bx, 800h, cx, 1, dx, 'A', bp, glyph / sys 21h, ah, 2, dl, 'A'",
      'glyph: times 8 db 80h',
    );
    expect([pc.screenText().length, pixel(pc, 0, 3), pixel(pc, 1, 3)]).toEqual([50, 'aaaaaa', BLACK]);
  });

  it('wraps and scrolls text', async () => {
    const pc = await start("mov cx, 80 * 25 + 3 / top: sys 10h, ax, 0E00h + 'x' / loop top");
    expect(pc.screenText().slice(23)).toEqual(['x'.repeat(80), 'xxx']);
  });

  it('obeys ANSI sequences on the console', async () => {
    const pc = await start(
      'sys 21h, ah, 9, dx, text',
      "text: db 'old', 27, '[2J', 27, '[2;3H', 27, '[1;31;44mAB', 27, '[D', 27, '[0mC$'",
    );
    expect(pc.screenText().slice(0, 2)).toEqual(['', '  AC']);
    expect(textAt(pc, 'B800:00A4', 4)).toBe('A\x1cC\x07');
  });
});
