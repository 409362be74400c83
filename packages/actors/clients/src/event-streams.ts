import type { Readable } from 'node:stream';
import type { Limits, Message, Trace } from '@rehearsal/core';
import { noteBrokenOff, recordEvents } from '@rehearsal/frames';
import type { ReceivedReply } from '@rehearsal/transport';

/** The event streams that a client's calls have opened. Each event is recorded as it comes. */
export class EventStreams {
  readonly #open = new Set<Readable>();

  constructor(
    private readonly trace: Trace,
    private readonly limits: Limits,
  ) {}

  /** @param signal Hangs up when it aborts. */
  follow(events: Readable, head: ReceivedReply, reply: Message, signal: AbortSignal | undefined): void {
    const recorder = recordEvents(this.trace, reply.opener, head, this.limits);
    const hangUp = (): void => void events.destroy();
    this.#open.add(events);
    signal?.addEventListener('abort', hangUp);
    events.on('data', (chunk: Buffer) => recorder.write(chunk));
    events.once('close', () => {
      this.#open.delete(events);
      signal?.removeEventListener('abort', hangUp);
      if (events.readableEnded && head.hasBrokenOff?.()) noteBrokenOff(this.trace, reply);
      void recorder.end(events.readableEnded);
    });
  }

  /** For a stream that stated its length, and so came as a body. */
  async takeWhole(response: ReceivedReply, reply: Message): Promise<void> {
    // An interceptor of the same trace has recorded the head alone.
    if (reply.raw.length === 0) this.trace.recorder.amend(reply, { raw: response.body });
    await recordEvents(this.trace, reply.opener, response, this.limits).end(true);
  }

  hangUp(): void {
    for (const events of this.#open) events.destroy();
  }
}
