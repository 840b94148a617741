import { boot } from 'tercet';
import { assembleX86 } from '../../support/assemble.ts';
import { hasCommand } from '../../support/needs.ts';

export const hasNasm = hasCommand('nasm');

/** `sys 21h, ax, 1, …` loads registers and calls an interrupt; `outb` and `outw` write to a port. */
const MACROS = `
%macro sys 1-*
  %assign vector %1
  %rep (%0 - 1) >> 1
    mov %2, %3
    %rotate 2
  %endrep
  int vector
%endmacro
%macro outb 2-*
  mov dx, %1
  %rep %0 - 1
    mov al, %2
    out dx, al
    %rotate 1
  %endrep
%endmacro
%macro outw 2
  mov dx, %1 / mov ax, %2 / out dx, ax
%endmacro
%macro video 1
  sys 10h, ax, %1 / push 0A000h / pop es
%endmacro
org 100h
`;

/** A .COM that ends in an endless loop, with `data` after it. */
export const com = (code, data = '') => assembleX86(`${MACROS}${code}\njmp $\n${data}`);

/** Boots a program, and gives it a few frames. */
export async function start(code, data = '', options = {}) {
  const pc = await boot(com(code, data), { name: 'TEST.COM', cpu: '286', ...options });
  pc.run({ frames: 10 });
  return pc;
}

export const carry = (pc) => pc.registers().FLAGS & 1;
export const textAt = (pc, address, length) => Buffer.from(pc.memory.read(address, length)).toString('latin1');

/** As RRGGBB. */
export function pixel(pc, x, y) {
  const { pixels, width } = pc.frame();
  return Buffer.from(pixels.slice(4 * (y * width + x), 4 * (y * width + x) + 3)).toString('hex');
}
