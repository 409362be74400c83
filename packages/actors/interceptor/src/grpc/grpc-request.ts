import type { Fault } from '@rehearsal/contract';
import type { Era, Headers, MessageRecord } from '@rehearsal/core';
import { streamsOf, UNFINISHED_NOTE, type Exchange } from '@rehearsal/exchange';
import { Beginning } from '@rehearsal/frames';
import {
  GRPC_TYPE,
  grpcTimeoutOf,
  NO_BODY,
  prefixed,
  statusTrailers,
  type WireResponse,
} from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { rawHeadersOf, type Break, type ReceivedHead, type ServedCall } from '@rehearsal/transport';
import { CALLER_LEFT } from '../relay/forwarding';
import { RelayedRequest } from '../relay/relayed-request';
import type { Route } from '../route';
import { GrpcBody } from './grpc-body';
import { whileUnfinished, withoutMessage } from './missing-message';
import { joinOthers, turnThoseBefore } from './undescribed';

const EMPTY_MESSAGE = prefixed(NO_BODY);
/** A caller that sends one message ends its side at once. Nothing is held up meanwhile, unless a fault waits. */
const PATIENCE = 250;
/** By how much a service's timer may ring before ours would. */
const TIMER_SLACK = 10;

export interface RequestListener {
  /** Its messages have begun to pass, have turned out a stream, or have ended. */
  onChange(): void;
  onCut(fault: Fault | undefined): void;
}

/** The caller's side of a gRPC call. */
export class GrpcRequest extends RelayedRequest {
  declare readonly upload: GrpcBody;
  /** Whether the caller has been given its status, or has been broken off. */
  isAnswered = false;
  readonly #began = clock.now();
  /** That of an actor before this one, who has a contract that this one lacks. */
  #content: MessageRecord['content'];
  #replyHeaders: Headers | undefined;
  /** Its frames as the service got them, if they are to be sent again. */
  #sent: Beginning | undefined;

  constructor(route: Route, call: ServedCall, era: Era) {
    super(route, call, era, new GrpcBody(call, route, call.head.headers, true));
  }

