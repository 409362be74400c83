import { Readable } from 'node:stream';
import type { Headers } from '@rehearsal/core';
import {
  bodyTooLarge,
  connectionFailure,
  isEventStream,
  NO_BODY,
  type SendOptions,
  type WireResponse,
} from '@rehearsal/http';
import { clock, ProtocolError, TimeoutError } from '@rehearsal/support';
import type { Flight, ReplyListener } from './connections';

export interface CallSettings extends SendOptions {
  /** Whether an event stream is a result. Otherwise it is an error, since it may never end. */
  readonly takesEvents?: boolean | undefined;
}

export interface ReceivedReply extends WireResponse {
  /** The bytes of an event stream, in place of a body. Destroying it hangs up. It keeps no process alive. */
  readonly events?: Readable;
  /** Whether `events` ended because the connection broke. */
  readonly hasBrokenOff?: () => boolean;
}

function opensEventStream(status: number, headers: Headers): boolean {
  return headers['content-length'] === undefined && isEventStream({ status, headers });
}

/** Gathers one reply, within a deadline and a size. */
export class ReplyCollector implements ReplyListener {
  #flight: Flight | undefined;
  #status = 0;
  #headers: Headers = {};
  #size = 0;
  #isSettled = false;
  #events: Readable | undefined;
  #hasBrokenOff = false;
  readonly #chunks: Buffer[] = [];
  readonly #cancelTimer: () => void;

  constructor(
    private readonly method: string,
    private readonly address: () => string,
    private readonly settings: CallSettings,
    private readonly resolve: (reply: ReceivedReply) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    this.#cancelTimer = clock.after(settings.timeout, () => {
      const what = this.#status === 0 ? 'answer' : 'finish its reply';
      this.#fail(
        new TimeoutError(`${address()} did not ${what} within ${settings.timeout} ms (the timeout option).`),
      );
    });
    settings.signal?.addEventListener('abort', this);
  }

  follow(flight: Flight): void {
    this.#flight = flight;
  }

  handleEvent(): void {
    this.#fail(this.settings.signal?.reason);
  }

  onHead(status: number, headers: Headers): void {
    this.#status = status;
    this.#headers = { ...headers };
    if (this.#isSettled || this.method === 'HEAD' || !opensEventStream(status, headers)) return;
    if (this.settings.takesEvents) this.#openEvents();
    else this.#fail(new ProtocolError(`${this.address()} answered with an event stream, which has no end.`));
  }

  onData(chunk: Buffer): void {
    if (this.#events) {
      if (!this.#events.push(chunk)) this.#flight?.setPaused(true);
      return;
    }
    this.#size += chunk.length;
    if (this.#size > this.settings.maxBodyBytes) this.#fail(bodyTooLarge(this.settings.maxBodyBytes));
    else this.#chunks.push(chunk);
  }

  onEnd(trailers?: Headers): void {
    if (this.#events) return void this.#events.push(null);
    this.#settle();
    // Copied, since a chunk is a view that would keep the whole socket buffer alive in the trace.
    const body = this.#size === 0 ? NO_BODY : Buffer.concat(this.#chunks, this.#size);
    this.resolve({ status: this.#status, headers: this.#headers, body, trailers });
  }

  onError(error: unknown, isAdmitted?: boolean): void {
    this.#hasBrokenOff = true;
    // Hanging up is a usual way to end an event stream.
    if (this.#events) this.#events.push(null);
    else this.#fail(connectionFailure(this.address(), error, 'tls', isAdmitted));
  }

  #openEvents(): void {
    this.#settle();
    this.#flight?.unref();
    const events = (this.#events = new Readable({ read: () => this.#flight?.setPaused(false) }));
    events.once('close', () => this.#flight?.abandon());
    this.resolve({
      status: this.#status,
      headers: this.#headers,
      body: NO_BODY,
      events,
      hasBrokenOff: () => this.#hasBrokenOff,
    });
  }

  #fail(error: unknown): void {
    if (this.#isSettled) return;
    this.#settle();
    this.reject(error);
    this.#flight?.abandon();
  }

  #settle(): void {
    this.#isSettled = true;
    this.#cancelTimer();
    this.settings.signal?.removeEventListener('abort', this);
  }
}
