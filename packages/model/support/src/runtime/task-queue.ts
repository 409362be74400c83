/** Runs tasks one at a time, in the order they came. One that fails does not hold up the next. */
export class TaskQueue {
  #latest: Promise<unknown> = Promise.resolve();

  /** Resolves when the tasks given so far have ended. */
  get drained(): Promise<unknown> {
    return this.#latest;
  }

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#latest.then(task);
    this.#latest = result.catch(() => undefined);
    return result;
  }
}
