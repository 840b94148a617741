import { MARK_DEVICE } from '../../core/memory.ts';
import { subtract } from './arithmetic.ts';
import type { Core } from './core.ts';
import { Op, Repeat, type Instruction } from './instruction.ts';
import { readPorts, writePorts } from './ports.ts';
import { Use } from './protection/paging.ts';
import { runAt } from './protection/runs.ts';
import { Flag, HighFlag, Segment, Word } from './registers.ts';

/**
 * A REP runs until the next device event, and then starts again, so that an interrupt can come between.
 * Where it stops depends on the guest's timers alone, and never on the host's slices.
 */
export function executeString(cpu: Core, instruction: Instruction): void {
  if (instruction.repeat === Repeat.None) return (cpu.isGuarded ? transferGuarded : transfer)(cpu, instruction);
  const { words, clock } = cpu;
  const { op, addressMask } = instruction;
  const cost = cpu.timing.repetition[op];
  const count = (words[Word.CX] & addressMask) >>> 0;
  const { isArmed } = cpu.protection.debug;
  const room = cpu.trapping || isArmed ? 1 : Math.max(1, Math.ceil(clock.untilNextEvent / cost));
  const batch = Math.min(count, room, 0x10000) | 0;
  const compares = op === Op.Cmps || op === Op.Scas;

  if (cpu.isGuarded) {
    if (!repeatGuarded(cpu, instruction, batch, cost)) return;
  } else if ((op === Op.Movs || op === Op.Stos) && transferBlock(cpu, instruction, batch)) {
    clock.remaining -= cost * batch;
    cpu.setBits(Word.CX, addressMask, words[Word.CX] - batch);
  } else {
    for (let done = compares ? skipAlike(cpu, instruction, batch, cost) : 0; done < batch; done++) {
      clock.remaining -= cost;
      if (op !== Op.Cmps) cpu.setBits(Word.CX, addressMask, words[Word.CX] - 1);
      transfer(cpu, instruction);
      if (endsRepeat(cpu, instruction)) return;
    }
  }
  if (batch === count) return;
  cpu.ip = cpu.start;
  // A breakpoint on the instruction is met only the first time.
  if (isArmed) words[Word.HighFlags] |= HighFlag.Resume;
}

function endsRepeat({ zero }: Core, { op, repeat }: Instruction): boolean {
  return (op === Op.Cmps || op === Op.Scas) && zero !== (repeat === Repeat.WhileEqual);
}

/** A page at a time where it can. Gives false if a comparison has ended the repetition. */
function repeatGuarded(cpu: Core, instruction: Instruction, count: number, cost: number): boolean {
  const { op, addressMask } = instruction;
  let triesRuns = (op === Op.Movs || op === Op.Stos) && !(cpu.words[Word.Control] & Flag.Direction);
  for (let left = count; left > 0;) {
    const inRun = triesRuns ? transferRun(cpu, instruction, left) : 0;
    if (inRun === undefined) triesRuns = false;
    const done = inRun || 1;
    const counter = cpu.words[Word.CX] - done;
    if (!inRun) transferGuarded(cpu, instruction);
    cpu.clock.remaining -= cost * done;
    cpu.setBits(Word.CX, addressMask, counter);
    left -= done;
    if (endsRepeat(cpu, instruction)) return false;
  }
  return true;
}

/** Gives how many elements it has done, or `undefined` where the memory is not plain. */
function transferRun(cpu: Core, instruction: Instruction, most: number): number | undefined {
  const { words } = cpu;
  const { op, size, segment, addressMask } = instruction;
  const source = op === Op.Movs ? runAt(cpu, segment, words[Word.SI] & addressMask, addressMask, Use.Read) : undefined;
  if (source && source[1] < size) return 0;
  const target = runAt(cpu, Segment.ES, words[Word.DI] & addressMask, addressMask, Use.Write);
  const [from, sourceRoom] = source ?? target;
  const [to, targetRoom] = target;
  const count = Math.min(most, Math.floor(Math.min(sourceRoom, targetRoom) / size));
  return count === 0 || copyBlock(cpu, instruction, from, to, count * size) ? count : undefined;
}

/** One element, which leaves the registers as they were if it faults. */
function transferGuarded(cpu: Core, instruction: Instruction): void {
  const { words } = cpu;
  const [counter, source, target] = [words[Word.CX], words[Word.SI], words[Word.DI]];
  const { op, size, addressMask } = instruction;
  if (op === Op.Ins) cpu.protection.memory.probe(Segment.ES, target & addressMask, size);
  try {
    transfer(cpu, instruction);
  } catch (fault) {
    [words[Word.CX], words[Word.SI], words[Word.DI]] = [counter, source, target];
    throw fault;
  }
}

/** One element. The order of the steps shows in what the 286 leaves in SI, DI and CX when one of them faults. */
function transfer(cpu: Core, instruction: Instruction): void {
  const { words } = cpu;
  const { size, segment } = instruction;
  const unused = 32 - 8 * size;
  switch (instruction.op) {
    case Op.Movs:
      return store(cpu, instruction, cpu.read(segment, advance(words, instruction, Word.SI), size));
    case Op.Stos:
      return store(cpu, instruction, words[Word.AX]);
    case Op.Ins:
      return store(cpu, instruction, readPorts(cpu.bus, words[Word.DX], size));
    case Op.Lods:
      return cpu.setBits(Word.AX, (-1 >>> unused) | 0, cpu.read(segment, advance(words, instruction, Word.SI), size));
    case Op.Outs:
      return writePorts(cpu.bus, words[Word.DX], size, cpu.read(segment, advance(words, instruction, Word.SI), size));
    default: {
      const right = cpu.read(Segment.ES, advance(words, instruction, Word.DI), size);
      let left = (words[Word.AX] << unused) >> unused;
      if (instruction.op === Op.Cmps) {
        if (instruction.repeat !== Repeat.None) cpu.setBits(Word.CX, instruction.addressMask, words[Word.CX] - 1);
        left = cpu.read(segment, advance(words, instruction, Word.SI), size);
      }
      subtract(words, left, right, 0, unused);
    }
  }
}

