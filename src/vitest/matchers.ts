import { basename, dirname, join } from 'node:path';
import type { Frame } from '../api.ts';
import type { CompareOptions } from '../image/compare.ts';
import { GoldenFiles, type GoldenPolicy } from '../node/goldens.ts';
import type { MachineSession } from '../session/session.ts';
import { finish } from '../session/task.ts';

interface Context {
  readonly isNot: boolean;
  readonly testPath?: string;
  readonly snapshotState?: unknown;
}

interface Verdict {
  readonly pass: boolean;
  message(): string;
}

export function matchFrame(this: Context, received: unknown, file: string, options: CompareOptions = {}): Verdict {
  const frame = isSession(received) ? received.frame() : (received as Frame | undefined);
  if (!frame?.pixels) throw new TypeError('toMatchFrame takes a Tercet session or frame');
  const fault = isSession(received) ? received.fault : undefined;
  if (fault) throw new Error(fault.report);
  const goldens = goldensFor(this);
  const difference = goldens.checkFrame(file, frame, options);
  const pictures = goldens.evidence.map(({ actual, diff }) => `\nSee ${diff ?? actual}`);
  return { pass: !difference, message: () => (difference ? difference + pictures.join('') : `the frame is ${file}`) };
}

export function matchTrace(
  this: Context,
  received: unknown,
  file: string,
  options: { from?: number; calls?: boolean } = {},
): Verdict {
  if (!isSession(received)) throw new TypeError('toMatchTrace takes a Tercet session');
  const from = options.from ?? received.timeline.start;
  const difference = finish(goldensFor(this).checkTrace(file, received, from, options.calls ?? false));
  return { pass: !difference, message: () => difference ?? `the trace is ${file}` };
}

function isSession(value: unknown): value is MachineSession {
  return typeof value === 'object' && value !== null && 'timeline' in value;
}

/** As with vitest's own snapshots: `--update` rewrites, and a missing golden is written except in CI. */
function goldensFor({ isNot, testPath = 'test', snapshotState }: Context): GoldenFiles {
  const state = snapshotState as Record<string, GoldenPolicy['update'] | undefined> | undefined;
  const update = state?.snapshotUpdateState ?? state?._updateSnapshot ?? 'none';
  return new GoldenFiles(dirname(testPath), {
    update: isNot ? 'none' : update,
    updateHint: 'vitest --update',
    resultsFolder: isNot ? undefined : join('tercet-results', `${basename(testPath)}.failures`),
  });
}
