import { describe, expect, it } from 'vitest';
import { captureState, restoreState } from '../../../emu/core/state.ts';
import { fingerprintOf } from '../../../emu/hp49/nibbles.ts';
import { Prologue } from '../../../emu/hp49/objects.ts';
import { TYPABLE } from '../../../emu/hp49/typing.ts';
import { calculator, diskOf, program, realFiles } from './support.ts';

const real = realFiles();
const rom = real?.('rom.49g');

const start = (text, options) => calculator(text, { rom, name: 'main.rpl', ...options });
const finish = (text, options) => start(text, { endWithProgram: true, ...options }).run(60);
const pathsOf = ({ files }) => files.all().flatMap(({ path, isDirectory }) => (isDirectory ? [] : [path]));
const bytesOf = ({ files }, path) => files.read(files.find(path));

describe.skipIf(!real)('starting up', () => {
  it('ends the same way on each engine, and on the spare board that another clock needs', () => {
    const [plain, ...others] = [{ engine: 'interpreter' }, { engine: 'jit' }, { hz: 3e6 }].map(
      // The last start-up is remembered, so one with another seed comes between.
      (options) => (start('1', { seed: 1 }), start('« 1 2 + »', { seed: 2, ...options })),
    );
    const seen = ({ clock, monitor, machine, registers }) => ({
      time: [clock.now, monitor.frames, machine.processor.instructions],
      registers: captureState(registers),
      ram: fingerprintOf(machine.ram[0]),
    });
    expect(seen(plain).time).toEqual([0, 0, 0]);
    expect(others.map(seen)).toEqual([seen(plain), seen(plain)]);
  });
});

describe.skipIf(!real)('text', () => {
  it.for([
    ['UTF-8', '« 4. → x « x √ π →NUM ≤ » »', '1.'],
    ['ASCII brackets', '<< 2 -> x << x "<<" >> >>', '2 "<<"'],
    ['mode 0', Buffer.from('%%HP: T(0)A(D)F(.);\n\xab 1 \x8dSTR \xbb', 'latin1'), '"1"'],
    ['mode 1, with CR LF', Buffer.from('%%HP: T(1);\r\n\xab "a\r\nb" SIZE \xbb\r\n', 'latin1'), '3.'],
    ['mode 2, with CR', Buffer.from('%%HP: T(2);\r@ note\r\xab 1 \\->STR \xbb', 'latin1'), '"1"'],
    ['mode 3', '%%HP: T(3);\n\\<< "\\GS\\233" \\>>', '"Σé"'],
    ['a decimal comma', '%%HP: T(3)A(R)F(,);\n\\<< 1,5 -51 FS? \\>>', '1.5 0.'],
    ['degrees', '%%HP: T(3)A(D)F(.);\n(2.,\\<)90.) -17 FS?', '(0.,2.) 1.'],
    ['UTF-16', Buffer.from('\ufeff« 1 2 + »', 'utf16le'), '3'],
    ['a list, which EVAL runs', '{ 1 2 + }', '3'],
    ['a command alone', 'DEPTH', '0.'],
  ])('compiles %s', ([, text, stack]) => {
    expect(finish(text).machine.stack().join(' ')).toBe(stack);
  });

  it.for([
    ['«\n1\nIF »', 'line 3: Invalid Syntax at »'],
    ['%%HP: T(3);\r\n{ 1\r\n) }\r\n', 'line 3: Invalid Syntax at )'],
    ['« )\n\n»', 'line 1: Invalid Syntax at )'],
  ])('names the line of the mistake in %j', ([text, message]) => {
    expect(() => start(text)).toThrow(message);
  });

  it('comes from the disk as variables, and is never written over', () => {
    const files = diskOf({ 'TWICE.rpl': '« 2 * »', N: '%%HP: T(3);\n20', 'note.txt': 'hello' });
    const first = finish("« N TWICE 'N' STO note.txt »", { files });
    expect(first.output).toBe('1: "hello"\n');
    expect(pathsOf(first)).toEqual(['%4E', 'N', 'note.txt', 'TWICE.rpl']);
    expect(finish('« N »', { files }).output).toBe('1: 40\n');
  });

  it('names the file of the disk that has a mistake', () => {
    expect(() => start('1', { files: diskOf({ 'bad.rpl': '\n« ) »' }) })).toThrow('bad.rpl: line 2: Invalid Syntax');
  });

  it('stays a string on revision 1', () => {
    const files = diskOf({ N: '%%HP: T(3);\n20' });
    expect(finish('« N TYPE »', { files, revision: 1 }).output).toBe('1: 2.\n');
  });
});

