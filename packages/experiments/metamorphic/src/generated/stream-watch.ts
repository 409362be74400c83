import type { Client } from '@rehearsal/clients';
import type { Operation } from '@rehearsal/contract';
import { newTraceparent, type Message } from '@rehearsal/core';
import { clock } from '@rehearsal/support';

/** In ms: how long a stream may take to end, and how long the next ones are watched once one has not. */
const FIRST_WATCH = 1000;
const LATER_WATCH = 50;
const MOST_FRAMES = 1000;

/** Calls an operation whose reply streams, and hangs up on a stream that does not end by itself. */
export class StreamWatch {
  #watch = FIRST_WATCH;

  constructor(
    private readonly client: Client,
    private readonly operation: Operation,
  ) {}

  /** The message that says most of the call: an invalid frame, a failed reply, the last frame, or else the reply or the request. */
  async call(input: unknown): Promise<Message> {
    const [traceparent, hangUp] = [newTraceparent(), new AbortController()];
    const frames = new Set<Message>();
    let request: Message | undefined;
    let cancelTimer: (() => void) | undefined;
    const stop = (): void => {
      this.#watch = LATER_WATCH;
      hangUp.abort();
    };
    const unsubscribe = this.client.trace.feed.subscribe((message) => {
      if (message?.opener.headers.traceparent !== traceparent) return;
      request ??= message;
      cancelTimer ??= clock.after(this.#watch, stop);
      // The service may pass the traceparent on to its partners.
      if (message.stream !== request || message.isFromCaller) return;
      if (frames.add(message).size === MOST_FRAMES) clock.after(0, stop);
    });
    let reply: Message | undefined;
    try {
      const caller = this.client.with({ headers: { traceparent }, signal: hangUp.signal });
      reply = await caller.exchange(this.operation.name, input);
    } catch (error) {
      if (error !== hangUp.signal.reason) throw error;
    } finally {
      unsubscribe();
      cancelTimer?.();
    }
    const invalid = [...frames, ...(reply ? [reply] : [])].find(({ violations }) => violations.length > 0);
    return (invalid ?? (reply?.failed ? reply : [...frames].at(-1)) ?? reply ?? request) as Message;
  }
}
