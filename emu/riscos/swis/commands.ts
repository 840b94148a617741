import type { Archimedes } from '../archimedes.ts';
import { badCommand, OsError } from '../errors.ts';
import { bytesOf } from '../memory.ts';
import { readUnsigned } from './conversions.ts';
import { OS_Byte } from './os-byte.ts';
import type { Service } from './service.ts';

function numbersIn(text: string): number[] {
  return text.split(/[ ,]+/).flatMap((word) => (word ? [readUnsigned(word, 10)[0]] : []));
}

/** In the order in which an abbreviation such as `*Po.` tries them. */
const COMMANDS: Record<string, (os: Archimedes, rest: string) => void> = {
  echo: (os, rest) => os.output.write(bytesOf(`${rest}\n\r`)),

  fx(os, rest) {
    const registers = new Int32Array(3);
    registers.set(numbersIn(rest).slice(0, 3));
    OS_Byte(os, registers, 6);
  },

  pointer({ pointer, vdu }, rest) {
    const [selection = 1] = numbersIn(rest);
    if (selection > 1) throw new OsError(0xdc, 'Syntax: *Pointer [0|1]');
    if (selection === 1) {
      pointer.define(1);
      vdu.definePalette([1, 25, 0, 0xff, 0xff]);
      vdu.definePalette([2, 25, 0, 0, 0x99]);
    }
    pointer.select(selection);
  },

  quit: (os) => os.environment.exit(0),
};

/** The few star commands that programs use in place of a SWI. */
export const OS_CLI: Service = (os, r) => {
  const line = os.memory.line(r[0]).replace(/^[* ]+/, '');
  if (line === '' || line[0] === '|') return;
  const [head, word, dot] = /^([a-z]*)(\.?) */i.exec(line)!;
  const typed = word.toLowerCase();
  const name = Object.keys(COMMANDS).find((known) => (dot && typed ? known.startsWith(typed) : known === typed));
  if (name) return COMMANDS[name](os, line.slice(head.length));
  os.unsupported(`*${line.split(' ')[0].slice(0, 32)}`);
  throw badCommand();
};
