import type { Message, Trace } from '@rehearsal/core';
import type { Hold } from '@rehearsal/faults';
import type { Silences } from '@rehearsal/metamorphic';
import { clock } from '@rehearsal/support';

interface Late {
  readonly hold: Hold;
  readonly message: Message;
  readonly flights: number;
}

/**
 * Delays that let everything else go first. While a message is held it does not count as in flight, so a scenario
 * that waits until the system has settled goes on without it.
 */
export class LateMessages {
  private readonly trace: Trace;
  readonly #waiting: Late[] = [];
  readonly #unsubscribe: () => void;
  #cancelTimer: (() => void) | undefined;

  /** @param patience How long nothing must move before the scenario is taken to be waiting for a held message. */
  constructor(
    silences: Silences,
    private readonly patience: number,
  ) {
    this.trace = silences.trace;
    this.#unsubscribe = this.trace.feed.subscribe((message) => {
      if (message === undefined || !silences.isHeartbeat(message)) this.#restartTimer();
    });
  }

  watch(hold: Hold): void {
    hold.onFired((message) => {
      let flights = 0;
      // Only an event: a request has a caller, who is rightly still waiting.
      for (; message.kind === 'event' && this.trace.inFlight.includes(message); flights++)
        this.trace.recorder.land(message);
      this.#waiting.push({ hold, message, flights });
      this.#restartTimer();
    });
  }

  /** Lets the one that has waited longest go on. False if there is none. */
  releaseNext(): boolean {
    const late = this.#waiting.shift();
    if (late === undefined) return false;
    for (let flight = 0; flight < late.flights; flight++) this.trace.recorder.launch(late.message);
    late.hold.release();
    this.#restartTimer();
    return true;
  }

  stop(): void {
    this.#unsubscribe();
    while (this.releaseNext());
  }

  #restartTimer(): void {
    this.#cancelTimer?.();
    this.#cancelTimer =
      this.#waiting.length > 0 ? clock.after(this.patience, () => this.releaseNext()) : undefined;
  }
}