function store(cpu: Core, instruction: Instruction, value: number): void {
  const { words } = cpu;
  const offset = advance(words, instruction, Word.DI);
  // A write faults late, when the 286 has already counted the next repetition.
  const faults = offset === 0xffff && cpu.is286 && instruction.size > 1;
  if (faults && instruction.repeat !== Repeat.None && cpu.cx !== 0) cpu.cx--;
  cpu.write(Segment.ES, offset, instruction.size, value);
}

/** Steps SI or DI, and returns what it held. */
function advance(words: Int32Array, { size, addressMask }: Instruction, pointer: Word): number {
  const before = words[pointer];
  const after = words[Word.Control] & Flag.Direction ? before - size : before + size;
  words[pointer] = (before & ~addressMask) | (after & addressMask);
  return before & addressMask;
}

/** Does `count` repetitions of MOVS or STOS at once, if they go through plain memory. */
function transferBlock(cpu: Core, instruction: Instruction, count: number): boolean {
  const { words } = cpu;
  const { op, size, segment, addressMask } = instruction;
  const length = count * size;
  const belowFirst = words[Word.Control] & Flag.Direction ? length - size : 0;
  const targetOffset = ((words[Word.DI] & addressMask) >>> 0) - belowFirst;
  const sourceOffset = op === Op.Movs ? ((words[Word.SI] & addressMask) >>> 0) - belowFirst : targetOffset;
  if (Math.min(targetOffset, sourceOffset) < 0 || Math.max(targetOffset, sourceOffset) + length > 0x10000) return false;
  const to = words[Word.Bases + Segment.ES] + targetOffset;
  const from = op === Op.Movs ? words[Word.Bases + segment] + sourceOffset : to;
  return copyBlock(cpu, instruction, from, to, length);
}

/** The same between the lowest physical addresses of two ranges. For STOS, `from` is `to`. */
function copyBlock(cpu: Core, instruction: Instruction, from: number, to: number, length: number): boolean {
  const { words, memory } = cpu;
  const { op, size, addressMask } = instruction;
  const step = words[Word.Control] & Flag.Direction ? -length : length;
  // A target that lies ahead of the source, and within it, repeats a pattern.
  const period = Math.sign(step) * (to - from);
  const repeats = period > 0 && period < length;
  if (repeats && (step < 0 || period < size)) return false;
  if (length === 0 || !cpu.isPlainToRead(from, length) || !cpu.isPlainRam(to, length)) return false;
  if (op === Op.Stos) {
    for (let index = 0; index < size; index++) memory.bytes[to + index] = words[Word.AX] >> (8 * index);
    repeatPattern(memory.bytes, to, size, length);
  } else if (repeats) repeatPattern(memory.bytes, from, period, period + length);
  else memory.bytes.copyWithin(to, from, from + length);
  memory.stored(to, length);
  if (op === Op.Movs) cpu.setBits(Word.SI, addressMask, words[Word.SI] + step);
  cpu.setBits(Word.DI, addressMask, words[Word.DI] + step);
  return true;
}

/** Fills a range with its first `period` bytes. */
function repeatPattern(bytes: Uint8Array, start: number, period: number, length: number): void {
  for (let done = period; done < length; done *= 2) {
    bytes.copyWithin(start + done, start, start + Math.min(done, length - done));
  }
}

/** Passes quickly over the bytes at which a CMPSB or SCASB goes on, short of the last. Returns how many there were. */
function skipAlike(
  cpu: Core,
  { op, size, segment, addressMask, repeat }: Instruction,
  count: number,
  cost: number,
): number {
  const { words } = cpu;
  const { bytes, marks } = cpu.memory;
  if (size > 1 || addressMask < 0 || words[Word.Control] & Flag.Direction) return 0;
  const targetOffset = words[Word.DI] & 0xffff;
  const sourceOffset = op === Op.Cmps ? words[Word.SI] & 0xffff : targetOffset;
  const to = words[Word.Bases + Segment.ES] + targetOffset;
  const from = op === Op.Cmps ? words[Word.Bases + segment] + sourceOffset : to;
  const most = Math.min(count, 0x10000 - Math.max(targetOffset, sourceOffset)) - 1;
  const wanted = words[Word.AX] & 0xff;
  let done = 0;
  for (; done < most && !((marks[to + done] | marks[from + done]) & MARK_DEVICE); done++) {
    if ((bytes[to + done] === (op === Op.Cmps ? bytes[from + done] : wanted)) !== (repeat === Repeat.WhileEqual)) break;
  }
  cpu.clock.remaining -= cost * done;
  cpu.setBits(Word.CX, 0xffff, words[Word.CX] - done);
  cpu.setBits(Word.DI, 0xffff, targetOffset + done);
  if (op === Op.Cmps) cpu.setBits(Word.SI, 0xffff, sourceOffset + done);
  return done;
}
