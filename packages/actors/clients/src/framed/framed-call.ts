import type { FramedWire } from '@rehearsal/contract';
import {
  citing,
  newTraceparent,
  type Headers,
  type Item,
  type Limits,
  type Message,
  type Trace,
} from '@rehearsal/core';
import { GrpcFraming } from '@rehearsal/frames';
import { connectionFailure, grpcTimeoutHeader, printableUrl, targetAt } from '@rehearsal/http';
import { clock, codeOf, ConnectionError, RehearsalError, UsageError } from '@rehearsal/support';
import type { DuplexFlight, DuplexListener, HttpClient } from '@rehearsal/transport';
import type { CompletedCall, PreparedCall } from '../prepared-call';
import { DeadlinePassed, streamReset, unreadable } from './call-errors';
import { CallRecord, type RecordSettings } from './call-record';
import type { FrameQueue } from './frame-queue';
import { FrameSender } from './frame-sender';
import { ReplyReader } from './reply-reader';

/** What the calls of one client share. */
export interface CallHome {
  readonly trace: Trace;
  readonly limits: Limits;
  readonly http: HttpClient;
  readonly isTraceShared: boolean;
  /** The open calls of which a side streams. */
  readonly streams: Set<FramedCall>;
}

interface CallSettings extends RecordSettings {
  readonly timeout: number;
  readonly signal: AbortSignal | undefined;
  readonly queue: FrameQueue | undefined;
}

type Ending = CompletedCall | { readonly error: unknown; readonly isShared: boolean };

/** In ms. A server's timer starts after ours, but may be a little early. */
const TIMER_SLACK = 2;

/** One call whose bodies are frames, from its head to its status. */
export class FramedCall implements DuplexListener {
  /** Whether the caller has ended it, so that frames which still wait are not wanted. */
  isCalledOff = false;
  readonly #streams: FramedWire['streams'];
  readonly #record: CallRecord;
  readonly #flight: DuplexFlight | undefined;
  readonly #sender: FrameSender | undefined;
  readonly #ending: Promise<Ending>;
  readonly #deadline: number;
  readonly #releases: (() => void)[] = [];
  #settle: ((ending: Ending) => void) | undefined;
  #reply: ReplyReader | undefined;
  #isSending: boolean;

