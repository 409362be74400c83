import { Redactor, type Headers } from '@rehearsal/core';
import type { GrpcCode } from '@rehearsal/http';
import { formatValue, RehearsalError } from '@rehearsal/support';
import { codeOfFault, type StatusValue } from './statuses';

interface StatusContext {
  readonly operation: string;
  readonly headers: Headers;
  readonly trailers: Headers;
  readonly redactor: Redactor;
}

function describe({ code, message, details }: StatusValue, { operation, redactor }: StatusContext): string {
  const summary = `${operation} failed with ${code}${message === '' || message === code ? '.' : `: ${redactor.text(message)}`}`;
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

  /** For a stub's function to throw, which ends its call with this status. */
  constructor(code: GrpcCode, reason?: string, details?: readonly unknown[]);
  /** @internal */
  constructor(code: GrpcCode, reason: string, details: readonly unknown[], context: StatusContext);
  constructor(code: GrpcCode, reason?: string, details: readonly unknown[] = [], context?: StatusContext) {
    const name = codeOfFault({ code: code });
    const status = { code: name, message: reason ?? name, details };
    const met = context ?? {
      operation: 'The call',
      headers: {},
      trailers: {},
      redactor: Redactor.of([details]),
    };
    super(describe(status, met));
    this.code = name;
    this.reason = status.message;
    this.details = details;
    this.headers = met.headers;
    this.trailers = met.trailers;
    // These hold the real values, and Node prints an error's enumerable fields.
    for (const name of ['reason', 'details', 'headers', 'trailers'])
      Object.defineProperty(this, name, { enumerable: false });
  }
}
