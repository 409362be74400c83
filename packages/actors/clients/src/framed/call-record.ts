import type { Limits, Message, Trace } from '@rehearsal/core';
import {
  announce,
  Exchange,
  isAttendedAt,
  requestRecord,
  type Parties,
  type WireReader,
} from '@rehearsal/exchange';
import { FrameLog, isLogged, type Frame } from '@rehearsal/frames';
import type { WireRequest, WireResponse } from '@rehearsal/http';
import { ConnectionError, messageOf } from '@rehearsal/support';
import { portOf } from '@rehearsal/transport';
import type { PreparedCall } from '../prepared-call';

export interface RecordSettings {
  readonly parties: Parties;
  readonly reader: WireReader;
}

/** What the trace has of one call: its request, its frames and its reply, unless a server of that trace records them. */
export class CallRecord {
  readonly #exchange: Exchange;
  readonly #withdraw: (() => void) | undefined;
  readonly #sent: FrameLog | undefined;
  #received: { readonly log: FrameLog; readonly isOurs: boolean } | undefined;

  /** @param seen Its `url` is the whole request target. */
  constructor(
    private readonly home: { readonly trace: Trace; readonly limits: Limits },
    private readonly call: PreparedCall,
    seen: WireRequest,
    private readonly settings: RecordSettings,
  ) {
    const { trace, limits } = home;
    const { operation, endpoint, frames } = call;
    const record = requestRecord(settings.parties, seen, settings.reader.request, 'pending', operation?.name);
    const exchange = (this.#exchange = Exchange.begin(trace, record));
    // Frames leave before any server has claimed the call, so the address must say who will record them.
    if (frames && !isAttendedAt(trace, portOf(endpoint)))
      this.#sent = new FrameLog({ trace, request: exchange.request }, true, limits);
    else
      this.#withdraw = announce(trace, frames ? { ...seen, body: undefined } : seen, exchange, endpoint.host);
  }

  get request(): Message {
    return this.#exchange.request;
  }

  /** An open stream on which nothing is due is not in flight. */
  setIdle(isIdle: boolean): void {
    this.#exchange.setIdle(isIdle);
  }

  noteDelivered(): void {
    this.#exchange.noteDelivered();
  }

  sent(frame: Frame): void {
    this.#sent?.record(frame);
  }

  received(frame: Frame): Message {
    const { log, isOurs } = this.#replyLog();
    return isOurs ? log.record(frame) : log.recorder.draft(log.recordOf(frame));
  }

  receivedInPart(): void {
    const { log, isOurs } = this.#replyLog();
    if (isOurs) log.recordUnfinished();
  }

  replied(response: WireResponse): Message {
    const reader = this.settings.reader.replyTo(this.call.operation);
    const reply = this.#exchange.recordReply(response, reader);
    this.#exchange.finish();
    this.#withdraw?.();
    return reply;
  }

  failed(error: unknown, hasHungUp: boolean): void {
    this.#exchange.finish(
      error instanceof ConnectionError && !hasHungUp ? 'failed' : 'aborted',
      messageOf(error),
    );
    this.#withdraw?.();
  }

  #replyLog(): { readonly log: FrameLog; readonly isOurs: boolean } {
    if (this.#received) return this.#received;
    const { request } = this;
    const { trace, limits } = this.home;
    const isOurs = this.#sent !== undefined || !isLogged(request);
    return (this.#received = { log: new FrameLog({ trace, request }, false, limits), isOurs });
  }
}
