import type {
  Direction,
  Fault,
  FramedWire,
  OperationWire,
  PreparedResponse,
  Reading,
  ReplyCheck,
  WriteOptions,
} from '@rehearsal/contract';
import {
  Item,
  storedAs,
  ValidationError,
  type Content,
  type Headers,
  type Limits,
  type Message,
  type Violation,
} from '@rehearsal/core';
import {
  GRPC_CODINGS,
  GRPC_TYPE,
  grpcStatusOf,
  metadataIn,
  NO_BODY,
  prefixed,
  type WireMessage,
  type WireRequest,
  type WireResponse,
} from '@rehearsal/http';
import { holdsRedacted, withStandIns } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import { FORMAT_NAME } from '../format-name';
import type { Procedure } from './procedure';
import { onlyPayloadOf, unreadable } from './read-body';
import { failedReading, replyWith, OK } from './replies';
import { faultOfStatus, type Statuses } from './statuses';

const REQUEST_HEADERS = { 'content-type': GRPC_TYPE, te: 'trailers', 'grpc-accept-encoding': GRPC_CODINGS };

function refuseStatus({ status = 200 }: WriteOptions): void {
  if (status === 200) return;
  throw new UsageError(
    `A gRPC reply's HTTP status is 200, not ${status}. Write replyWithFault('NOT_FOUND').`,
  );
}

/** The marker in place of a secret is no base64, and some clients fail a call for that. */
function replayable(fields: Headers): Headers {
  const kept = Object.entries(metadataIn(fields));
  return Object.fromEntries(kept.filter(([name, value]) => !(name.endsWith('-bin') && holdsRedacted(value))));
}

export class GrpcOperationWire implements OperationWire, FramedWire {
  readonly address = undefined;
  readonly succeedsByRedirect = false;
  readonly replyCheck: ReplyCheck;
  readonly framed: FramedWire = this;
  readonly streams: Procedure['streams'];
  readonly isDescribed: boolean;

  constructor(
    private readonly procedure: Procedure,
    private readonly statuses: Statuses,
    private readonly limits: Limits,
  ) {
    this.streams = procedure.streams;
    this.isDescribed = procedure.descriptor !== undefined;
    this.replyCheck = { format: FORMAT_NAME, mayBeEmpty: procedure.streams.response };
  }

  requestValue({ body }: Content): unknown {
    return body?.value;
  }

  /** On a side that streams, `input` is its one frame. */
  writeRequest(input: unknown, options?: WriteOptions): WireRequest {
    const body = prefixed(this.writeFrame('request', input, options));
    return { method: 'POST', url: this.procedure.path, headers: REQUEST_HEADERS, body };
  }

  prepareResponse(reply: unknown, options: WriteOptions = {}): PreparedResponse {
    refuseStatus(options);
    const payload = this.writeFrame('response', reply === undefined ? {} : reply, options);
    const response = replyWith(OK, options, prefixed(payload));
    return () => response;
  }

  prepareFault(fault: Fault, options: WriteOptions = {}): PreparedResponse {
    refuseStatus(options);
    const response = replyWith(this.statuses.write(fault, options.validate), options, NO_BODY);
    return () => response;
  }

  readResponse(response: WireResponse): Reading {
    const status = grpcStatusOf(response);
    if (status.code === 'OK') return this.readBody('response', response);
    return { ...failedReading(this.statuses, status), otherNames: this.procedure.otherNames };
  }

  /** A streamed side's bytes are its frames', and are not read here. */
  readBody(direction: Direction, message: WireMessage): Reading {
    const { otherNames } = this.procedure;
    if (this.streams[direction]) return { otherNames, failed: false };
    try {
      return this.readFrame(direction, onlyPayloadOf(message, this.limits));
    } catch (error) {
      // With no contract, any number of messages may be right.
      const reading = this.isDescribed ? unreadable(error) : { isOpaque: message.body.length > 0 };
      return { ...reading, otherNames, failed: false };
    }
  }

  readFrame(direction: Direction, payload: Buffer): Reading {
    const { otherNames } = this.procedure;
    const { value, violations, problem, limitError } = this.procedure.typeOf(direction).decode(payload);
    const body = problem === undefined ? Item.fromValue(value) : undefined;
    // With no contract the fields have no names, by which a secret could be told.
    const isOpaque = body === undefined || !this.isDescribed;
    return { body, violations, problem, limitError, isOpaque, otherNames, failed: false };
  }

  writeFrame(direction: Direction, value: unknown, { validate = true }: WriteOptions = {}): Buffer {
    const violations: Violation[] = [];
    const payload = this.procedure.typeOf(direction).encode(value, violations);
    // With no contract, what is not bytes cannot be written at all.
    if (violations.length === 0 || (!validate && this.isDescribed)) return payload;
    const subject = `The ${this.procedure.name} ${direction === 'request' ? 'request' : 'reply'}`;
    throw new ValidationError(subject, violations);
  }

  /** For a side that streams, it has no message. */
  replay(recorded: Message): WireResponse {
    const { body, failed } = recorded;
    const shape = failed ? this.statuses.shape() : this.procedure.typeOf('response').shape;
    const value = body && (storedAs(recorded) ? withStandIns(shape, body.value, body.name) : body.value);
    const options: { headers: Headers; trailers: Headers; validate: false } = {
      headers: replayable(recorded.headers['grpc-status'] === undefined ? recorded.headers : {}),
      trailers: replayable(recorded.trailers),
      validate: false,
    };
    if (failed) return this.prepareFault(faultOfStatus(value ?? {}), options)({});
    if (value !== undefined) return this.prepareResponse(value, options)({});
    return replyWith(OK, options, this.streams.response ? NO_BODY : recorded.raw);
  }
}
