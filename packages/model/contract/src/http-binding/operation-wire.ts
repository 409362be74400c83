import type { Content, Headers, Message } from '@rehearsal/core';
import type { WireRequest, WireResponse } from '@rehearsal/http';
import type { Fault } from '../fault';
import type { FramedWire } from './framed-wire';
import type { Reading, WriteOptions } from './reading';
import type { ReplyCheck } from './reply-check';

/** Gives the same `WireResponse` each time unless the request calls for another, as by its `Accept`. */
export type PreparedResponse = (request: Reading) => WireResponse;

/** An operation's binding to HTTP: how its values travel as requests and replies. */
export interface OperationWire {
  /** The address that the contract gives for it, made absolute if the contract came from a URL. */
  readonly address: string | undefined;
  /** Whether a redirection shows that a request was carried out, as it does where no 2xx reply is declared. */
  readonly succeedsByRedirect: boolean;
  /** Undefined where the status alone tells a success from a failure. */
  readonly replyCheck: ReplyCheck | undefined;
  /** Set if its bodies are series of messages. */
  readonly framed?: FramedWire | undefined;
  /** The plain value of a request that was read, in the form that `sample` gives. */
  requestValue(request: Content, headers: Headers): unknown;
  /** Throws `ValidationError`. */
  writeRequest(input: unknown, options?: WriteOptions): WireRequest;
  /** Checks and encodes now; throws `ValidationError`. */
  prepareResponse(reply: unknown, options?: WriteOptions): PreparedResponse;
  /** Throws `ValidationError`, or `UsageError` for an undeclared name. */
  prepareFault(fault: Fault, options?: WriteOptions): PreparedResponse;
  readResponse(response: WireResponse): Reading;
  /** A recorded reply as the answer to `request`, with stand-ins for the secrets that were taken out of it. */
  replay(recorded: Message, request: Reading): WireResponse;
}
