import { spawnSync } from 'node:child_process';

export interface Measurement {
  /** User and system time of the process and its threads. */
  readonly cpu: number;
  readonly wall: number;
  readonly output: string;
}

/** Runs a command under a POSIX shell, whose `times` reports what its children used. */
export function measure(command: readonly string[], cwd: string): Measurement {
  const started = performance.now();
  const { stdout, stderr } = spawnSync('bash', ['-c', '"$@" </dev/null; echo; times', 'bench', ...command], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, SDL_VIDEODRIVER: 'dummy', SDL_AUDIODRIVER: 'dummy', LC_ALL: 'C' },
  });
  const wall = (performance.now() - started) / 1000;
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const cpu = times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
  return { cpu, wall, output: stdout + stderr };
}

export const median = (values: number[]): number => [...values].sort((a, b) => a - b)[values.length >> 1];

/** The median, and in brackets the least and the greatest. */
export function spread(values: number[]): string {
  const show = (value: number): string => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));
  return `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`;
}
