import type { Era, Headers, MessageRecord } from '@rehearsal/core';
import {
  claim,
  Exchange,
  isAnyAnnounced,
  requestRecord,
  UNFINISHED_NOTE,
  whenUnfinished,
} from '@rehearsal/exchange';
import type { Treatment } from '@rehearsal/faults';
import { textResponse, type WireResponse } from '@rehearsal/http';
import { lazy } from '@rehearsal/support';
import type { Break, ServedCall } from '@rehearsal/transport';
import type { Route } from '../route';
import { followPieces, recordPiece } from './open-body';
import { Passage } from './passage';

const LEFT_UNFINISHED = 'The caller hung up before its request was complete.';

function uploadOf(call: ServedCall, { limits }: Route): Passage {
  const { headers, version } = call.head;
  // In HTTP/2, trailers may follow a body of any length.
  return new Passage(call, version === '2' ? NaN : Number(headers['content-length']), limits.maxBodyBytes);
}

/**
 * A request on its way through. It is recorded when it is whole, when something comes of it, or when it turns out slow.
 * What arrives after that is added.
 */
export class RelayedRequest {
  /** The faults that were chosen for it. */
  treatment: Treatment | undefined;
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
    readonly upload = uploadOf(call, route),
  ) {
    // A mutant may yet make it seem never to have been sent.
    if (call.head.hasBody && !route.plan.isSabotaged)
      whenUnfinished(
        () => this.upload.end === undefined && !call.isAborted && !call.connection.isRefused,
        () => this.exchange,
      );
  }

  get hasCallerLeft(): boolean {
    return this.call.isAborted || this.call.isHalfClosed;
  }

  /** Whether its caller has taken it back before it could be sent on. */
  get isWithdrawn(): boolean {
    return false;
  }

  /** Whether it cannot be sent on before `onKnown`, even if no fault chooses it. */
  get mustBeKnown(): boolean {
    return this.route.readsToRoute;
  }

  /** All of its body, or else the reason why that is not to be had. */
  get whole(): Buffer | string {
    return this.upload.isKeptWhole ? this.upload.joined : this.route.whyNotWhole(this.upload);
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
      upload.onEnd(() => this.complete(exchange));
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

  /** Leaves the caller with no reply. */
  breakOff(how?: Break): void {
    this.call.abort(how);
  }

  /** Tells the caller why the service did not get its request, or gave no proper reply. */
  turnAway(reason: string): void {
    this.call.reply(textResponse(502, reason));
  }

  /** A reply of our own, as the caller would get it now. */
  fitted(response: WireResponse): WireResponse {
    return response;
  }

  /** Sends a reply that has been `fitted`. */
  answer(response: WireResponse): void {
    this.call.reply(response);
  }

  /** Its exchange, if it has been recorded. */
  protected get recorded(): Exchange | undefined {
    return this.#exchange;
  }

  protected complete({ request }: Exchange): void {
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
