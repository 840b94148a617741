/** Long work that pauses now and then, so that its host can see to signals, drawing and the keyboard. */
export type Task<Result> = Generator<void, Result>;

/** Does all of a task without pausing. */
export function finish<Result>(task: Task<Result>): Result {
  for (;;) {
    const next = task.next();
    if (next.done) return next.value;
  }
}
