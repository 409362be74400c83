import type { Headers, Redactor } from '@rehearsal/core';
import type { GrpcCode } from '@rehearsal/http';
import { formatValue, RehearsalError } from '@rehearsal/support';
import type { StatusValue } from './statuses';

interface StatusContext {
  readonly operation: string;
  readonly headers: Headers;
  readonly trailers: Headers;
  readonly redactor: Redactor;
}

function describe({ code, message, details }: StatusValue, { operation, redactor }: StatusContext): string {
  const summary = `${operation} failed with ${code}${message === '' ? '.' : `: ${redactor.text(message)}`}`;
  return details.length === 0
    ? summary
    : `${summary}\n  details: ${formatValue(redactor.value(details, 'details'))}`;
}

/** A gRPC call ended with a status other than OK. */
export class GrpcError extends RehearsalError {
  override name = 'GrpcError';
  /** Such as `NOT_FOUND`. */
  readonly code: GrpcCode;
  /** The status's own message. */
  readonly reason: string;
  /** Plain data, each with its `@type`. */
  readonly details: readonly unknown[];
  /** The reply's metadata. */
  readonly headers: Headers;
  readonly trailers: Headers;

  /** @internal */
  constructor(status: StatusValue, context: StatusContext) {
    super(describe(status, context));
    this.code = status.code;
    this.reason = status.message;
    this.details = status.details;
    this.headers = context.headers;
    this.trailers = context.trailers;
    // These hold the real values, and Node prints an error's enumerable fields.
    for (const name of ['reason', 'details', 'headers', 'trailers'])
      Object.defineProperty(this, name, { enumerable: false });
  }
}