describe.skipIf(!real)('a run that ends with its program', () => {
  it.for([
    ['« 1 2 + »', 0, '1: 3\n'],
    ['« 1 + »', 1, 'Error: Too Few Arguments\n1: 1\n'],
    ['« "Bad luck" DOERR »', 1, 'Error: Bad luck\n'],
    ['« IFERR 1 + THEN ERRN END »', 0, '2: 1\n1: # 201h\n'],
    ['« 1 KILL 2 »', 0, '1: 1\n'],
    ["« 'X^2' 'X' ∂ « 1 + » { A 3_m } »", 0, "3: '2*X'\n2: « 1 + »\n1: { A '3_m' }\n"],
  ])('gives the result of %s', ([text, code, output]) => {
    const calc = finish(text);
    expect(calc.output).toBe(output);
    expect(calc.monitor.ending).toEqual({ kind: 'exit', code });
  });

  it('is interrupted by ON', () => {
    const calc = start('« DO UNTIL 0 END »', { endWithProgram: true }).run(0.5).press('ON', 1);
    expect(calc.output).toMatch(/^Error: Interrupted\n/);
  });

  it('ends after a restore, and not at a BUSCD of its own', () => {
    const calc = start(program('[[ BUSCD / GOVLNG Loop ]] %1 dowait 7'), { endWithProgram: true }).run(0.5);
    const restored = calculator(undefined, { rom });
    restoreState(restored.emulation, captureState(calc.emulation), 2);
    expect(restored.run(2).output).toBe('1: <7h>\n');
  });

  it('is not what a run does unless asked', () => {
    const calc = start('« 1 2 + »').run(2);
    expect(calc.monitor.ending).toBeNull();
    expect(calc.output).toBe('');
    expect(calc.machine.stack()).toEqual(['3']);
  });

  it('writes objects as the kernel does', () => {
    const args = [
      '1',
      '-2.50',
      '1E-15',
      '.001',
      '123456789012.',
      '1234567890123.',
      '"a\\"é"',
      "'X'",
      '#1Fh',
      '{ 1 { A } }',
    ];
    const outputs = [rom, undefined].map((given) => finish(program('NOP'), { rom: given, args }).output);
    expect(outputs[1]).toBe(outputs[0]);
    expect(outputs[0]).toContain('9: -2.5\n8: 1.E-15\n7: .001\n6: 123456789012.\n5: 1.23456789012E12\n');
  });
});

describe.skipIf(!real)('arguments', () => {
  it('are entered before the program runs', () => {
    expect(finish('« → a b « a b + » »', { args: ['"x"', '6', '7', '*'] }).output).toBe('1: "x42"\n');
  });

  it('are refused if they have a mistake', () => {
    expect(() => start('1', { args: [')'] })).toThrow('the arguments: line 1: Invalid Syntax');
    expect(() => start('1', { args: ['+'] })).toThrow('the arguments: Too Few Arguments');
  });

  it('are ignored on revision 1', () => {
    expect(finish('DEPTH', { args: ['5'], revision: 1 }).output).toBe('1: 0.\n');
  });
});

describe.skipIf(!real)('a directory', () => {
  const DIRECTORY = 'DIR A 5 TIMES « A * » END';

  it('is entered, and shows its menu', () => {
    const calc = start(DIRECTORY).run(2);
    expect(calc.text()).toContain('{HOME main}');
    expect(calc.text().at(-1)).toMatch(/^ *A +TIMES$/);
    expect(calc.press('2').press('F2', 1).machine.stack()).toEqual(['10']);
    expect(pathsOf(calc)).toEqual([]);
  });

  it('runs its only program, or its arguments', () => {
    expect(finish(DIRECTORY).output).toBe('Error: Too Few Arguments\n1: 5\n');
    expect(finish(DIRECTORY, { args: ['3', 'TIMES'] }).output).toBe('1: 15\n');
    expect(() => finish('DIR A « » B « » END')).toThrow('one of A, B');
  });
});

