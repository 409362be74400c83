import type { ContractWire, Fault, Operation, Reading, RequestReading } from '@rehearsal/contract';
import type { WireMessage, WireRequest, WireResponse } from '@rehearsal/http';
import type { SchemaTools } from '@rehearsal/json-schema';
import { problemReply } from '../messages/problem-reply';
import { ANY_REPLY, ReplyMessage } from '../messages/reply-message';
import { RestOperation } from '../rest-operation';
import type { Router } from './router';
import { withBody } from './with-body';

export interface RestWireParts extends Pick<ContractWire, 'publish'> {
  readonly router: Router;
  readonly tools: SchemaTools;
  /** Reads a request that is for none of the router's operations. Default: it is a problem. */
  readonly readOther?: (request: WireRequest) => RequestReading;
}

export class RestContractWire implements ContractWire {
  readonly documentUrl = '/openapi.json';
  readonly routesByPath = true;
  readonly hasSeveralAddresses = false;
  readonly publish: ContractWire['publish'];
  readonly #any: ReplyMessage;

  constructor(private readonly parts: RestWireParts) {
    this.publish = parts.publish;
    this.#any = new ReplyMessage(ANY_REPLY, '', parts.tools);
  }

  readRequest(request: WireRequest): RequestReading {
    const { router, readOther } = this.parts;
    const reading = router.read(request) ?? readOther?.(request);
    if (reading) return reading;
    const { body, text } = this.#any.body.read(request);
    const { problem, problemStatus } = router.explain(request);
    return { body, text, problem, problemStatus, violations: [{ path: '', message: problem }] };
  }

  readElsewhere(): undefined {
    return undefined;
  }

  readResponse(response: WireResponse): Reading {
    return this.#any.read(response);
  }

  refuse({ url }: WireRequest, fault: Fault): WireResponse {
    const status = fault.status ?? fault.suggestedStatus;
    const isUsable = status !== undefined && status >= 200 && status <= 599;
    const reply = problemReply({ ...fault, status: isUsable ? Math.trunc(status) : undefined });
    if (reply.status !== 405) return reply;
    // The target may still begin with the path of the server that refuses it.
    const tails = url.split('/').map((_, index, segments) => `/${segments.slice(index + 1).join('/')}`);
    const allowed = tails
      .map((tail) => this.parts.router.methodsAt(tail))
      .find((methods) => methods.length > 0);
    return { ...reply, headers: { ...reply.headers, allow: allowed?.join(', ') ?? '' } };
  }

  withBody<Wire extends WireMessage>(message: Wire, operation: Operation | undefined, value: unknown): Wire {
    if (!(operation instanceof RestOperation)) return withBody(message, this.#any.body, value);
    const { request, response } = operation.codecs;
    const { body } =
      'status' in message ? response.replies.messageFor(Number(message.status)) : request.message;
    return withBody(message, body, value);
  }
}
