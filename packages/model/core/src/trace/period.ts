/**
 * The time between two resets, of a trace or of an actor. Work keeps the period in which it began, and so can always
 * tell whether it began before a reset.
 */
export class Period {
  #isOver = false;
  #listeners: Set<() => void> | undefined;

  get isOver(): boolean {
    return this.#isOver;
  }

  /** `listener` is called when the period is over, at once if it already is. The result takes it back. */
  onClose(listener: () => void): () => void {
    if (this.#isOver) listener();
    else (this.#listeners ??= new Set()).add(listener);
    return () => void this.#listeners?.delete(listener);
  }

  close(): void {
    const listeners = [...(this.#listeners ?? [])];
    this.#isOver = true;
    this.#listeners = undefined;
    for (const listener of listeners) listener();
  }

  /** Closes this one, and gives the one that follows. */
  next(): Period {
    this.close();
    return new Period();
  }
}
