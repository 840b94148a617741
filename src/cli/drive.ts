import { setImmediate } from 'node:timers/promises';
import type { Task } from '../session/task.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const MS_BETWEEN_PAUSES = 40;

/** Lets Ctrl-C end some work in good order, instead of killing the process. */
export async function interruptibly<T>(work: (interrupt: AbortController) => Promise<T>): Promise<T> {
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  for (const signal of SIGNALS) process.once(signal, abort);
  try {
    return await work(interrupt);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

/** Does a task, with a pause now and then for signals. Gives `undefined` if it was interrupted. */
export async function drive<T>(task: Task<T>, signal: AbortSignal, onPause?: () => void): Promise<T | undefined> {
  let lastPause = performance.now();
  while (!signal.aborted) {
    const next = task.next();
    if (next.done) return next.value;
    if (performance.now() - lastPause < MS_BETWEEN_PAUSES) continue;
    onPause?.();
    await setImmediate();
    lastPause = performance.now();
  }
  task.return(undefined as T);
  return undefined;
}
