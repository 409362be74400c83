import type { Socket } from 'node:net';
import { type Message, type MessageFate, type MessageRecord } from '@rehearsal/core';
import {
  CALLER_HUNG_UP,
  replyRecord,
  SERVICE_HUNG_UP,
  STILL_OPEN,
  type Exchange,
  type ReceivedResponse,
} from '@rehearsal/exchange';
import { isWebSocket } from '@rehearsal/frames';
import { headerOf, isEventStream, NO_BODY, textResponse, type WireResponse } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { headersOf, reframed, withoutHeaders, type Inflow, type ReceivedHead } from '@rehearsal/transport';
import { mayChangeFrames, relayEvents, relayWebSocket } from '../streams';
import { CALLER_LEFT, type Answer } from './forwarding';
import { isStreamingType } from './open-body';
import { Passage } from './passage';
import type { RelayedRequest } from './relayed-request';

/** How long a head waits for a small body. A head that states a length has promised an end. */
const PROMPT = { withLength: { bytes: 65_536, wait: 250 }, without: { bytes: 65_536, wait: 100 } };
/** Some callers, Node among them, take a reset for a close if it comes together with the bytes that were held. */
const RESET_LAG = 20;

function withoutLength(head: ReceivedHead): ReceivedHead {
  return { ...head, rawHeaders: withoutHeaders(head.rawHeaders, 'content-length') };
}

/** What a relay and its faults need of a reply. */
export type Reply = Pick<RelayedReply, keyof RelayedReply>;

/** A reply on its way back. Its body is held until `pass`, and that of a stream of frames is not even read. */
export class RelayedReply {
  /** Whether it can go on only after `gather`. */
  readonly needsGathering: boolean;
  readonly #inflow: Inflow;
  /** Undefined for a stream of frames. */
  readonly #download: Passage | undefined;
  #head: ReceivedHead;
  /** In place of the service's. */
  #body: Buffer | undefined;
  #fate: MessageFate | undefined;
  #isPassing = false;

