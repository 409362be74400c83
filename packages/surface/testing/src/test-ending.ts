import type { Action } from './runner';

/**
 * The end of a test under a runner at which one hook's error skips the hooks after it. Ours are run once each,
 * by the runner or else by `end`, and their errors wait until the user's have run.
 */
export class TestEnding {
  readonly #owed = new Set<Action>();
  #errors: unknown[] = [];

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
    this.#errors.push(error);
    return () => (this.#errors = this.#errors.filter((other) => other !== error));
  }

  /** Gives what fails the test. */
  async end(): Promise<unknown[]> {
    for (const action of this.#owed) await this.run(action);
    return this.#errors.splice(0);
  }

  async #try(action: Action): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.#errors.push(error);
    }
  }
}
