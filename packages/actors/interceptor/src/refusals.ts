import type { Era, Problem, Trace } from '@rehearsal/core';

const MOST_KEPT = 1000;

/** What an interceptor could not carry. */
export class Refusals {
  #entries: { readonly problem: Problem; readonly era: Era; isReported: boolean }[] = [];

  constructor(private readonly trace: Trace) {}

  add(problem: Problem): void {
    if (this.#entries.length < MOST_KEPT)
      this.#entries.push({ problem, era: this.trace.era, isReported: false });
  }

  /** One outlasts a reset of the trace until it has been reported, since a service dials its database as it starts. */
  report(): Problem[] {
    this.#entries = this.#entries.filter(({ era, isReported }) => !era.isOver || !isReported);
    for (const entry of this.#entries) entry.isReported = true;
    return this.#entries.map(({ problem }) => problem);
  }

  clear(): void {
    this.#entries = [];
  }
}
