/** Work on names, which all who ask while it is under way share. */
export class Inquiries {
  readonly #running = new Map<string, Promise<void>>();

  /** Undefined if there are no names. */
  all(names: readonly string[], work: (name: string) => Promise<void>): Promise<unknown> | undefined {
    if (names.length === 0) return undefined;
    return Promise.all(
      names.map((name) => {
        const running = this.#running.get(name) ?? work(name).finally(() => this.#running.delete(name));
        this.#running.set(name, running);
        return running;
      }),
    );
  }

  ended(): Promise<unknown> {
    return Promise.allSettled(this.#running.values());
  }
}