describe.skipIf(!real)('the ports', () => {
  it('are kept as folders, and come back from them', () => {
    const files = diskOf({});
    const first = finish('« 5 :0:A STO 6 :1:B STO 7 :2:C STO 8 :2:D STO »', { files });
    expect(pathsOf(first)).toEqual(['port0/A', 'port1/B', 'port2/C', 'port2/D']);
    expect(first.monitor.unsupportedServices).toEqual([]);
    const second = finish('« :0:A RCL :1:B RCL :2:C RCL :2:D PURGE »', { files });
    expect(second.output).toBe('3: 5\n2: 6\n1: 7\n');
    expect(pathsOf(second)).toEqual(['port0/A', 'port1/B', 'port2/C']);
  });

  it('are kept in a state', () => {
    const calc = start('« 6 :1:B STO 7 :2:C STO « :1:B RCL :2:C RCL + » »').run(5);
    const restored = calculator(undefined, { rom });
    restoreState(restored.emulation, captureState(calc.emulation), 2);
    expect(restored.press('right-shift').press('SYMB', 3).machine.stack()).toEqual(['13']);
    expect(bytesOf(restored, 'port2/C')).toEqual(bytesOf(calc, 'port2/C'));
  });
});

describe.skipIf(!real)('the screen', () => {
  it('is read in the system font and the mini font, dark on light and light on dark', () => {
    expect(start('« 3 "Hello, world" »').run(2).text()).toEqual([
      "RAD XYZ HEX R= 'X'",
      '{HOME}',
      '5:',
      '4:',
      '3:',
      '2:                   3',
      '1:      "Hello, world"',
      ' EDIT  VIEW  RCL  STO▶ PURGE CLEAR',
    ]);
  });

  it.for(['FONT6 →FONT', 'FONT7 →FONT', '-72 SF'])('is read after %s', (change) => {
    expect(start(`« ${change} -1.25 'X+π' »`).run(4).text().join('\n')).toMatch(/2: +-1\.25\n1: +X\+π\n/);
  });

  it('gives every character of the system font', () => {
    const shown =
      'ABCDEFGHIJKLMNOPQRSTU VWXYZ0123456789abcdef ghijklmnopqrstuvwxyz! #$%&()*+,-./:;<=>?[]^ «»→√Σπ≤≥≠αΔ∞éñ'.split(
        ' ',
      );
    const text = `« CLLCD ${shown.map((row, index) => `"${row}" ${index + 1} DISP`).join(' ')} 7 FREEZE »`;
    expect(start(text).run(3).text().slice(0, shown.length)).toEqual(shown);
  });
});

describe.skipIf(!real)('typing', () => {
  it('enters every character that it has', () => {
    const text = TYPABLE.filter((character) => !'"\\\n'.includes(character)).join('');
    const calc = start('@').run(1);
    const rows = text.match(/.{1,24}/gu);
    for (const row of rows) calc.type(`"${row}"\n`).run(1);
    expect(calc.machine.stack()).toEqual(rows.map((row) => `"${row}"`));
  }, 60_000);

  it('runs a command that is one character, or writes it into an object', () => {
    const calc = start('@').run(1).type('1 2≤').run(1).type('«≥ ≠ Σ ∂ ∫ +»\n\'a≤b\'\n"°"\n').run(3);
    expect(calc.machine.stack()).toEqual(['1', '« ≥ ≠ Σ ∂ ∫ + »', "'a≤b'", '"°"']);
  });

  it('presses an operator, unless it is inside an object', () => {
    const calc = start('@').run(1).type("1 2+« 1 2 + »\n'a^2-b/2'\n").run(2);
    expect(calc.machine.stack()).toEqual(['3', '« 1 2 + »', "'a^2-b/2'"]);
  });
});

describe.skipIf(!real)('the loaded program', () => {
  it('is found after a garbage collection has moved it', () => {
    const calc = start(program('GARBAGE [[ GOTO * ]]'), { args: ['"a"', '100', 'CHR', '+', 'DROP'] }).runToHalt();
    const [{ location }] = calc.machine.images();
    expect(calc.read(location)).toBe(Prologue.Program);
    expect(calc.machine.processor.location).toBe(location + 20);
  });
});

describe.skipIf(!real)('Minehunt', () => {
  it.for([
    ['with', rom],
    ['without', undefined],
  ])('plays from its library file %s the ROM, and saves its game', ([, given]) => {
    const calc = calculator(real('minehunt49'), { rom: given }).run(2).press('F1', 6);
    const square = (column) => calc.picture()[10].slice(10 + 7 * column, 16 + 7 * column);
    expect(square(0)).toBe('#....#');
    expect(square(1)).toBe('......');
    calc.press('right', 2);
    expect(square(0)).toBe('######');
    expect(square(1)).not.toBe('......');
    expect(pathsOf(calc.press('STO', 3))).toEqual(['MHpar']);
    expect(calc.monitor.unsupportedServices).toEqual([]);
  });
});
