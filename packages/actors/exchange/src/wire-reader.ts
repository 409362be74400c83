import type { Contract, FramedWire, Operation, Reading, RequestReading } from '@rehearsal/contract';
import { plainGrpcContract, plainHttpContract, readsGrpc } from '@rehearsal/contracts';
import type { ContentReader, Headers, Limits, Message } from '@rehearsal/core';
import { isGrpc, targetBelow, type WireRequest, type WireResponse } from '@rehearsal/http';
import { asCloudEvent, asCloudEventReply } from './cloud-events';

function responseOf({ status = 0, headers, raw, trailers }: Message): WireResponse {
  return { status, headers, body: raw, trailers };
}

/** Reads the HTTP messages of one service by its contract, now or whenever a trace needs them. */
export class WireReader {
  readonly #replyReaders = new WeakMap<Operation, ContentReader>();
  #plain: Contract | undefined;
  #plainGrpc: Contract | undefined;

  /** @param base The path of the service's endpoint. What lies elsewhere is read as plain HTTP. */
  constructor(
    readonly contract: Contract,
    readonly base: string,
    private readonly limits: Limits,
  ) {}

  /** The contract of a call with these headers. A service of any protocol may also serve gRPC on its port. */
  contractFor(headers: Headers): Contract {
    if (!isGrpc(headers) || readsGrpc(this.contract)) return this.contract;
    return (this.#plainGrpc ??= plainGrpcContract(this.limits));
  }

  /** @param request Its `url` is the whole request target. */
  readRequest(request: WireRequest): RequestReading {
    const contract = this.contractFor(request.headers);
    if (contract !== this.contract) return contract.wire.readRequest(request);
    const url = targetBelow(this.base, request.url);
    if (url !== undefined) {
      const below = { ...request, url };
      return asCloudEvent(this.contract.wire.readRequest(below), below, this.limits);
    }
    const reading =
      this.contract.wire.readElsewhere(request) ??
      (this.#plain ??= plainHttpContract(this.limits)).wire.readRequest(request);
    return asCloudEvent(reading, request, this.limits);
  }

  readonly request: ContentReader = ({ method = 'GET', url = '', headers, raw }) =>
    this.readRequest({ method, url, headers, body: raw });

  /** The reader for a reply to `operation`; without one, the request is read to find it. */
  replyTo(operation: Operation | undefined): ContentReader {
    if (operation === undefined) return this.#replyToAny;
    let reader = this.#replyReaders.get(operation);
    if (reader === undefined) {
      reader = (reply) => this.#readReply(reply, operation);
      this.#replyReaders.set(operation, reader);
    }
    return reader;
  }

  readonly #replyToAny = (reply: Message): Reading => this.#readReply(reply, operationOf(reply.answers));

  #readReply(reply: Message, operation: Operation | undefined): Reading {
    const reading = (operation ?? this.contractFor(reply.opener.headers)).wire.readResponse(
      responseOf(reply),
    );
    return asCloudEventReply(reading, reply, operation?.name, this.limits);
  }
}

/** The operation that a request recorded through a `WireReader` is for. */
export function operationOf(request: Message | undefined): Operation | undefined {
  return request?.matched as Operation | undefined;
}

/** Which sides of a request's call stream, if a contract says so. */
export function streamsOf(request: Message | undefined): FramedWire['streams'] | undefined {
  const framed = operationOf(request)?.wire.framed;
  return framed?.isDescribed ? framed.streams : undefined;
}
