import { hex } from '../../core/hex.ts';
import { nibblesToText } from '../nibbles.ts';
import { OBJECT_TYPES, Prologue } from '../objects.ts';
import { FALSE, realValue, TRUE } from './constants.ts';
import type { Rpl } from './rpl.ts';

const MOST_LEVELS = 20;
const LONGEST_STRING = 200;

/** What a program has left on the stack, a line to a level with the top last. */
export function formatStack(rpl: Rpl): string {
  let text = '';
  for (let level = Math.min(rpl.depth, MOST_LEVELS); level > 0; level--) {
    text += `${level}: ${formatObject(rpl, rpl.level(level))}\n`;
  }
  return text;
}

function formatObject({ ram }: Rpl, object: number): string {
  if (object === TRUE || object === FALSE) return object === TRUE ? 'TRUE' : 'FALSE';
  const prologue = ram.read(object);
  if (prologue === Prologue.SystemInteger) return `<${hex(ram.read(object + 5))}h>`;
  if (prologue === Prologue.Real) return String(realValue(ram.readNibbles(object + 5, 16)));
  if (prologue !== Prologue.String) return OBJECT_TYPES.get(prologue)?.[0] ?? 'external';
  const size = Math.max(0, Math.min(ram.read(object + 5) - 5, 2 * LONGEST_STRING));
  return `"${nibblesToText(ram.readNibbles(object + 10, size)).replace(/[^ -~]/g, '.')}"`;
}
