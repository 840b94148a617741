import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../emu/core/errors.ts';
import type { Frame } from '../../emu/core/frame.ts';
import { blaming } from '../formats/text.ts';
import { compareFrames, type CompareOptions } from '../image/compare.ts';
import type { Goldens } from '../script/run.ts';
import type { MachineSession } from '../session/session.ts';
import type { Task } from '../session/task.ts';
import { TraceComparison } from '../trace/comparison.ts';
import { filterOf, formatForName } from '../trace/header.ts';
import { recordPast, TraceRecorder } from '../trace/recorder.ts';
import { readLines } from './lines.ts';
import { encodePng, readPng } from './png.ts';
import { otherCaseHint } from './read.ts';
import { OutputFile, streamTo, writeOutput } from './write.ts';

export interface GoldenPolicy {
  /** Which goldens are written instead of failing: none, those that are missing, or all that differ. */
  readonly update: 'none' | 'new' | 'all';
  /** How the user asks for an update, for the message about a missing golden. */
  readonly updateHint: string;
  /** Where the pictures of a failure go. Without it, none is kept. */
  readonly resultsFolder?: string;
}

/** The paths of the pictures that a failed frame left. */
export interface Evidence {
  readonly golden: string;
  readonly expected?: string;
  readonly actual: string;
  readonly diff?: string;
}

/** Golden frames and traces in files, named relative to one folder. */
export class GoldenFiles implements Goldens {
  readonly written: string[] = [];
  readonly evidence: Evidence[] = [];
  readonly warnings: string[] = [];
  /** A golden that is named twice must suit both places, so only its first use may rewrite it. */
  private readonly used = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly policy: GoldenPolicy,
  ) {}

  checkFrame(file: string, frame: Frame, options: CompareOptions): string | undefined {
    const path = resolve(this.folder, file);
    const mayWrite = this.mayWrite(path);
    const expected = existsSync(path) ? unlessReplaced(mayWrite, () => readPng(path)) : undefined;
    const mismatch = expected && compareFrames(expected, frame, options);
    if (expected && !mismatch) return undefined;
    if (mayWrite) {
      writeOutput(path, encodePng(frame));
      this.written.push(path);
      return undefined;
    }
    this.keepEvidence(file, { expected, actual: frame, diff: mismatch?.diff });
    return mismatch ? `the frame is not ${file}: ${mismatch.message}` : this.missing(file, path);
  }

  *checkTrace(file: string, session: MachineSession, fromCycle: number, calls: boolean): Task<string | undefined> {
    const path = resolve(this.folder, file);
    const mayWrite = this.mayWrite(path);
    let difference: string | undefined = this.missing(file, path);
    try {
      if (existsSync(path)) {
        const comparison = blaming(file, () => new TraceComparison(file, readLines(path), false));
        const filter = { ...filterOf(comparison.header), calls };
        yield* recordPast(session, fromCycle, new TraceRecorder(session, comparison.header.format, filter, comparison));
        difference = comparison.finish();
        if (!difference && mayWrite) difference = comparison.warnings[0];
        else if (!difference) this.warnings.push(...comparison.warnings);
      }
    } catch (error) {
      if (!mayWrite || !(error instanceof InputError)) throw error;
    }
    if (!difference || !mayWrite) return difference;
    const output = new OutputFile(path);
    try {
      const recorder = new TraceRecorder(session, formatForName(file), { calls }, { write: streamTo(output) });
      yield* recordPast(session, fromCycle, recorder);
      output.commit();
    } finally {
      output.discard();
    }
    this.written.push(path);
    return undefined;
  }

  private mayWrite(path: string): boolean {
    const isFirstUse = !this.used.has(path);
    this.used.add(path);
    return isFirstUse && (this.policy.update === 'all' || (this.policy.update === 'new' && !existsSync(path)));
  }

  private missing(file: string, path: string): string {
    return `the golden ${file} is missing${otherCaseHint(path) || `; ${this.policy.updateHint} writes it`}`;
  }

  private keepEvidence(golden: string, frames: { expected?: Frame; actual: Frame; diff?: Frame }): void {
    const { resultsFolder } = this.policy;
    if (resultsFolder === undefined) return;
    const repeats = this.evidence.filter((other) => basename(other.golden) === basename(golden)).length;
    const stem = basename(golden).replace(/\.png$/i, '') + (repeats > 0 ? `-${repeats + 1}` : '');
    const keep = (kind: keyof typeof frames): string | undefined => {
      const path = join(resultsFolder, `${stem}.${kind}.png`);
      if (frames[kind]) writeOutput(path, encodePng(frames[kind]), false);
      return frames[kind] && path;
    };
    this.evidence.push({ golden, expected: keep('expected'), actual: keep('actual')!, diff: keep('diff') });
  }
}

/** A damaged golden is no obstacle to writing a new one. */
function unlessReplaced<T>(mayWrite: boolean, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (mayWrite && error instanceof InputError) return undefined;
    throw error;
  }
}