  constructor(
    private readonly request: RelayedRequest,
    private readonly exchange: Exchange,
    private readonly answer: Answer,
  ) {
    const { head, upstream, socket, addresses } = answer;
    const { method, version } = request.call.head;
    const isStream = socket !== undefined || (method !== 'HEAD' && isEventStream(head));
    const translation = socket ? undefined : addresses.treatmentOf(head, isStream);
    const length =
      version === '2' || 'transfer-encoding' in head.headers ? NaN : Number(head.headers['content-length']);
    this.#head = translation === 'in-pieces' ? withoutLength(head) : head;
    this.#inflow = translation === 'in-pieces' ? addresses.inPieces(upstream) : upstream;
    this.#download = isStream
      ? undefined
      : new Passage(this.#inflow, length, request.route.limits.maxBodyBytes);
    this.needsGathering = translation === 'whole' && !isStream;
  }

  get isCutOff(): boolean {
    return this.#download?.end === 'cut-off';
  }

  /** All of it, or else the reason why that is not to be had. */
  get whole(): WireResponse | string {
    const download = this.#download;
    const { status, headers } = this.#head;
    if (download === undefined) return 'it opens a stream. Alter its frames.';
    if (download.isKeptWhole) return { status, headers, body: this.#body ?? download.joined };
    return this.request.route.whyNotWhole(download);
  }

  get draft(): MessageRecord {
    return replyRecord(this.exchange.request, this.#response, this.request.route.reader.replyTo(undefined));
  }

  /** Waits for as much of the body as is worth waiting for. */
  async gather(): Promise<void> {
    const download = this.#download;
    if (download)
      await new Promise<void>((resolve) => download.onKnown('content-length' in this.#head.headers, resolve));
    const whole = this.needsGathering && this.whole;
    if (typeof whole === 'object')
      this.replaceBy(this.answer.addresses.inWhole(whole, this.request.route.limits.maxBodyBytes));
  }

  /**
   * A reply is recorded when it is whole, but a caller may act on its head alone. So that the trace does not have the effect
   * before the cause, a head waits for a body that is just behind it.
   */
  onPassable(listener: () => void): void {
    const download = this.#download;
    if (download === undefined || this.#mayStayOpen) return listener();
    download.onPromptEnd(
      'content-length' in this.#head.headers ? PROMPT.withLength : PROMPT.without,
      listener,
    );
  }

  replaceBy({ headers, body }: WireResponse): void {
    if (body === (this.#body ?? this.#download?.joined)) return;
    const head = this.#head;
    const rawHeaders = reframed(head.rawHeaders, head.headers, headers, body.length);
    const stated =
      'content-length' in headers ? { ...headers, 'content-length': String(body.length) } : headers;
    this.#head = { ...head, headers: stated, rawHeaders, endsWith: undefined };
    this.#body = body;
  }

  /** Records the reply as far as it has come, or brings the record up to date. */
  record(fate?: MessageFate): Message {
    const { route } = this.request;
    const read = route.reader.replyTo(undefined);
    const download = this.#download;
    if (download?.isTooLarge) {
      const { content, note } = route.keptInPart(read);
      return this.exchange.recordReply(this.#response, content, { note, ...fate });
    }
    if (!this.request.isStream) return this.exchange.recordReply(this.#response, read, fate);
    const note = download?.end === undefined ? STILL_OPEN : '';
    return this.exchange.recordReply(this.#response, read, { note, ...fate });
  }

  /** Sends it to the caller, and ends the exchange once it has gone. */
  pass(fate?: MessageFate): void {
    const { call } = this.request;
    const download = this.#download;
    this.#fate = this.request.hasCallerLeft ? { outcome: 'aborted', note: CALLER_LEFT } : fate;
    if (this.answer.socket) return this.#upgrade(this.answer.socket);
    if (download === undefined) return this.#openEvents();
    const wasCutOff = this.isCutOff;
    call.respond(this.#head);
    this.#isPassing = true;
    if (this.#body) call.end(this.#body, this.#inflow.trailers);
    else download.passTo(call);
    if (download.end === undefined && !('content-length' in this.#head.headers)) this.#watchOpen(download);
    download.onEnd(() => {
      if (download.end === 'whole')
        return void this.#settle(this.#fate ?? (this.request.isStream ? {} : undefined));
      const fate = this.request.hasCallerLeft ? CALLER_HUNG_UP : SERVICE_HUNG_UP;
      const { break: how } = this.answer.upstream;
      if (wasCutOff && how === 'reset')
        void clock
          .sleep(RESET_LAG)
          .then(() => clock.nextTurn())
          .then(() => call.abort(how));
      else call.abort(how);
      this.#settle(fate);
    });
    if (call.isAborted) this.discard();
    // Only now does it show whether a caller that has closed its side still listens.
    else if (call.isHalfClosed) call.onAbort(() => this.discard());
  }

  /** The caller has gone, or may have. If it still listens, it gets the rest. */
  noteDeserted(): void {
    if (this.#isPassing && !this.exchange.isOver) this.#settle((this.#fate = CALLER_HUNG_UP));
  }

  /** Nobody will read the rest of it. */
  discard(): void {
    this.answer.socket?.destroy();
    if (this.#download?.end === undefined) this.answer.upstream.abort('close');
  }

  get #mayStayOpen(): boolean {
    const { call, upload } = this.request;
    const isDuplex = call.head.hasBody && upload.end === undefined;
    return isDuplex || isStreamingType(this.#head.headers);
  }

  get #response(): ReceivedResponse {
    const { status, headers } = this.#head;
    const download = this.#download;
    return { status, headers, body: this.#body ?? download?.kept ?? NO_BODY, trailers: download?.trailers };
  }

  #settle(fate: MessageFate | undefined): Message {
    const { exchange } = this;
    const { plan } = this.request.route;
    const reply = this.record(fate);
    if (exchange.isOver) return reply;
    plan.notePassed(exchange.request);
    plan.notePassed(reply);
    exchange.finish();
    return reply;
  }

  /** A body that is meant to stay open becomes a stream once it has, and is then settled while it is idle. */
  #watchOpen(download: Passage): void {
    const { request } = this;
    const mayStayOpen = this.#mayStayOpen;
    // An ordinary reply that begins after a reset is merely late.
    if (mayStayOpen || !request.era.isOver) request.follow(download, this.#head.headers);
    if (!mayStayOpen) return;
    download.onKnown(false, () => {
      if (download.end !== undefined) return;
      request.isStream = true;
      request.route.trace.recorder.noteStream(this.exchange.request);
      this.#settle(this.#fate);
    });
  }

  #openEvents(): void {
    const { route, call } = this.request;
    const { exchange } = this;
    const inflow = this.#inflow;
    const head = this.#head;
    const mayChange = mayChangeFrames(route, exchange.request);
    call.respond(mayChange ? withoutLength(head) : head);
    const opened = { route, exchange, reply: this.#settle(this.#fate) };
    if (call.isAborted) return this.discard();
    relayEvents(opened, inflow, call, () => {
      if (!inflow.isWhole) return call.abort(this.answer.upstream.break);
      const { trailers } = inflow;
      if (trailers.length > 0) route.trace.recorder.amend(opened.reply, { trailers: headersOf(trailers) });
      call.end(undefined, trailers);
    });
  }

  #upgrade(service: Socket): void {
    const { route, call } = this.request;
    const { exchange } = this;
    const head = this.#head;
    if (isWebSocket(head.headers) && !call.isAborted && call.head.version !== '2') {
      const caller = call.upgrade(head);
      return relayWebSocket({ route, exchange, reply: this.#settle(this.#fate) }, caller, service);
    }
    service.destroy();
    if (call.isAborted) return void this.#settle(this.#fate);
    const note = `The service agreed to an upgrade to ${headerOf(head.headers, 'upgrade')}, which cannot be carried here.`;
    call.reply(textResponse(501, note));
    route.noteRefusal(this.#settle({ outcome: 'rejected', note }), note);
  }
}
