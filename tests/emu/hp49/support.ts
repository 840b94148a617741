import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Emulation } from '../../../emu/core/emulation.ts';
import { GuestFiles } from '../../../emu/core/files.ts';
import { hex } from '../../../emu/core/hex.ts';
import { loadMachine } from '../../../emu/core/machine.ts';
import { captureState, restoreState } from '../../../emu/core/state.ts';
import { A } from '../../../emu/cpu/saturn/registers.ts';
import { HP49 as DESCRIPTOR } from '../../../emu/hp49/index.ts';
import { theCatalogue } from '../../../emu/hp49/kernel/catalogue.ts';
import { Notation } from '../../../emu/hp49/notation.ts';
import { endOfObject, FALSE, OBJECT_TYPES, Prologue, SEMI, TRUE } from '../../../emu/hp49/objects.ts';
import { toTransferFile } from '../../../emu/hp49/transfer-file.ts';
import { assemble } from '../../../src/sasm/assemble.ts';
import { programsFolder } from '../../support/needs.ts';

export const HP49 = await loadMachine(DESCRIPTOR);
export const HZ = HP49.cpus[0].clockHz;
export const catalogue = theCatalogue();

/** The ROM and other people's programs, if they are there. */
export function realFiles() {
  const folder = programsFolder('hp49');
  return folder ? (name) => readFileSync(join(folder, name)) : undefined;
}

/** Lines may be parted by ` / `. A label ends in a colon. */
const lines = (code) => code.split(/\n| \/ /).map((line) => ` ${line.trim()}`.replace(/^ (\S+):(?= |$)/, '$1'));

/** System RPL, in which `[[ … ]]` is a code object. */
export function rplNibbles(source) {
  const text = source.replace(/\[\[(.*?)\]\](?!\])/gs, (_, code) => `\nCODE\n${lines(code).join('\n')}\nENDCODE\n`);
  return assemble(`RPL\n:: ${text} ;`).nibbles;
}

export const program = (source) => toTransferFile(rplNibbles(source));

/** A disk with these files, each given as bytes or as text. */
export function diskOf(contents) {
  const files = new GuestFiles();
  for (const [path, content] of Object.entries(contents)) {
    if (path.includes('/')) files.makeDirectory(path.split('/')[0], 0);
    files.put(path, typeof content === 'string' ? new TextEncoder().encode(content) : content, 0);
  }
  return files;
}

/** A calculator with some handles for tests. */
export function calculator(bytes, { files, name = '', hz = HZ, ...choices } = {}) {
  const program = bytes && { name, bytes: typeof bytes === 'string' ? new TextEncoder().encode(bytes) : bytes };
  const options = { program, args: [], cpu: 'saturn', seed: 0, revision: 2, engine: 'auto', ...choices };
  const emulation = new Emulation(HP49, options, hz, files);
  const { machine, clock, monitor } = emulation;
  const calc = {
    emulation,
    machine,
    monitor,
    clock,
    files: emulation.files,
    registers: machine.processor.registers,
    output: '',
    run(seconds) {
      const end = clock.now + Math.ceil(seconds * HZ);
      while (clock.now < end && !monitor.finished) emulation.runSlice(end);
      return calc;
    },
    /** Runs to a `GOTO *`. */
    runToHalt() {
      while (calc.read(machine.processor.location, 4) !== 0xfff6) {
        if (monitor.ending || clock.now > 20 * HZ) throw new Error(`${JSON.stringify(monitor.ending)} ${calc.output}`);
        emulation.step(Infinity);
      }
      return calc;
    },
    key: (key, down) => machine.input({ kind: 'key', key, down }),
    press(key, secondsAfter = 0.3) {
      calc.key(key, true);
      calc.run(0.1).key(key, false);
      return calc.run(secondsAfter);
    },
    type(text) {
      [...text].forEach((character, index, all) => {
        for (const chord of HP49.keyboard.strokesFor(character, all.slice(0, index).join(''))) {
          for (const key of chord) {
            calc.key(key, true);
            calc.run(0.1);
          }
          for (const key of chord.toReversed()) calc.key(key, false);
          calc.run(0.1);
        }
      });
      return calc;
    },
    text: () => machine.display.text(),
    read: (address, count = 5) => parseInt([...calc.digits(address, count)].reverse().join(''), 16),
    digits: (address, count) =>
      Array.from({ length: count }, (_, at) => hex(machine.memory.peek(address + at))).join(''),
    /** The screen, as rows of `#` and `.`. */
    picture() {
      const { pixels } = machine.display.render(false);
      const row = (y) => Array.from({ length: 131 }, (_, x) => (pixels[(y * 131 + x) * 4] < 128 ? '#' : '.')).join('');
      return Array.from({ length: 64 }, (_, y) => row(y));
    },
  };
  monitor.prints.add((text) => (calc.output += text));
  return calc;
}

/** Gives a function that starts one program after another, without booting the ROM for each. */
export function starter(rom) {
  if (!rom) return (source) => calculator(program(source));
  const padded = (source) => rplNibbles(`${source} [[ BSS ${3000 - rplNibbles(source).length} ]]`);
  let calc, state;
  return (source) => {
    calc ??= calculator(toTransferFile(padded('')), { rom });
    state ??= captureState(calc.emulation);
    restoreState(calc.emulation, state);
    padded(source).forEach((nibble, at) => calc.machine.memory.poke(calc.registers.address(A) + at, nibble));
    return calc;
  };
}

function format(calc, object) {
  const { read } = calc;
  const prologue = read(object);
  if (prologue === Prologue.SystemInteger) return String(read(object + 5));
  if (prologue === Prologue.String) {
    const codes = Array.from({ length: (read(object + 5) - 5) / 2 }, (_, index) => read(object + 10 + 2 * index, 2));
    return `"${String.fromCharCode(...codes)}"`;
  }
  if (object === TRUE || object === FALSE) return object === TRUE ? 'T' : 'F';
  if (prologue !== Prologue.List) return new Notation(read, { describe: () => undefined }).format(object);
  const items = [];
  for (let item = object + 5; read(item) !== SEMI; item = endOfObject(read, item, 0x100000)) {
    items.push(format(calc, OBJECT_TYPES.has(read(item)) ? item : read(item)));
  }
  return `{${items.join(' ')}}`;
}

/** At a `GOTO *` in a program: system integers in decimal, T and F, and the rest much as the calculator has them. */
export function stackOf(calc) {
  const levels = [];
  for (let cell = calc.registers.d1; calc.read(cell) !== 0; cell += 5) levels.unshift(format(calc, calc.read(cell)));
  return levels.join(' ');
}
