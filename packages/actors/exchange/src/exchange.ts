import type {
  Content,
  ContentReader,
  Era,
  Headers,
  Message,
  MessageFate,
  MessageRecord,
  Outcome,
  Trace,
} from '@rehearsal/core';
import type { WireRequest, WireResponse } from '@rehearsal/http';
import { streamsOf } from './wire-reader';

/** Who is at each end of an exchange. */
export interface Parties {
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly fromService?: string | undefined;
  readonly toService?: string | undefined;
  readonly mocked?: boolean | undefined;
}

/** A body that was streamed on stays in its pieces, since joining them costs a copy that few tests need. */
type Received<Wire> = Omit<Wire, 'body'> & {
  readonly body: Buffer | Buffer[];
  readonly trailers?: Headers | undefined;
};

export type ReceivedResponse = Received<WireResponse>;

/** @param request Its `url` is the whole request target. */
export function requestRecord(
  { from, to, fromService, toService, mocked }: Parties,
  { method, url, headers, body, trailers }: Received<WireRequest>,
  content: Content | ContentReader,
  outcome: Outcome,
  operation?: string,
): MessageRecord {
  // Spelt out, since every record of one shape is smaller and quicker than a spread.
  const kind = 'request';
  return {
    kind,
    from,
    to,
    fromService,
    toService,
    mocked,
    operation,
    method,
    url,
    headers,
    raw: body,
    trailers,
    content,
    outcome,
  };
}

export function replyRecord(
  answers: Message,
  { status, headers, body, trailers }: ReceivedResponse,
  content: Content | ContentReader,
): MessageRecord {
  const { to: from, from: to, toService: fromService, fromService: toService, mocked } = answers;
  return {
    kind: 'response',
    from,
    to,
    fromService,
    toService,
    mocked,
    answers,
    status,
    headers,
    raw: body,
    trailers,
    content,
  };
}

/** What the actors of one trace know together of a request's reply. */
interface Shared {
  reply?: Message;
  hasNoReply?: true;
}

/** One actor's part in a request and its reply. The request is in flight until the exchange is over. */
export class Exchange {
  readonly #shared: Shared;
  #mirrors: Exchange[] | undefined;
  /** The interceptor's that passed the request on, if it records in another trace. */
  #relay: Exchange | undefined;
  #isOver = false;
  #isRelay = false;
  #isIdle = false;
  #earlier: Exchange | undefined;
  #next: Exchange | 'awaited' | undefined;

  private constructor(
    readonly trace: Trace,
    readonly request: Message,
    shared: Shared,
  ) {
    this.#shared = shared;
    trace.recorder.launch(request);
  }

