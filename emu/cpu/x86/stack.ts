import type { Size } from './bus.ts';
import type { Core } from './core.ts';
import { Segment, Word } from './registers.ts';

/** The 286 refuses before it stores anything. */
export function pushAll(cpu: Core, size: Size): void {
  const { words } = cpu;
  const top = words[Word.SP];
  if (top & 1 && (top & 0xffff) < 16) cpu.checkLimit(0xffff, 2);
  for (let word = Word.AX; word <= Word.DI; word++) cpu.push(word === Word.SP ? top : words[word], size);
}

export function popAll(cpu: Core, size: Size): void {
  checkPops(cpu, 8);
  for (let word = Word.DI; word >= Word.AX; word--) {
    const value = cpu.pop(size);
    if (word !== Word.SP) cpu.setBits(word, maskOf(size), value);
  }
}

/** Faults now, with SP unchanged, if one of the next `count` words to pop lies across the end of the segment. */
export function checkPops(cpu: Core, count: number): void {
  const top = cpu.words[Word.SP] & 0xffff;
  if (top & 1) cpu.checkLimit(top, 2 * count);
}

export function enter(cpu: Core, size: Size, localBytes: number, level: number): void {
  const { words } = cpu;
  cpu.push(words[Word.BP], size);
  const frame = words[Word.SP];
  for (let outer = 1; outer < level; outer++) {
    cpu.push(cpu.read(Segment.SS, (words[Word.BP] - outer * size) & 0xffff, size), size);
  }
  if (level > 0) cpu.push(frame, size);
  cpu.clock.spend(4 * level);
  cpu.setBits(Word.BP, maskOf(size), frame);
  cpu.setBits(Word.SP, 0xffff, words[Word.SP] - localBytes);
}

export function leave(cpu: Core, size: Size): void {
  const frame = cpu.words[Word.BP] & 0xffff;
  cpu.setBits(Word.BP, maskOf(size), cpu.read(Segment.SS, frame, size));
  cpu.setBits(Word.SP, 0xffff, frame + size);
}

export function maskOf(size: number): number {
  return (-1 >>> (32 - 8 * size)) | 0;
}
