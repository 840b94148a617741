import { hex } from '../../core/hex.ts';
import type { Disassembly } from '../../core/processor.ts';
import { ADDRESS_MASK } from './bus.ts';
import { decode, RETURNS, widthOf, type Instruction, type NibbleSource } from './decode.ts';
import { FIELD_NAMES } from './fields.ts';
import { Op } from './operations.ts';

/** One instruction in the syntax of HP's SASM. The text always assembles back to the same nibbles. */
export function disassemble(peek: NibbleSource, address: number): Disassembly {
  const instruction = decode(peek, address);
  const length = instruction?.length ?? 1;
  let bytes = '';
  for (let index = 0; index < length; index++) bytes += hex(peek((address + index) & ADDRESS_MASK));
  if (!instruction) return { length, bytes, text: `NIBHEX ${bytes}`, isCall: false };

  const words = spell(instruction, bytes);
  const text = instruction.form.redundant ? `NIBHEX ${bytes} ; ${words}` : words;
  return { length, bytes, text, isCall: instruction.form.op === Op.Call };
}

function spell(instruction: Instruction, nibbles: string): string {
  const { form, field, value, extra } = instruction;
  const { pattern, mnemonic } = form;
  const operands: (string | number)[] = [];
  if (form.namedField !== undefined || /[ab]/.test(pattern)) operands.push(FIELD_NAMES[field]);
  if (/[nm]/.test(pattern)) operands.push(value);
  if (pattern.includes('w')) operands.push(widthOf(instruction));
  if (pattern.includes('l')) operands.push([...nibbles.slice(pattern.length)].reverse().join(''));
  if (pattern.includes('k')) operands.push(`#${hex(value, pattern.length - pattern.indexOf('k'))}`);
  if (/[js]/.test(pattern)) operands.push(`#${hex(form.op === Op.IfCarry ? extra : value, 5)}`);

  const text = operands.length > 0 ? `${mnemonic} ${operands.join(',')}` : mnemonic;
  if (!pattern.includes('y')) return text;
  return extra === RETURNS ? `${text} ; RTNYES` : `${text} ; GOYES #${hex(extra, 5)}`;
}
