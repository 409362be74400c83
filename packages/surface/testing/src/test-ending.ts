import type { Action } from './runner';

/**
 * The end of a test under a runner at which one hook's error skips the hooks after it. Ours are run once each,
 * by the runner or else by `end`, and their errors wait until the user's have run.
 */
export class TestEnding {
  readonly #owed = new Set<Action>();
  readonly #errors: unknown[] = [];
  readonly #unawaited = new Set<unknown>();

  owe(action: Action): void {
    this.#owed.add(action);
  }

  async run(action: Action): Promise<void> {
    if (this.#owed.delete(action)) await this.#try(action);
  }

  /** Runs what is owed, and goes on owing it. */
  async runEarly(): Promise<void> {
    for (const action of this.#owed) await this.#try(action);
  }

  failLater(error: unknown): () => void {
    this.#unawaited.add(error);
    return () => this.#unawaited.delete(error);
  }

  /** Gives what fails the test. One that has failed already may have been cut short before, or in, its `await`. */
  async end(hasFailed = false): Promise<unknown[]> {
    for (const action of this.#owed) await this.run(action);
    const unawaited = hasFailed ? [] : [...this.#unawaited];
    this.#unawaited.clear();
    return [...unawaited, ...this.#errors.splice(0)];
  }

  async #try(action: Action): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.#errors.push(error);
    }
  }
}
