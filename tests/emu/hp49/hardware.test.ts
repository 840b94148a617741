import { describe, expect, it } from 'vitest';
import { captureState, restoreState } from '../../../emu/core/state.ts';
import { A, B, C, D, R0, R1 } from '../../../emu/cpu/saturn/registers.ts';
import { FLASH_SIZE } from '../../../emu/hp49/flash.ts';
import { KEY_MATRIX } from '../../../emu/hp49/keys.ts';
import { assemble } from '../../../src/sasm/assemble.ts';
import { calculator, HZ, program } from './support.ts';

/** Runs machine code with interrupts off. */
const code = (source, options) => calculator(program(`[[ GOSBVL DisableIntr / ${source} / GOTO * ]]`), options);
const set = (address, digits) => `D0=(5) #${address} / LCHEX ${digits} / DAT0=C ${digits.length}`;
const darkPixels = (calc) =>
  calc.picture().flatMap((row, y) => [...row.matchAll(/#/g)].map(({ index }) => `${index},${y}`));

describe('the display', () => {
  const picture = `${set('90000', '1')} / ${set('90024', '1')} / ${set('00120', '90000')}`;

  it.for([
    ['a start address', 'NOP3', '0,0 8,1'],
    ['an odd start address as the even one below', set('00120', '90001'), '0,0 8,1'],
    ['a line offset', set('00125', '002'), '0,0 0,1'],
    ['a negative line offset', set('00125', 'FFE'), '0,0 16,1'],
    ['a pixel shift', set('00100', 'B'), '5,1'],
    ['a shift of four, which lengthens the rows', `${set('90025', '1')} / ${set('00100', 'C')}`, '0,1'],
    ['the menu below the last main row', `${set('00130', '90000')} / ${set('00128', '09')}`, '0,0 8,1 0,10 8,11'],
    ['no menu with a line count of 0', `${set('00130', '90000')} / ${set('00128', '00')}`, '0,0 8,1'],
    ['nothing when it is off', 'GOSBVL DispOff', ''],
  ])('shows %s', ([, setting, pixels]) => {
    expect(darkPixels(code(`${picture} / ${setting}`).run(0.1)).join(' ')).toBe(pixels);
  });

  it('takes up a new start address between frames', () => {
    const calc = code(picture).run(1.5 / 64);
    expect(darkPixels(calc)).toEqual([]);
    expect(darkPixels(calc.run(1 / 64))).toHaveLength(2);
  });

  it('shows a frame as it was when it ended, however late anyone looks', () => {
    const calc = code(picture).run(0.1);
    calc.machine.memory.poke(0x90000, 0);
    calc.machine.board.io.nibbles[0] = 0;
    expect(darkPixels(calc)).toEqual(['0,0', '8,1']);
  });

  it('draws each row with the registers then in force', () => {
    const awaitRow = (counter) => `D1=(5) #00128 / LC(2) ${counter} / -: A=DAT1 B / ?A#C B / GOYES -`;
    const fill = 'D0=(5) #867EC / LC(2) 55 / A=0 A / A=A+1 A / -: DAT0=A 1 / D0=D0+ 16 / D0=D0+ 16 / D0=D0+ 2';
    const loop = `top: ${awaitRow(63)} / GOSBVL DispOn / ${awaitRow(43)} / GOSBVL DispOff / GOTO top`;
    expect(darkPixels(code(`${fill} / C=C-1 B / GONC - / ${loop}`, { revision: 1 }).run(0.1))).toHaveLength(20);
  });

  it.for([
    [1, false],
    [2, true],
  ])('on revision %i, holds the row counter while it is off: %s', ([revision, isHeld]) => {
    const calc = code('GOSBVL DispOff', { revision }).runToHalt();
    const counter = calc.read(0x128, 2) & 63;
    expect((calc.run(0.005).read(0x128, 2) & 63) === counter).toBe(isHeld);
  });

  it('says which bit of memory a pixel came from', () => {
    const { display } = code(`${picture} / ${set('00100', 'B')}`).run(0.1).machine;
    expect(display.sourceOf(2, 1)).toEqual({ address: 0x90000 + 34 + 1, length: 1, mask: 2 });
    expect(display.sourceOf(131, 0)).toBeUndefined();
  });

  it('fades with the contrast, and names its annunciators', () => {
    const ink = (contrast) =>
      code(`${picture} / ${set('00101', contrast)}`)
        .run(0.1)
        .machine.display.render().pixels;
    expect(ink('07')[0]).toBeGreaterThan(ink('0E')[0]);
    expect(ink('1F')[4]).toBeLessThan(ink('0E')[4]);
    const lit = (bits) => code(set('0010B', bits)).run(0.1).machine.display.annunciators();
    expect([lit('A5'), lit('25')]).toEqual([['left-shift', 'alpha', 'transmit'], []]);
  });

  it('completes 64 frames a second', () => {
    expect(code('NOP3').run(2).monitor.frames).toBe(128);
  });
});

describe('the timers', () => {
  it('count down at 16 and 8,192 Hz, while they run', () => {
    const calc = code(`${set('00137', '7')} / ${set('00138', '00010000')}`).run(0.26);
    expect(calc.read(0x137, 1)).toBe(3);
    expect(0x10000 - calc.read(0x138, 8)).toBeCloseTo(0.26 * 8192, -1);
    calc.machine.memory.poke(0x12f, 0);
    const before = calc.digits(0x137, 9);
    expect(calc.run(1).digits(0x137, 9)).toBe(before);
  });

  it.for([
    [`${set('00137', '3')} / ${set('0012E', '4')}`, 0.25, 0x12e, 0],
    [`${set('00138', '00000FFF')} / ${set('0012F', '5')}`, 0.5, 0x12f, 1],
  ])('wake the processor once: %s', ([setting, seconds, control, left]) => {
    const calc = code(`C=0 A / OUT=C / ${setting} / SHUTDN / NOP3`).runToHalt();
    expect(calc.clock.now / HZ).toBeCloseTo(seconds, 2);
    expect(calc.read(control, 1)).toBe(left);
  });

  it('interrupt, which sets status bit 14 while bit 15 is clear', () => {
    const calc = calculator(program(`[[ ST=0 15 / ${set('00138', '000000FF')} / -: ?ST=0 14 / GOYES - / GOTO * ]]`));
    expect(calc.runToHalt().clock.now / HZ).toBeCloseTo(1 / 32, 2);
    expect(calc.read(0x12f, 1)).toBe(15);
  });

  it('start from the seed', () => {
    const [first, second] = [1, 2].map((seed) => code('NOP3', { seed }).read(0x138, 8));
    expect(first).not.toBe(second);
  });
});

describe('the keyboard', () => {
  it('has each of its 50 keys on one crossing, and ON on none', () => {
    const calc = code('-: C=R0 / OUT=C / GOSBVL CINRTN / R1=C / GOTO -').run(0.01);
    const lines = (key, out) => {
      calc.key(key, true);
      calc.registers.setAddress(R0, out);
      calc.run(0.001).key(key, false);
      return calc.registers.field(R1, 0, 4);
    };
    const keys = KEY_MATRIX.flatMap((row, out) => row.flatMap((key, line) => (key ? [[key, out, line]] : [])));
    expect(keys).toHaveLength(50);
    for (const [key, out, line] of keys)
      expect([lines(key, 1 << out), lines(key, 255 ^ (1 << out))]).toEqual([1 << line, 0]);
    expect([lines('F6', 0x20), lines('left', 0x40), lines('ON', 0)]).toEqual([0x20, 4, 0x8000]);
  });

  it('wakes the processor only through a driven row', () => {
    const calc = code('LCHEX 001 / OUT=C / SHUTDN').run(0.1);
    expect(calc.press('5').machine.processor.asleep).toBe(true);
    expect(calc.press('enter').machine.processor.asleep).toBe(false);
  });

  it('does not interrupt after INTOFF, except with ON', () => {
    const calc = calculator(program('[[ ST=0 15 / INTOFF / GOTO * ]]')).run(0.1);
    expect([calc.press('5').registers.st, calc.press('ON').registers.st]).toEqual([0, 0x4000]);
  });
});

it('keeps a CRC of what is read', () => {
  const calc = code(`${set('00104', '0000')} / D1=(5) #87300 / C=DAT1 A / C=0 A / C=DAT0 4`).runToHalt();
  // Of the five nibbles D9D20.
  expect(calc.registers.address(C)).toBe(
    [13, 9, 13, 2, 0].reduce((crc, n) => (crc >> 4) ^ (((crc ^ n) & 15) * 0x1081), 0),
  );
});

it('drives the loudspeaker from OUT bit 11', () => {
  const calc = code('-: LCHEX 800 / OUT=C / LCHEX 000 / OUT=C / GOTO -');
  let edges = 0;
  calc.emulation.sound.beforeChange = () => edges++;
  calc.run(0.01);
  expect(edges).toBeCloseTo((2 * 0.01 * HZ) / 35, -2);
});

describe('with a ROM of our own', () => {
  const config = (...values) => values.map((value) => ` LC(5) #${value}\n CONFIG`).join('\n');
  const STANDARD = config('00100', '80000', '80000');

  /** Each bank has its number at offset 3E000, and the same code. */
  function boot(source) {
    const { nibbles } = assemble(` GOTO start\n BSS #200-*\nstart\n${source.replaceAll(' / ', '\n ')}\n GOTO *`);
    const rom = new Uint8Array(FLASH_SIZE);
    for (let bank = 0; bank < 16; bank++) {
      rom.set(nibbles, bank * 0x40000);
      rom[bank * 0x40000 + 0x3e000] = bank;
    }
    return calculator(undefined, { rom });
  }

  it('identifies each module in turn', () => {
    const values = ['80000', '80000', 'FF000', '3F000', 'C0000', '40000', 'C0000', '40000'];
    const steps = values.map((value) => ` C=ID / ASL W / ASL W / A=C B\n${config(value)}`);
    const calc = boot([config('00100'), ...steps, ' C=ID'].join('\n'));
    expect(calc.runToHalt().registers.wide(A)).toBe(0x03f405f607f801f2n);
    expect(calc.registers.address(C)).toBe(0);
  });

  it('gives RAM priority over the ports, and uncovers them on UNCNFG', () => {
    const calc = boot(`${STANDARD}\n${config('FF000', '3F000', 'C0000', '80000')}
      ${set('80000', '1')} / LC(5) #80000 / UNCNFG / A=DAT0 1 / ${set('80000', '2')} / B=C P
${config('80000', '80000')} / C=DAT0 1 / D=C P`).runToHalt();
    expect([A, B, D].map((register) => calc.registers.nibble(register, 0))).toEqual([0, 2, 1]);
  });

  it('switches banks by the address of an access to the latch', () => {
    const calc = boot(`${STANDARD}\n${config('FF000', '3F000')} / D0=(5) #3F000+2*#2B-2 / C=DAT0 B`).runToHalt();
    expect([calc.read(0x3e000, 1), calc.read(0x7e000, 1)]).toEqual([2, 11]);
  });

  it('programs and erases the flash, and saves what has changed', () => {
    const calc = boot(`${STANDARD}\n${config('FF000', '3F000', 'C0000', 'C0000', 'C0000', '40000')}`).runToHalt();
    const { poke } = calc.machine.memory;
    const send = (...bytes) =>
      bytes.forEach((byte) => [byte, byte >> 4].forEach((half, at) => poke(0x7e000 + at, half)));
    poke(0x3f000 + 2 * 9, 0);
    poke(0x11c, 8);
    const before = captureState(calc.emulation);
    send(0x20, 0xd0);
    expect(calc.read(0x7e000, 2)).toBe(0x80);
    send(0x40, 0x5a, 0xe8, 0, 0x1f, 0xd0, 0xff);
    expect(calc.digits(0x7e000, 4)).toBe('A1FF');
    const after = captureState(calc.emulation);
    restoreState(calc.emulation, before);
    expect(calc.digits(0x7e000, 4)).toBe('9000');
    restoreState(calc.emulation, after);
    expect(calc.digits(0x7e000, 4)).toBe('A1FF');
  });
});
