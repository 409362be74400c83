import type { FramedWire } from '@rehearsal/contract';
import type { Headers, Limits } from '@rehearsal/core';
import { GrpcFraming } from '@rehearsal/frames';
import {
  acceptsGrpcCoding,
  bodyTooLarge,
  grpcStatusOf,
  isGrpc,
  NO_BODY,
  PREFIX_BYTES,
  printableUrl,
  targetAt,
  type GrpcCode,
} from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import {
  endToEndHeaders,
  joinPieces,
  type DuplexFlight,
  type DuplexListener,
  type HttpClient,
} from '@rehearsal/transport';
import { describeRequest } from '../mock-request';
import { FramedReply } from './framed-reply';
import type { GrpcCall } from './grpc-call';

interface Target {
  readonly endpoint: URL;
  readonly http: HttpClient;
  readonly limits: Limits;
}

/** The service may use only a compression that both its caller and the mock can read. */
function onwardHeaders(headers: Headers): Headers {
  const codings = (['gzip', 'deflate'] as const).filter((coding) => acceptsGrpcCoding(headers, coding));
  return {
    ...endToEndHeaders(headers),
    te: 'trailers',
    'grpc-accept-encoding': ['identity', ...codings].join(),
  };
}

/** One call on its way to the real service and back. */
class PassedCall implements DuplexListener {
  readonly #streams: FramedWire['streams'];
  readonly #pieces: Buffer[] = [];
  #flight: DuplexFlight | undefined;
  #head: Headers = {};
  #framing: GrpcFraming | undefined;
  #size = 0;

  constructor(
    private readonly call: GrpcCall,
    private readonly target: Target,
  ) {
    this.#streams = (call.open.reading.matched?.wire.framed as FramedWire).streams;
  }

  async send(): Promise<void> {
    const { call } = this;
    const { endpoint, http, limits } = this.target;
    const { method, url, headers, body } = call.open.arrival.request;
    if (this.#streams.response) call.rest();
    else call.expectReply('unknown');
    const request = { method, path: targetAt(endpoint, url), headers: onwardHeaders(headers) };
    const flight = http.open(endpoint.origin, this.#streams.request ? request : { ...request, body }, this);
    this.#flight = flight;
    call.life.onClose(() => flight.cancel());
    if (!this.#streams.request) return;
    const framing = new GrpcFraming(headers, limits.maxBodyBytes);
    for (let frame; (frame = await call.inbox.next()) && !call.life.isOver;) {
      if (!flight.write(framing.write({ payload: frame.payload, isBinary: true })))
        await new Promise<void>((resolve) => flight.onDrain(resolve));
    }
    if (!call.life.isOver) flight.end();
  }

  onHead(status: number, headers: Headers): void {
    this.#head = endToEndHeaders(headers);
    if (headers['grpc-status'] !== undefined)
      return this.call.reply({ status, headers: this.#head, trailers: this.#head, body: NO_BODY });
    if (status !== 200 || !isGrpc(headers)) {
      const { code, message } = grpcStatusOf({ status, headers });
      return this.#refuse(code, `It does not answer in gRPC. ${message}`);
    }
    if (this.#streams.response) this.#framing = new GrpcFraming(headers, this.target.limits.maxBodyBytes);
    this.call.sendHead(this.#head);
  }

  onData(chunk: Buffer): void {
    if (this.call.life.isOver) return;
    if (this.#framing) return this.#passFrames(this.#framing, chunk);
    this.#pieces.push(chunk);
    this.#size += chunk.length;
    if (this.#size > PREFIX_BYTES + this.target.limits.maxBodyBytes) this.#refuseAsTooLarge();
  }

  onEnd(trailers: Headers = {}): void {
    if (this.#framing?.isInsideFrame)
      return this.#refuse('INTERNAL', 'Its reply ended in the middle of a frame.');
    this.call.reply({ status: 200, headers: this.#head, body: joinPieces(this.#pieces), trailers });
  }

  onReset(code: number): void {
    this.call.breakOff(code);
  }

  onError(error: unknown): void {
    this.#refuse('UNAVAILABLE', messageOf(error));
  }

  #passFrames(framing: GrpcFraming, chunk: Buffer): void {
    for (const { frame } of framing.split(chunk)) {
      if (frame?.isPartial) return this.#refuseAsTooLarge();
      if (frame?.problem) return this.#refuse('INTERNAL', frame.problem);
      if (frame) this.call.sendFrame(frame.payload);
    }
    const room = this.call.room;
    if (room === undefined) return;
    this.#flight?.setPaused(true);
    void room.then(() => this.#flight?.setPaused(false));
  }

  #refuseAsTooLarge(): void {
    this.#refuse('RESOURCE_EXHAUSTED', bodyTooLarge(this.target.limits.maxBodyBytes).message);
  }

  #refuse(code: GrpcCode, problem: string): void {
    const { call, target } = this;
    const address = printableUrl(target.endpoint.origin);
    call.refuse(code, `could not pass ${describeRequest(call.open.message)} to ${address}: ${problem}`);
  }
}

/** Leaves the answer to the real service, and passes each frame on as it comes. */
export class PassedReply extends FramedReply {
  constructor(private readonly target: Target) {
    super();
  }

  play(call: GrpcCall): Promise<void> {
    return new PassedCall(call, this.target).send();
  }
}
