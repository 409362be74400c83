import type { Content, Message, MessageFate, MessageRecord } from '@rehearsal/core';
import {
  CALLER_HUNG_UP,
  replyRecord,
  SERVICE_HUNG_UP,
  streamsOf,
  type ReceivedResponse,
} from '@rehearsal/exchange';
import { frameCodecOf } from '@rehearsal/frames';
import { grpcStatusOf, isGrpc, type WireResponse } from '@rehearsal/http';
import {
  rawHeadersOf,
  withoutHeaders,
  type Inflow,
  type Outflow,
  type ReceivedHead,
} from '@rehearsal/transport';
import { CALLER_LEFT, type Answer } from '../relay/forwarding';
import type { Reply } from '../relay/relayed-reply';
import { GrpcBody } from './grpc-body';
import type { GrpcRequest, RequestListener } from './grpc-request';

/** How long the first message of a call with no contract waits for the status that would make it the only one. */
const PATIENCE = 100;

export const TIMED_OUT = 'its deadline passed before the reply';

/** Once the status has come, it does not matter how the stream is closed. */
function untilStatus({ head, upstream }: Answer): Inflow {
  return {
    body: upstream.body,
    get isWhole() {
      const hasStatus = head.endsWith === 'head' || upstream.trailers.length > 0;
      return upstream.isWhole || (hasStatus && upstream.body.readableLength === 0);
    },
    get trailers() {
      return upstream.trailers;
    },
  };
}

/** The service's side of a gRPC call. Its head and frames pass as they come; the reply proper is the status. */
export class GrpcReply implements Reply {
  readonly needsGathering = false;
  readonly download: GrpcBody;
  #head: ReceivedHead;
  /** In place of the service's. */
  #altered: WireResponse | undefined;

  constructor(
    private readonly request: GrpcRequest,
    private readonly answer: Answer,
  ) {
    this.#head = answer.head;
    this.download = new GrpcBody(untilStatus(answer), request.route, answer.head.headers, false);
  }

  get isCutOff(): boolean {
    return this.download.end === 'cut-off';
  }

  get whole(): WireResponse | string {
    const { download } = this;
    const response = { ...this.#response, body: download.joined };
    if (grpcStatusOf(response).code !== 'OK') return response;
    if (download.streams) return 'its messages are a stream. Alter its frames.';
    if (download.isTooLarge) return this.request.route.whyNotWhole(download);
    return download.isPassing ? 'its message had passed before the fault was set.' : response;
  }

  get draft(): MessageRecord {
    const { exchange, route } = this.request;
    return replyRecord(exchange.request, this.#response, route.reader.replyTo(undefined));
  }

  /** @param isAwaited Whether a fault may have a say in the reply, whose one message then waits for its status. */
  open(listener: RequestListener, isAwaited: boolean): void {
    const { request, download } = this;
    const { exchange, upload, route, call } = request;
    const head = this.#head;
    const hasMessages = isGrpc(head.headers) && head.endsWith !== 'head';
    const owner = {
      exchange,
      get hasCallerLeft() {
        return call.isAborted;
      },
      // The caller of a conversation waits for this message before it sends its next.
      patience: () => (upload.end === undefined ? 0 : PATIENCE),
      onStream: () => (upload.turnToStream(), listener.onChange()),
      onCut: listener.onCut.bind(listener),
    };
    download.open(owner, hasMessages && streamsOf(exchange.request)?.response);
    if (head.endsWith === 'head') return;
    if (isAwaited || route.plan.awaitsFramesOf(exchange.request))
      this.#head = { ...head, rawHeaders: withoutHeaders(head.rawHeaders, 'content-length') };
    // A caller that is still sending may be waiting for the head.
    if (!isAwaited || upload.end === undefined) request.respond(this.#head);
    if (download.streams === false && !isAwaited) this.#letPass();
    else download.onKnown(true, () => download.end === undefined && this.#letPass());
  }

  gather(): Promise<void> {
    return Promise.resolve();
  }

  onPassable(listener: () => void): void {
    listener();
  }

  replaceBy(response: WireResponse): void {
    const { headers } = (this.#altered = response);
    if (headers !== this.#head.headers)
      this.#head = { ...this.#head, headers, rawHeaders: rawHeadersOf(headers) };
  }

  record(fate?: MessageFate): Message {
    const { route, exchange } = this.request;
    const read = route.reader.replyTo(undefined);
    if (!this.download.isTooLarge) return exchange.recordReply(this.#response, read, fate);
    const { content, note } = route.keptInPart(read);
    return exchange.recordReply(this.#response, content, { note, ...fate });
  }

  pass(fate?: MessageFate): void {
    const { request, download } = this;
    const { call, exchange, route, hasCallerLeft } = request;
    if (request.isAnswered) return;
    const isTimedOut = request.isOverdue && grpcStatusOf(this.#response).code === 'DEADLINE_EXCEEDED';
    if (hasCallerLeft || isTimedOut)
      route.trace.recorder.update(exchange.request, {
        outcome: 'aborted',
        note: isTimedOut ? TIMED_OUT : CALLER_LEFT,
      });
    const reply = this.record(hasCallerLeft ? { outcome: 'aborted', note: CALLER_LEFT } : fate);
    const { body, trailers } = this.#altered ?? {};
    request.respond(this.#head);
    request.isAnswered = true;
    if (body === undefined && !download.isPassing) this.#letPass();
    call.end(
      download.isPassing ? undefined : body,
      trailers ? rawHeadersOf(trailers) : this.answer.upstream.trailers,
    );
    route.plan.notePassed(exchange.request);
    route.plan.notePassed(reply);
    exchange.finish();
  }

  noteDeserted(): void {
    if (this.download.end !== 'whole') this.endWithoutStatus(CALLER_HUNG_UP);
  }

  /** The call has no reply, unless the service had begun its one message. */
  endWithoutStatus(fate: MessageFate): void {
    const { download } = this;
    const { exchange, route } = this.request;
    if (exchange.isOver) return;
    const { message, joined } = download;
    // It may yet be given to a caller that still listens.
    if (joined.length > 0 && !download.isPassing) this.#letPass();
    exchange.finish(fate.outcome, fate.note);
    if (joined.length === 0) return;
    const violations = fate === SERVICE_HUNG_UP ? [{ path: '', message: 'Its message is cut off.' }] : [];
    const content: Content = message
      ? frameCodecOf(exchange.request, false, route.limits).read(message)
      : { violations, unread: 'body', isOpaque: true };
    exchange.recordReply(this.#response, content, fate);
  }

  discard(): void {
    this.download.stop();
    this.answer.upstream.abort('close');
  }

  get #response(): ReceivedResponse {
    const { download } = this;
    const { status, headers, endsWith } = this.#head;
    const trailers = endsWith === 'head' ? headers : download.trailers;
    return this.#altered ?? { status, headers, body: download.kept, trailers };
  }

  #letPass(): void {
    const { request } = this;
    const { call } = request;
    const sink: Outflow = {
      write: (chunk) => call.write(chunk),
      onDrain: (listener) => call.onDrain(listener),
      // The status follows once it has been recorded.
      end: () => undefined,
    };
    request.respond(this.#head);
    this.download.passTo(sink);
  }
}
