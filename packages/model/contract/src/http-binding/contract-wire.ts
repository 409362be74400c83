import type { WireMessage, WireRequest, WireResponse } from '@rehearsal/http';
import type { Fault } from '../fault';
import type { Operation } from '../operation';
import type { Reading } from './reading';

export interface RequestReading extends Reading {
  /** The operation of the binding or overload that the request used. Undefined only with a `problem`. */
  readonly matched?: Operation | undefined;
  /** The status that suits `problem`, where the protocol has a choice: 404, 405, 415. */
  readonly problemStatus?: number | undefined;
}

/** A contract's binding to HTTP: what a server needs before it knows the operation. */
/** An operation that any server of a protocol answers by itself, such as gRPC's health check. */
export interface StandardCall {
  readonly operation: string;
  /** Whether its stream stays open after the last answer. */
  readonly staysOpen?: boolean | undefined;
  /** The answer to the request's value, or to that of one of its frames. */
  answer(request: unknown): { readonly value: unknown } | { readonly fault: Fault };
}

export interface ContractWire {
  /** What to append to an endpoint to get the main document, such as `/openapi.json`. */
  readonly documentUrl: string;
  /** Whether a request's path picks its operation, so that the service needs no path of its own. */
  readonly routesByPath: boolean;
  /** Whether a request must go to its own operation's address, because these differ. */
  readonly hasSeveralAddresses: boolean;
  /** @param request Its `url` is what follows the service's base path. */
  readRequest(request: WireRequest): RequestReading;
  /** For a request outside the service's base path. Undefined if it cannot be the contract's. */
  readElsewhere(request: WireRequest): RequestReading | undefined;
  /** For the reply to a request that matched no operation. */
  readResponse(response: WireResponse): Reading;
  /** An undeclared fault, in the protocol version that `request` seems to use. Never throws. */
  refuse(request: WireRequest, fault: Fault): WireResponse;
  /** The same message with another body value, unchecked and uncompressed, and with headers to suit. */
  withBody<Wire extends WireMessage>(message: Wire, operation: Operation | undefined, value: unknown): Wire;
  /** The contract or one of its imports, if a GET of `url` asks for one, with every address pointing at `endpoint`. */
  publish(url: string, endpoint: string): WireResponse | undefined;
  standardCalls?(): readonly StandardCall[];
}
