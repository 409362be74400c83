import type { Content, Headers, Item, MessagePattern, Violation } from '@rehearsal/core';
import type { WireMessage, WireRequest, WireResponse } from '@rehearsal/http';
import type { Shape } from '@rehearsal/shapes';
import type { Direction, Operation } from './contract';
import type { SoapOptions } from './soap-options';

// What clients, mocks and interceptors need of a contract. None of them asks which protocol is behind it.

/** A message that was read leniently. Reading never throws. */
export interface Reading extends Content {
  /** Why it is no message of the contract at all: not XML, no such operation, past a limit. It is a violation too. */
  readonly problem?: string | undefined;
  /** The `LimitError` behind `problem`, if that is the cause. */
  readonly limitError?: Error | undefined;
}

export interface RequestReading extends Reading {
  /** The operation of the binding or overload that the request used. Undefined only with a `problem`. */
  readonly matched?: Operation | undefined;
  /** The status that suits `problem`, where the protocol has a choice: 404, 405, 415. */
  readonly problemStatus?: number | undefined;
}

export interface WriteOptions extends SoapOptions {
  /** `false` writes what breaks the contract instead of throwing `ValidationError`. */
  readonly validate?: boolean | undefined;
  /** Where a request is going, for WS-Addressing's `To`. */
  readonly endpoint?: string | undefined;
  /** A REST reply's status. Default: the first successful one. */
  readonly status?: number | undefined;
  /** HTTP headers, in lower case, to send as well. A REST `content-type` picks among the contract's media types. */
  readonly headers?: Headers | undefined;
}

/** A fault to raise. */
export interface Fault {
  /** A declared fault's name or that of its element; for REST, a status. Left out, the fault is undeclared. */
  readonly name?: string | number | undefined;
  /** A declared fault's content; for REST, the body. Left out, it is sampled. */
  readonly detail?: unknown;
  /** `Client` or `Sender`, `Server` or `Receiver` (the default), or a code of the service's own. */
  readonly code?: string | undefined;
  readonly reason?: string | undefined;
  /** For REST, the status of an undeclared fault. Default: 400 for the sender's fault, else 500. */
  readonly status?: number | undefined;
}

/** Gives the same `WireResponse` each time unless the request calls for another, as with WS-Addressing. */
export type PreparedResponse = (request: RequestReading) => WireResponse;

export interface OperationWire {
  /** The address that the contract gives for it, made absolute if the contract came from a URL. */
  readonly address: string | undefined;
  /** Of the plain value; undefined for a reply that has no body. `status` picks among a REST operation's replies. */
  shape(direction: Direction, status?: number): Shape | undefined;
  /** Of a reply's declared header: for REST by its name in lower case, for SOAP by its block's expanded name. */
  replyHeaderShape(name: string, status?: number): Shape | undefined;
  /** By the names in `Operation.faults`. */
  faultShape(name: string): Shape | undefined;
  /**
   * The whole request for a call's arguments. A lone plain object is the whole message, and so is a lone `Item`
   * unless it is named after the first field; other arguments fill the fields in order. Too many is a `UsageError`.
   */
  requestFrom(args: readonly unknown[]): unknown;
  /** The same for a stub's arguments, which are partial and may hold matchers. Throws `ValidationError`. */
  patternFrom(args: readonly unknown[]): MessagePattern;
  /** Why no request, or no reply, could have the body and the parameters of a pattern for messages. */
  misfits(pattern: MessagePattern, direction: Direction): readonly Violation[];
  /** The plain value of a request that was read, in the form that `sample` gives. */
  requestValue(request: Content, headers: Headers): unknown;
  /** Throws `ValidationError`. */
  writeRequest(input: unknown, options?: WriteOptions): WireRequest;
  /** Checks and encodes now; throws `ValidationError`. A scalar or an array serves for a one-field SOAP reply. */
  prepareResponse(reply: unknown, options?: WriteOptions): PreparedResponse;
  /** Throws `ValidationError`, or `UsageError` for an undeclared name. */
  prepareFault(fault: Fault, options?: WriteOptions): PreparedResponse;
  /** A SOAP fault has kind `fault` whatever its status, and the value `{ name, code, reason, detail }`. */
  readResponse(response: WireResponse): Reading;
}

export interface ContractWire {
  /** Every binding's and overload's operation of this name. Throws like `Contract.operation`. */
  variants(name: string): readonly Operation[];
  readRequest(request: WireRequest): RequestReading;
  /** For the reply to a request that matched no operation. */
  readResponse(response: WireResponse): Reading;
  /** An undeclared fault, in the protocol version that `request` seems to use. Never throws. */
  refuse(request: WireRequest, fault: Fault): WireResponse;
  /** The same message with another body value, unchecked and uncompressed, and with headers to suit. */
  withBody<Wire extends WireMessage>(message: Wire, operation: Operation | undefined, value: unknown): Wire;
  /** The contract or one of its imports, if a GET of `url` asks for one, with every address pointing at `endpoint`. */
  publish(url: string, endpoint: string): WireResponse | undefined;
  /** What to append to an endpoint to get the main document: `?wsdl` or `/openapi.json`. */
  readonly documentUrl: string;
}

/** The value of a SOAP fault's body. */
export interface FaultValue {
  /** The declared fault that it is, if any. */
  readonly name?: string;
  /** Without its prefix, such as `Client` or `Sender`. */
  readonly code: string;
  readonly subcodes?: readonly string[];
  readonly reason: string;
  readonly detail?: Item['value'];
}
