import { C } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { Vector } from '../kernel/vectors.ts';
import type { Service, Services } from './service.ts';

const [BELL, BACKSPACE, TAB, LF, CR, DELETE_LINE, ESCAPE, HARD_SPACE, SPACE, DELETE] = [
  7, 8, 9, 10, 13, 21, 27, 31, 32, 127,
];
const NEW_LINE = [LF, CR];
/** In R0 of OS_ReadLine. */
const [ECHO_ONLY_ACCEPTED, ECHO_R4, ADDRESS_BITS] = [1 << 31, 1 << 30, 0x3fffffff];
const LONGEST_PRETTY_TEXT = 0x10000;
const DEEPEST_TOKEN = 8;

export const writeImmediate: Service = (os, _r, swi) => {
  if (os.vectors.isClaimed(Vector.WriteCharacter)) os.output.write([swi & 0xff]);
  else os.vdu.write(swi & 0xff);
};

export const CONSOLE_SWIS: Services = {
  OS_WriteC: (os, r) => os.vdu.write(r[0] & 0xff),
  OS_NewLine: (os) => os.output.write(NEW_LINE),
  OS_WriteN: (os, r) => os.output.write(r[1] === 0 ? [] : os.memory.bytes(r[0], r[1])),

  OS_WriteS({ cpu, memory, output }) {
    const text = memory.terminated(cpu.pc);
    output.write(text);
    cpu.jump(cpu.pc + text.length + 4);
  },

  OS_Write0({ memory, output }, r) {
    const text = memory.terminated(r[0]);
    output.write(text);
    r[0] += text.length + 1;
  },

  OS_PrettyPrint(os, r) {
    const { left, right, column } = os.vdu.text.state;
    const text: number[] = [];
    expandTokens(os, r[0], r, text, 0);
    os.output.write(wrapWords(text, column - left, right - left + 1));
  },

  OS_ReadC({ cpu, dispatcher, keyboard }, r) {
    const code = keyboard.read();
    if (code === undefined && !keyboard.escape) return dispatcher.block();
    r[0] = code ?? ESCAPE;
    cpu.setFlag(C, code === undefined);
  },

  OS_ReadLine: readLine,
  OS_ReadEscapeState: ({ cpu, keyboard }) => cpu.setFlag(C, keyboard.escape),
};

/** Each try takes one character. R0 is the buffer, R1 its room, and R2 and R3 the range of characters accepted. */
function readLine({ cpu, dispatcher, keyboard, memory, output }: Archimedes, r: Int32Array): void {
  const buffer = r[0] & ADDRESS_BITS;
  const echo: number[] = [];
  let length = dispatcher.recall() ?? 0;
  const code = keyboard.read();
  const isEntered = code === CR || code === LF;
  if (isEntered) {
    memory.setByte(buffer + length, CR);
    echo.push(...NEW_LINE);
  } else if (code === DELETE || code === BACKSPACE || code === DELETE_LINE) {
    const kept = code === DELETE_LINE ? 0 : Math.max(0, length - 1);
    for (; length > kept; length--) echo.push(DELETE);
  } else if (code !== undefined && length >= r[1]) echo.push(BELL);
  else if (code !== undefined) {
    const isAccepted = code >= r[2] && code <= r[3];
    if (isAccepted) memory.setByte(buffer + length++, code);
    if (isAccepted || !(r[0] & ECHO_ONLY_ACCEPTED)) echo.push(r[0] & ECHO_R4 ? r[4] : code);
  }
  output.write(echo);
  if (!isEntered && !keyboard.escape) {
    dispatcher.remember(length);
    return code === undefined ? dispatcher.block() : dispatcher.repeat();
  }
  r[1] = length;
  cpu.setFlag(C, !isEntered);
}

/** Escape and a number stand for that entry of the dictionary at R1, or for the string at R2 if it is zero. */
function expandTokens(os: Archimedes, address: number, r: Int32Array, text: number[], depth: number): void {
  const { memory } = os;
  for (
    let byte = memory.byte(address++);
    byte !== 0 && text.length < LONGEST_PRETTY_TEXT;
    byte = memory.byte(address++)
  ) {
    if (byte !== ESCAPE) {
      text.push(byte);
      continue;
    }
    const token = memory.byte(address++);
    let entry = r[1];
    for (let index = 1; entry !== 0 && index < token; index++) entry += memory.byte(entry);
    // A token leaves a zero behind, which is never printed, so that even empty ones use up the room.
    text.push(0);
    if (token !== 0 && entry === 0) os.unsupported("OS_PrettyPrint with the system's dictionary");
    else if (depth < DEEPEST_TOKEN) expandTokens(os, token === 0 ? r[2] : entry + 1, r, text, depth + 1);
  }
}

function wrapWords(source: number[], startColumn: number, width: number): number[] {
  const text = source.filter((byte) => byte !== 0);
  const output: number[] = [];
  let column = startColumn;
  let spaces = 0;
  const newLine = (): void => {
    output.push(...NEW_LINE);
    column = spaces = 0;
  };
  for (let at = 0; at < text.length;) {
    let end = at;
    while (end < text.length && text[end] !== SPACE && text[end] !== CR && text[end] !== TAB) end++;
    if (end === at) {
      const separator = text[at++];
      if (separator === CR) newLine();
      else spaces += separator === TAB ? 8 - ((column + spaces) % 8) : 1;
      continue;
    }
    if (column > 0 && column + spaces + end - at >= width) newLine();
    for (column += spaces + end - at; spaces > 0; spaces--) output.push(SPACE);
    for (; at < end; at++) output.push(text[at] === HARD_SPACE ? SPACE : text[at]);
  }
  for (; spaces > 0 && column++ < width - 1; spaces--) output.push(SPACE);
  return output;
}
