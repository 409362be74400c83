import type { Readable } from 'node:stream';
import type { Limits, Message, Trace } from '@rehearsal/core';
import { recordEvents } from '@rehearsal/frames';

/** The event streams that a client's calls have opened. Each event is recorded as it comes. */
export class EventStreams {
  readonly #open = new Set<Readable>();

  constructor(
    private readonly trace: Trace,
    private readonly limits: Limits,
  ) {}

  /** @param signal Hangs up when it aborts. */
  follow(events: Readable, request: Message, reply: Message, signal: AbortSignal | undefined): void {
    const recorder = recordEvents(this.trace, request, reply.headers, this.limits);
    const hangUp = (): void => void events.destroy();
    this.#open.add(events);
    signal?.addEventListener('abort', hangUp);
    events.on('data', (chunk: Buffer) => recorder.write(chunk));
    events.once('close', () => {
      this.#open.delete(events);
      signal?.removeEventListener('abort', hangUp);
      recorder.end();
    });
  }

  hangUp(): void {
    for (const events of this.#open) events.destroy();
  }
}