  /** Call this at once. */
  open(listener: RequestListener): void {
    const { route, call, upload } = this;
    const [exchange, { maxBodyBytes }] = [(): Exchange => this.exchange, route.limits];
    const owner = {
      get exchange() {
        return exchange();
      },
      get hasCallerLeft() {
        return call.isAborted;
      },
      patience: () => PATIENCE,
      onStream: () => (this.#noteStream(), listener.onChange()),
      onPassing: () => listener.onChange(),
      onSent: (chunk: Buffer) =>
        this.treatment?.copies && (this.#sent ??= new Beginning(maxBodyBytes)).add(chunk),
      onCut: (fault: Fault | undefined) => listener.onCut(fault),
    };
    upload.open(owner, this.#findStreams());
    upload.onEnd(() => listener.onChange());
  }

  override get mustBeKnown(): boolean {
    const { plan, trace } = this.route;
    if (this.upload.streams !== undefined || plan.isIdle) return false;
    return plan.awaitsFramesOf(trace.recorder.draft(this.draft));
  }

  /** The service could not be shown the cancellation. One that a fault has kept back goes on, as on a slow network. */
  override get isWithdrawn(): boolean {
    return this.call.isAborted && (this.treatment === undefined || this.#isEmpty);
  }

  override get whole(): Buffer | string {
    const { upload, route } = this;
    if (!upload.streams) return super.whole;
    if (!upload.isPassing) return 'its messages are a stream. Alter its frames.';
    if (upload.end !== 'whole') return 'the call was over before its caller had sent all of its messages.';
    return this.#sent?.isWhole === false
      ? route.whyNotWhole({ isTooLarge: true })
      : (this.#sent?.bytes ?? NO_BODY);
  }

  override get draft(): MessageRecord {
    const draft = this.#content ? { ...super.draft, content: this.#content } : super.draft;
    if (this.upload.streams) return { ...draft, note: undefined };
    if (draft.note !== UNFINISHED_NOTE || this.#content) return draft;
    return { ...draft, content: whileUnfinished(this.route.reader.request) };
  }

  /** Its one message follows its head at once. To record it in between would show a test a request with no body. */
  get awaitsItsMessage(): boolean {
    const { streams, end } = this.upload;
    return streams === false && end === undefined && this.recorded === undefined;
  }

  /** Whether the time that its caller would wait is up. */
  get isOverdue(): boolean {
    return clock.now() + TIMER_SLACK >= this.#began + (grpcTimeoutOf(this.call.head.headers) ?? Infinity);
  }

  /** A server of ours takes a stream at its head, and must find it recorded by then. */
  override onRecorded(listener: (exchange: Exchange) => void): void {
    if (this.upload.streams === undefined) listener(this.exchange);
    else super.onRecorded(listener);
  }

  override record(record: MessageRecord): Exchange {
    const isNew = this.recorded === undefined;
    const exchange = super.record(record);
    if (isNew && this.upload.streams === undefined) joinOthers(exchange.request, this.upload);
    if (isNew && this.upload.end === 'cut-off') this.complete(exchange);
    return exchange;
  }

  override follow(): void {
    // What stays open is made of frames.
  }

  /** A caller may cancel at any point. */
  override giveUp(): void {
    if (this.call.isAborted || !this.isAnswered) {
      if (this.recorded === undefined || this.#isEmpty) this.complete(this.exchange);
      this.exchange.finish('aborted', CALLER_LEFT);
    }
  }

  /**
   * No code of RST_STREAM means a lost connection: clients take REFUSED_STREAM for leave to call again unnoticed. So the
   * caller gets the status that it would make up itself.
   */
  override breakOff(how?: Break): void {
    if (typeof how !== 'number') return this.turnAway('The connection was lost.');
    this.isAnswered = true;
    this.call.abort(how);
  }

  override turnAway(message: string): void {
    const trailers = statusTrailers({ code: 'UNAVAILABLE', message });
    (this.recorded ?? this.earlier())?.noteLost();
    this.answer(
      this.fitted({ status: 200, headers: { 'content-type': GRPC_TYPE }, body: NO_BODY, trailers }),
    );
  }

  /** A client calls again only after a failure that has no head of its own. */
  override fitted(response: WireResponse): WireResponse {
    return { ...response, headers: this.#replyHeaders ?? { ...response.headers, ...response.trailers } };
  }

  override answer({ status, headers, trailers = {} }: WireResponse): void {
    const { call, upload } = this;
    if (this.isAnswered) return;
    this.isAnswered = true;
    if (call.hasResponded) call.end(undefined, rawHeadersOf(trailers));
    else call.respond({ status, rawHeaders: rawHeadersOf({ ...headers, ...trailers }), endsWith: 'head' });
    if (upload.end === undefined) call.declineBody();
    upload.stop();
  }

  /** Sends the head of the service's reply, unless that has been done. */
  respond(head: ReceivedHead): void {
    if (this.call.hasResponded) return;
    this.#replyHeaders = head.headers;
    this.call.respond(head);
  }

  protected override complete(exchange: Exchange): void {
    const { route, upload } = this;
    if (upload.streams) return;
    if ((upload.end === 'whole' && !(this.isWithdrawn && this.#isEmpty)) || upload.isTooLarge)
      return super.complete(exchange);
    // The call was cancelled, or answered early. Neither is a fault of the message.
    const content = withoutMessage(route.reader.request);
    this.#amend({ raw: upload.kept, ...(upload.message === undefined && { content }) });
  }

  /** grpc-js ends its side before it cancels, even if it has sent no message yet. */
  get #isEmpty(): boolean {
    return this.upload.streams === false && this.upload.joined.length === 0;
  }

  #amend(change: Partial<MessageRecord>): void {
    const request = this.recorded?.request;
    const note = request?.note === UNFINISHED_NOTE ? '' : undefined;
    if (request) this.route.trace.recorder.amend(request, { ...change, note });
  }

  #noteStream(): void {
    if (this.recorded) turnThoseBefore(this.recorded.request, this.upload);
    this.#amend({ raw: NO_BODY });
  }

  #findStreams(): boolean | undefined {
    const { route, call } = this;
    const { method, url, headers } = call.head;
    const framed = route.reader.readRequest({ method, url, headers, body: EMPTY_MESSAGE }).matched?.wire
      .framed;
    if (framed?.isDescribed) return framed.streams.request;
    const earlier = this.earlier();
    const streams = earlier?.trace === route.trace ? streamsOf(earlier.request) : undefined;
    if (streams) this.#content = earlier?.request.toRecord().content;
    return streams?.request;
  }
}
