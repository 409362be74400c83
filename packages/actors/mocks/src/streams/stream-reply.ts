import { Readable } from 'node:stream';
import type { Operation } from '@rehearsal/contract';
import {
  DEFAULT_WAIT,
  holdBack,
  Period,
  ValidationError,
  type ContentReader,
  type Headers,
  type Limits,
} from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { FrameLog, isWebSocket, readFrame, type Frame } from '@rehearsal/frames';
import type { WireResponse } from '@rehearsal/http';
import { clock, messageOf, UsageError } from '@rehearsal/support';
import type { RequestHead, ServedCall } from '@rehearsal/transport';
import { describeRequest, ownRequestOf } from '../mock-request';
import type { Reply, CheckedOptions } from '../mock-response';
import { recordersOf } from '../recorders';
import type { Closing, MockStream } from './mock-stream';
import { eventStreamHead, openEventStream } from './open-event-stream';
import { openWebSocket } from './open-web-socket';
import { compileScript, refuseIfTaken, type Script } from './stream-script';
import { StreamedReply } from './streamed-reply';
import { webDialect, type WebCue } from './web-dialect';

export interface StreamCall {
  readonly call: ServedCall;
  readonly exchange: Exchange;
  readonly limits: Limits;
  /** The stream ends with it. */
  readonly period: Period;
  readonly headReader: ContentReader;
  /** Adds what the mock puts on every reply. */
  readonly dress: (head: WireResponse) => WireResponse;
  readonly onProblem: (complaint: string) => void;
}

interface StreamStub {
  readonly script: Script<WebCue>;
  readonly staysOpen: boolean;
  readonly options: CheckedOptions;
}

/** One stream that a stub serves. */
class ServedStream {
  readonly #life = new Period();
  readonly #received = new Readable({ objectMode: true, read: () => undefined });
  #logs: { readonly sent: FrameLog; readonly received: FrameLog }[] = [];
  #stream: MockStream | undefined;

  constructor(
    private readonly stub: StreamStub,
    private readonly served: StreamCall,
  ) {}

  begin(): void {
    const { call, exchange, limits, period, headReader, dress } = this.served;
    const opened = (isWebSocket(call.head.headers) ? openWebSocket : openEventStream)({
      ...{ call, limits, dress, options: this.stub.options },
      onFrame: (frame) => this.#receive(frame),
      onProblem: (problem) =>
        this.served.onProblem(`${problem} It came with ${describeRequest(exchange.request)}.`),
      onClose: () => this.#life.close(),
    });
    if (opened === undefined) return exchange.finish('aborted', 'the connection closed before the reply');
    this.#stream = 'head' in opened ? opened : undefined;
    exchange.recordReply('head' in opened ? opened.head : opened, headReader);
    exchange.finish();
    if (this.#stream === undefined || call.head.method === 'HEAD') return this.#close('finished');
    this.#logs = recordersOf(exchange).map((one) => ({
      sent: new FrameLog(one, false, limits),
      received: new FrameLog(one, true, limits),
    }));
    this.#life.onClose(period.onClose(() => this.#close('reset')));
    this.#life.onClose(() => this.#received.push(null));
    this.#play(this.#stream).catch((error: unknown) => this.#fail(error));
  }

  async #play(stream: MockStream): Promise<void> {
    const { script, staysOpen } = this.stub;
    const life = this.#life;
    const { request } = this.served.exchange;
    const received = { [Symbol.asyncIterator]: () => this.#bodiesReceived() };
    for await (const cue of script({
      life,
      expectIn: (delay) => this.#expectIn(delay),
      call: (compute) => compute(ownRequestOf(request), request, received),
    })) {
      if (life.isOver) return;
      if (cue === 'hang-up') return this.#close(cue);
      const sending = stream.send(cue);
      const frame = stream.hasFields ? { ...cue, isBinary: false } : { ...cue, headers: undefined };
      for (const { sent } of this.#logs) sent.record(frame);
      await this.#whileAlive(sending);
      // An endless source must leave the event loop to others.
      await clock.nextTurn();
    }
    if (!staysOpen) this.#close('finished');
  }

  /** A stream is not idle while an entry is due. One that is further off than `settled()` waits is not due. */
  #expectIn(delay: number): () => void {
    if (delay >= DEFAULT_WAIT) return () => undefined;
    const { exchange } = this.served;
    const [land, letGo] = [exchange.linger(), holdBack(exchange.request, clock.now() + delay)];
    return () => {
      letGo();
      land();
    };
  }

  async *#bodiesReceived(): AsyncGenerator {
    // A later function of the stub may read on.
    for await (const frame of this.#received.iterator({ destroyOnReturn: false })) {
      yield readFrame(frame as Frame, this.served.limits).body;
    }
  }

  #whileAlive(work: Promise<void>): Promise<void> {
    return new Promise((resolve) => void work.then(this.#life.onClose(resolve)).then(resolve));
  }

  #receive(frame: Frame): void {
    for (const { received } of this.#logs) received.record(frame);
    if (!this.#life.isOver) this.#received.push(frame);
  }

  #fail(error: unknown): void {
    const { exchange, period, onProblem } = this.served;
    const { request } = exchange;
    if (!period.isOver)
      onProblem(`failed on ${describeRequest(request)}: ${messageOf(request.redactor.error(error))}`);
    this.#close('failed');
  }

  #close(how: Closing): void {
    if (this.#life.isOver) return;
    this.#life.close();
    this.#stream?.close(how);
  }
}

/** A stub's `replyWithStream`: a WebSocket for a request that asks for one, and else server-sent events. */
export class StreamReply extends StreamedReply {
  readonly #stub: StreamStub;
  readonly #entries: readonly unknown[];

  /** Throws `UsageError` for what is wrong already. */
  constructor({ entries, staysOpen }: Extract<Reply, { kind: 'stream' }>, options: CheckedOptions) {
    super();
    if ((options.status ?? 200) !== 200) {
      throw new UsageError(`A stream opens with status 200, or 101 for a WebSocket, not ${options.status}.`);
    }
    this.#stub = { script: compileScript(entries, webDialect()), staysOpen, options };
    this.#entries = entries;
  }

  get headers(): Headers {
    return this.#stub.options.headers ?? {};
  }

  /** Throws if it cannot answer this request. Only the request tells whether it is a socket, which no contract describes. */
  check({ method, headers }: RequestHead, operation: Operation | undefined): void {
    const { options } = this.#stub;
    if (method !== 'HEAD') this.#entries.forEach(refuseIfTaken);
    if (operation === undefined || options.validate === false || isWebSocket(headers)) return;
    const { violations = [] } = operation.wire.readResponse(eventStreamHead(options));
    if (violations.length > 0)
      throw new ValidationError(`The event stream in reply to ${operation.name}`, violations);
  }

  /** Sends and records the reply's head, which finishes the exchange. The frames follow. */
  serve(served: StreamCall): void {
    new ServedStream(this.#stub, served).begin();
  }
}
