import type {
  ContractWire,
  Fault,
  Operation,
  Reading,
  RequestReading,
  StandardCall,
} from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import {
  grpcCodingOf,
  grpcStatusOf,
  headerOf,
  isGrpc,
  isGrpcCoding,
  metadataIn,
  NO_BODY,
  prefixed,
  statusTrailers,
  textResponse,
  type WireMessage,
  type WireRequest,
  type WireResponse,
} from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import type { GrpcOperation } from './grpc-operation';
import { namesIn } from './procedure';
import { failedReading, replyWith } from './replies';
import { codeOfFault, faultOfStatus, type Statuses, type StatusValue } from './statuses';

export interface OperationFinder {
  at(path: string): GrpcOperation | undefined;
  /** Why there is none. */
  explain(path: string): string;
}

function refusal(problem: string, problemStatus: number, operation?: string): RequestReading {
  return { operation, problem, problemStatus, violations: [{ path: '', message: problem }] };
}

/** `application/grpc+json`, say, holds another notation. */
function foreignNotationOf(headers: Headers): string | undefined {
  return /\+(?!proto\b)([\w.-]+)/i.exec(headerOf(headers, 'content-type') ?? '')?.[1];
}

function isGrpcWeb(headers: Headers): boolean {
  return /^application\/grpc-web/i.test(headerOf(headers, 'content-type') ?? '');
}

export class GrpcContractWire implements ContractWire {
  /** A server gives its contract by reflection, at its own address. */
  readonly documentUrl = '';
  readonly routesByPath = true;
  readonly hasSeveralAddresses = false;

  constructor(
    private readonly operations: OperationFinder,
    private readonly statuses: Statuses,
    readonly standardCalls: () => readonly StandardCall[],
  ) {}

  readRequest(request: WireRequest): RequestReading {
    const { method, url, headers, body } = request;
    if (method !== 'POST' || !isGrpc(headers)) {
      const type = headerOf(headers, 'content-type') ?? 'no content type';
      const given = isGrpcWeb(headers)
        ? 'gRPC-Web, which needs a proxy to translate it'
        : `a ${method} with ${type}`;
      const problem = `A gRPC call is a POST of application/grpc in HTTP/2, and this is ${given}.`;
      return refusal(problem, method === 'POST' ? 415 : 405, `${method} ${url.split('?')[0] || '/'}`);
    }
    const matched = this.operations.at(url);
    if (matched === undefined)
      return { ...refusal(this.operations.explain(url), 501, namesIn(url)?.[1]), isOpaque: body.length > 0 };
    const { name: operation, wire } = matched;
    const notation = wire.isDescribed ? foreignNotationOf(headers) : undefined;
    if (notation !== undefined)
      return { ...refusal(`Its messages are ${notation}, and not protobuf.`, 501, operation), matched };
    const reading = wire.readBody('request', request);
    if (reading.problem === undefined) return Object.assign(reading, { operation, matched });
    const coding = grpcCodingOf(headers);
    const isUnsupported = body.length === 0 || (coding !== undefined && !isGrpcCoding(coding));
    return { ...reading, operation, matched, problemStatus: isUnsupported ? 501 : 500 };
  }

  readElsewhere(request: WireRequest): RequestReading | undefined {
    return isGrpc(request.headers) ? this.readRequest(request) : undefined;
  }

  readResponse(response: WireResponse): Reading {
    if (!isGrpc(response.headers)) return {};
    const status = grpcStatusOf(response);
    if (status.code !== 'OK') return failedReading(this.statuses, status);
    return { failed: false, isOpaque: response.body.length > 0 };
  }

  refuse({ headers }: WireRequest, fault: Fault): WireResponse {
    const { reason, suggestedStatus = 415 } = fault;
    const message = reason ?? '';
    if (isGrpcWeb(headers)) {
      // Its clients show a status in the head, and hide a text.
      const status = statusTrailers({ code: 'UNIMPLEMENTED', message });
      return { status: 200, headers: { 'content-type': headers['content-type'], ...status }, body: NO_BODY };
    }
    if (!isGrpc(headers)) return textResponse(suggestedStatus, message);
    try {
      const code = codeOfFault(fault);
      return replyWith({ code, message: reason ?? code }, {}, NO_BODY);
    } catch {
      return replyWith({ code: 'INTERNAL', message }, {}, NO_BODY);
    }
  }

  withBody<Wire extends WireMessage>(message: Wire, operation: Operation | undefined, value: unknown): Wire {
    const reply = 'status' in message ? (message as unknown as WireResponse) : undefined;
    if (reply && grpcStatusOf(reply).code !== 'OK') {
      const status = statusTrailers(this.statuses.write(faultOfStatus(value as StatusValue), false));
      if (reply.headers['grpc-status'] === undefined)
        return { ...message, trailers: { ...status, ...metadataIn(reply.trailers ?? {}) } };
      const headers = {
        'content-type': reply.headers['content-type'],
        ...status,
        ...metadataIn(reply.headers),
      };
      return { ...message, headers, trailers: headers };
    }
    const direction = reply ? 'response' : 'request';
    const framed = operation?.wire.framed;
    if (framed === undefined) throw new UsageError('it is for no method of the contract.');
    if (framed.streams[direction]) throw new UsageError('its messages are a stream. Alter its frames.');
    const coding = message.body[0] === 1 ? grpcCodingOf(message.headers) : undefined;
    const payload = framed.writeFrame(direction, value, { validate: false });
    return { ...message, body: prefixed(payload, isGrpcCoding(coding) ? coding : undefined) };
  }

  publish(): undefined {
    return undefined;
  }
}
