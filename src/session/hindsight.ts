// Questions about the past. Nothing is recorded for them while the machine runs: they replay it from a checkpoint.
import type { Fault, TraceEntry } from '../api.ts';
import { oneLine } from '../formats/text.ts';
import { toEntry } from '../trace/entry.ts';
import { Tracer } from '../trace/tracer.ts';
import { overlaps } from './probes.ts';
import { formatRegisters } from './registers.ts';
import type { Task } from './task.ts';
import type { Timeline, Watcher } from './timeline.ts';

const INSTRUCTIONS_SHOWN = 12;
const REPORT_WIDTH = 100;

export function describeFault(timeline: Timeline): Fault | undefined {
  const { monitor, machine } = timeline.emulation;
  if (monitor.ending?.kind !== 'fault') return undefined;
  const { processor } = machine;
  const message = oneLine(monitor.ending.message);
  const address = processor.formatLocation(monitor.ending.location);
  const { bytes, text } = processor.disassemble(monitor.ending.location);
  const registers = Object.entries(formatRegisters(processor)).map(([name, value]) => `${name}=${value}`);
  const history = lastInstructions(timeline).map(
    (entry) => `  ${entry.address}  ${entry.bytes.padEnd(12)} ${entry.text}`,
  );
  const report = [
    `Guest fault at ${address}: ${message}`,
    `  ${address}  ${bytes.padEnd(12)} ${oneLine(text)}`,
    'Registers:',
    ...wrap(registers).map((line) => `  ${line}`),
    'Last instructions:',
    ...history,
  ];
  return { message, address, report: report.join('\n') };
}

function lastInstructions(timeline: Timeline): TraceEntry[] {
  const { emulation, now } = timeline;
  const { instructions } = emulation.machine.processor;
  const entries: TraceEntry[] = [];
  const comeBack = timeline.bookmark();
  timeline.seekInstruction(instructions - INSTRUCTIONS_SHOWN);
  timeline.advance({ cycle: now + 1 }, [new Tracer(emulation, (step) => void entries.push(toEntry(step)))]);
  comeBack();
  return entries.slice(-INSTRUCTIONS_SHOWN);
}

/**
 * Goes back to just before the last instruction that wrote to an address, and returns whether there was one.
 * It searches from one checkpoint to the next, latest first, and yields between them.
 */
export function* goBackToWrite(timeline: Timeline, address: number): Task<boolean> {
  const { clock, machine } = timeline.emulation;
  let stepStart = 0;
  let found: number | undefined;
  let isStepping = false;
  const watcher: Watcher = {
    attach: () =>
      machine.memory.observeWrites((start, length) => {
        if (isStepping && overlaps({ address, length: 1 }, start, length)) found = stepStart;
      }),
    detach: () => machine.memory.observeWrites(undefined),
    beforeStep: () => void ((stepStart = clock.now), (isStepping = true)),
    afterStep: () => void (isStepping = false),
  };
  const comeBack = timeline.bookmark();
  for (let end = timeline.now; end > timeline.start && found === undefined; yield) {
    const checkpoint = timeline.checkpoints.latest((moment) => moment.cycle < end);
    timeline.restore(checkpoint);
    timeline.advance({ cycle: end }, [watcher]);
    end = checkpoint.cycle;
  }
  if (found === undefined) comeBack();
  else timeline.seek(found);
  return found !== undefined;
}

function wrap(words: readonly string[]): string[] {
  const lines: string[] = [];
  for (const word of words) {
    if (lines.length > 0 && lines.at(-1)!.length + word.length < REPORT_WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