  constructor(
    private readonly home: CallHome,
    private readonly call: PreparedCall,
    private readonly settings: CallSettings,
  ) {
    const { operation, endpoint, request, frames } = call;
    const { timeout, queue } = settings;
    const { method, body } = request;
    const own = timeout === Infinity ? {} : { 'grpc-timeout': grpcTimeoutHeader(timeout) };
    const headers: Headers = Object.assign({ traceparent: newTraceparent() }, own, request.headers);
    const path = targetAt(endpoint, request.url);
    this.#streams = (operation?.wire.framed as FramedWire).streams;
    this.#isSending = frames !== undefined;
    this.#deadline = clock.now() + timeout;
    this.#ending = new Promise((settle) => (this.#settle = settle));
    this.#record = new CallRecord(home, call, { method, url: path, headers, body }, settings);
    this.#watch();
    if (this.#isOver) return;
    const outgoing = { method, path, headers, body: frames ? undefined : body };
    const flight = (this.#flight = home.http.open(endpoint.origin, outgoing, this));
    if (queue) queue.onRoom = () => flight.setPaused(false);
    if (frames === undefined || this.#isOver) return;
    const framing = new GrpcFraming(headers, home.limits.maxBodyBytes);
    this.#sender = new FrameSender(flight, framing, (frame) => this.#record.sent(frame));
    this.#sender.send(frames).then(
      () => this.#noteAllSent(),
      (error: unknown) => this.#fail(error, { isShared: true, hasHungUp: true }),
    );
  }

  get request(): Message {
    return this.#record.request;
  }

  /** Any reply is a result. */
  async completed(): Promise<CompletedCall> {
    const ending = await this.#ending;
    if (!('error' in ending)) return ending;
    const { error, isShared } = ending;
    // It was made in a socket's or a timer's callback; from here the stack leads to the test.
    if (error instanceof RehearsalError && !isShared)
      Error.captureStackTrace(citing(error, this.#record.request));
    throw error;
  }

  hangUp(why: 'reset' | 'closed' | 'left'): void {
    if (this.#isOver) return;
    const problem =
      why === 'left'
        ? 'The caller cancelled the call.'
        : `The client was ${why}, and hung up on ${this.#address}.`;
    this.isCalledOff = true;
    this.#fail(new ConnectionError(problem), { hasHungUp: true });
  }

  onOpen(): void {
    if (this.#isSending || this.#streams.response) this.#record.setIdle(true);
  }

  onHead(status: number, headers: Headers): void {
    this.#record.noteDelivered();
    const onFrame = (body: Item, size: number): void => {
      if (this.settings.queue?.push(body, size) === false) this.#flight?.setPaused(true);
    };
    const { limits } = this.home;
    this.#reply = new ReplyReader(
      status,
      headers,
      limits,
      this.#record,
      this.#streams.response ? onFrame : undefined,
    );
  }

  onData(chunk: Buffer): void {
    try {
      this.#reply?.take(chunk);
    } catch (error) {
      this.#fail(error);
    }
  }

  onEnd(trailers?: Headers): void {
    if (this.#isOver || this.#reply === undefined) return;
    const { response, isCut } = this.#reply.end(trailers);
    const reply = this.#record.replied(response);
    if (!isCut) return this.#end({ call: this.call, reply, reading: reply.peek() });
    const error = unreadable('The last message', reply, 'The stream ended in the middle of it.');
    this.#end({ error, isShared: false });
  }

  onReset(code: number): void {
    // That is how some servers say that the deadline has passed.
    if (clock.now() >= this.#deadline - TIMER_SLACK) this.#expire();
    else this.#fail(streamReset(this.#address, code));
  }

  onError(error: unknown, isAdmitted?: boolean): void {
    if (error instanceof UsageError) return this.#fail(error);
    if (codeOf(error) !== 'ERR_HTTP2_ERROR')
      return this.#fail(connectionFailure(this.#address, error, 'tls', isAdmitted));
    this.#fail(
      new ConnectionError(`${this.#address} did not answer in HTTP/2, as a gRPC server does.`, {
        cause: error,
      }),
    );
  }

  get #isOver(): boolean {
    return this.#settle === undefined;
  }

  get #address(): string {
    return printableUrl(this.call.endpoint.origin + String(this.#record.request.url));
  }

  /** For all that can end it from our side. */
  #watch(): void {
    const { trace, isTraceShared, streams } = this.home;
    const { timeout, signal } = this.settings;
    const callOff = (reason: unknown): void => {
      this.isCalledOff = true;
      this.#fail(reason, { isShared: true, hasHungUp: true });
    };
    if (timeout !== Infinity) this.#releases.push(clock.after(timeout, () => this.#expire()));
    if (this.#streams.request || this.#streams.response) streams.add(this);
    if (signal) {
      const aborted = (): void => callOff(signal.reason);
      signal.addEventListener('abort', aborted);
      this.#releases.push(() => signal.removeEventListener('abort', aborted));
    }
    if (!isTraceShared) return;
    this.#releases.push(trace.feed.onInterruption(callOff));
    if (trace.feed.interruption) callOff(trace.feed.interruption);
  }

  #noteAllSent(): void {
    this.#isSending = false;
    if (!this.#streams.response) this.#record.setIdle(false);
  }

  #expire(): void {
    this.#flight?.abandon();
    this.#fail(new DeadlinePassed(this.#address, this.settings.timeout, this.#reply !== undefined));
  }

  /** A shared error, such as a signal's reason, is not ours to change. */
  #fail(error: unknown, { isShared = false, hasHungUp = false } = {}): void {
    if (this.#isOver) return;
    this.#flight?.cancel();
    this.#record.failed(error, hasHungUp);
    this.#end({ error, isShared });
  }

  #end(ending: Ending): void {
    this.#settle?.(ending);
    this.#settle = undefined;
    for (const release of this.#releases) release();
    this.home.streams.delete(this);
    this.#sender?.stop();
    this.settings.queue?.end();
  }
}
