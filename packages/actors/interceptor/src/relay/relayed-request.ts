import type { Era, Headers, MessageRecord } from '@rehearsal/core';
import {
  claim,
  Exchange,
  isAnyAnnounced,
  requestRecord,
  UNFINISHED_NOTE,
  whenUnfinished,
} from '@rehearsal/exchange';
import { lazy } from '@rehearsal/support';
import type { ServedCall } from '@rehearsal/transport';
import type { Route } from '../route';
import { followPieces, recordPiece } from './open-body';
import { Passage } from './passage';

const LEFT_UNFINISHED = 'The caller hung up before its request was complete.';

/**
 * A request on its way through. It is recorded when it is whole, when something comes of it, or when it turns out slow.
 * What arrives after that is added.
 */
export class RelayedRequest {
  readonly upload: Passage;
  /** Whether the call has turned out a stream, which is no longer in flight. */
  isStream = false;
  #exchange: Exchange | undefined;
  #onRecorded: ((exchange: Exchange) => void) | undefined;

  /** The exchange of the actor of ours that sent it, if one did. */
  readonly earlier = lazy(() => {
    const { route, call, upload } = this;
    if (!isAnyAnnounced(route.trace)) return undefined;
    const body = upload.isKeptWhole ? upload.joined : undefined;
    return claim(route.trace, { ...call.head, body }, call.connection);
  });

  constructor(
    readonly route: Route,
    readonly call: ServedCall,
    /** The trace's when the request began to arrive. */
    readonly era: Era,
  ) {
    const { headers, version, hasBody } = call.head;
    // In HTTP/2, trailers may follow a body of any length.
    const length = version === '2' ? NaN : Number(headers['content-length']);
    this.upload = new Passage(call, length, route.limits.maxBodyBytes);
    // A mutant may yet make it seem never to have been sent.
    if (hasBody && !route.plan.isSabotaged)
      whenUnfinished(
        () => this.upload.end === undefined && !call.isAborted && !call.connection.isRefused,
        () => this.exchange,
      );
  }

  get hasCallerLeft(): boolean {
    return this.call.isAborted || this.call.isHalfClosed;
  }

  /** The request as far as it has come. */
  get draft(): MessageRecord {
    const { route, call, upload } = this;
    const { method, url, headers } = call.head;
    // Each piece costs a trace some 200 bytes.
    const body = upload.isKeptWhole ? upload.joined : upload.kept;
    const request = { method, url, headers, body, trailers: upload.trailers };
    const record = requestRecord(route.parties, request, route.reader.request, 'pending');
    if (upload.isTooLarge) return { ...record, ...route.keptInPart(route.reader.request) };
    return upload.end === undefined && call.head.hasBody ? { ...record, note: UNFINISHED_NOTE } : record;
  }

  /** Records the request, unless that has been done. */
  get exchange(): Exchange {
    return this.#exchange ?? this.record(this.draft);
  }

  /** `listener` hears when the body is whole, or no more is to be gained by waiting for it. */
  onKnown(listener: () => void): void {
    const { hasBody, headers } = this.call.head;
    this.upload.onKnown(!hasBody || 'content-length' in headers, () =>
      this.upload.end === 'cut-off' ? this.giveUp() : listener(),
    );
  }

  onRecorded(listener: (exchange: Exchange) => void): void {
    if (this.#exchange) listener(this.#exchange);
    else this.#onRecorded = listener;
  }

  record(record: MessageRecord): Exchange {
    const { route, upload, call } = this;
    if (this.#exchange) {
      const { headers, raw, injected } = record;
      route.trace.recorder.amend(this.#exchange.request, { headers, raw, injected });
      return this.#exchange;
    }
    const exchange = Exchange.begin(route.trace, record, this.era, this.earlier()).asRelay();
    this.#exchange = exchange;
    if (upload.end === undefined && call.head.hasBody) {
      upload.onEnd(() => this.#complete(exchange));
      if (!('content-length' in call.head.headers)) this.follow(upload, call.head.headers);
    }
    this.#onRecorded?.(exchange);
    return exchange;
  }

  /** A call that stays open may outlast the test that made it, and what passes on it must still be seen. */
  follow(body: Passage, headers: Headers): void {
    const { limits } = this.route;
    followPieces(body, headers, limits, (piece) => {
      if (this.isStream || this.era.isOver) recordPiece(this.exchange, body === this.upload, piece, limits);
    });
  }

  /** Ends the exchange of a caller that left in the middle of its request. */
  giveUp(): void {
    // What turned to garbage in mid-body has been recorded as that.
    if (this.#exchange === undefined && this.call.connection.isRefused) return;
    const content = { violations: [{ path: '', message: LEFT_UNFINISHED }] };
    (this.#exchange ?? this.record({ ...this.draft, content })).finish('aborted', LEFT_UNFINISHED);
  }

  #complete({ request }: Exchange): void {
    const { route, upload } = this;
    const { kept: raw, trailers } = upload;
    const reason = upload.isTooLarge ? undefined : 'The rest of it was never sent.';
    const part = upload.isKeptWhole ? undefined : route.keptInPart(route.reader.request, reason);
    route.trace.recorder.amend(request, {
      raw,
      trailers,
      note: request.note === UNFINISHED_NOTE ? '' : undefined,
      ...part,
    });
  }
}