  /**
   * Records a request. If `earlier` has already done so in this trace, its message is completed instead.
   * @param era The trace's when the request began to arrive.
   * @param unfinished The same request, if it was recorded while its body was still coming.
   */
  static begin(
    trace: Trace,
    record: MessageRecord,
    era?: Era,
    earlier?: Exchange,
    unfinished?: Exchange,
  ): Exchange {
    if (earlier?.trace !== trace) {
      if (unfinished) trace.recorder.amend(unfinished.request, { ...record, note: '' });
      const exchange = new Exchange(trace, unfinished?.request ?? trace.recorder.record(record, era), {});
      unfinished?.finish();
      if (earlier?.isRelay) exchange.#relay = earlier;
      if (earlier?.isRelay) trace.recorder.noteOriginal(exchange.request, earlier.request);
      return exchange;
    }
    unfinished?.finish();
    const { request } = earlier;
    const { from = record.from, fromService = record.fromService } = request;
    // A cancellation may be noted before the call has got this far.
    const outcome = request.outcome === 'aborted' && request.isOfProcedure ? 'aborted' : record.outcome;
    trace.recorder.amend(request, { ...record, from, fromService, outcome });
    const exchange = new Exchange(trace, request, earlier.#shared);
    exchange.#earlier = earlier;
    earlier.#next = exchange;
    return exchange;
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  /** Whether its actor passes the request on, rather than making it. */
  get isRelay(): boolean {
    return this.#isRelay;
  }

  /** Whether an interceptor that records in the same trace passed the request on to this actor. */
  get isRelayed(): boolean {
    return this.#earlier?.isRelay ?? false;
  }

  /** That of the actor before this one, if it records in the same trace. */
  get earlier(): Exchange | undefined {
    return this.#earlier;
  }

  /** Whether the next actor is an interceptor that records in the same trace. Undefined while that is yet to show. */
  get isRelayedOn(): boolean | undefined {
    return this.#next === 'awaited' ? undefined : (this.#next?.isRelay ?? false);
  }

  /** Says that a server which records in the same trace may get the request. */
  noteAnnounced(): void {
    this.#next ??= 'awaited';
  }

  /** An open stream is not in flight while nobody waits for anything on it. */
  setIdle(isIdle: boolean): void {
    if (this.#isOver || isIdle === this.#isIdle) return;
    this.#isIdle = isIdle;
    if (isIdle) this.trace.recorder.land(this.request);
    else this.trace.recorder.launch(this.request);
    this.#mirrors?.forEach((mirror) => mirror.setIdle(isIdle));
  }

  /** Says that what the caller gets next only stands for a lost connection, and is no reply to record. */
  noteLost(): void {
    this.#shared.hasNoReply = true;
  }

  /** The exchanges in other traces that end as this one does. */
  get mirrors(): readonly Exchange[] {
    return this.#mirrors ?? [];
  }

  asRelay(): this {
    this.#isRelay = true;
    return this;
  }

  /** `other`, an exchange in another trace, ends as this one does. */
  mirrorIn(other: Exchange): void {
    (this.#mirrors ??= []).push(other);
    this.trace.recorder.noteOriginal(this.request, other.request);
  }

  /** Keeps the request in flight after its reply, for the interceptors that saw it too, until the result is called. */
  linger(): () => void {
    const { trace, request } = this;
    const others = [this.#relay, ...(this.#mirrors ?? [])].map((other) => other?.linger());
    trace.recorder.launch(request);
    return () => {
      trace.recorder.land(request);
      for (const land of others) land?.();
    };
  }

  noteDelivered(): void {
    if (this.request.outcome === 'pending')
      this.trace.recorder.update(this.request, { outcome: 'delivered' });
  }

  /** Records the reply, unless an actor nearer to the service has. The exchange goes on until `finish`. */
  recordReply(response: ReceivedResponse, content: Content | ContentReader, fate?: MessageFate): Message {
    this.noteDelivered();
    this.#mirrors?.forEach((mirror) => mirror.recordReply(response, content, fate));
    const known = this.#shared.reply;
    const record = replyRecord(
      known?.answers ?? this.trace.recorder.carryOver(this.request),
      response,
      content,
    );
    if (known === undefined && !this.#recordsReply) return this.trace.recorder.draft({ ...record, ...fate });
    if (known === undefined)
      return (this.#shared.reply = this.trace.recorder.record(fate ? { ...record, ...fate } : record));
    if (fate) this.trace.recorder.amend(known, { ...record, ...fate });
    return known;
  }

  /** Ends the exchange; with an outcome, that is what became of a request that got no reply. */
  finish(outcome?: Outcome, note?: string): void {
    if (this.#isOver) return;
    this.#isOver = true;
    const { request, trace } = this;
    const isOpen = request.outcome === 'pending' || request.outcome === 'delivered';
    if (outcome !== undefined && isOpen && this.#shared.reply === undefined)
      trace.recorder.update(request, { outcome, note });
    if (!this.#isIdle) trace.recorder.land(request);
    this.#mirrors?.forEach((mirror) => mirror.finish(outcome, note));
  }

  /** A status that closes a stream must follow its frames, so the interceptor that records those records it too. */
  get #recordsReply(): boolean {
    if (this.#shared.hasNoReply) return false;
    return this.#isRelay || !this.isRelayed || streamsOf(this.request)?.response !== true;
  }
}
