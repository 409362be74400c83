import type { Content, Headers } from '@rehearsal/core';
import type { FormatOptions } from '../format-options';

/** A message that was read leniently. Reading never throws. */
export interface Reading extends Content {
  /** Why it is no message of the contract at all: not XML, no such operation, past a limit. It is a violation too. */
  readonly problem?: string | undefined;
  /** The `LimitError` behind `problem`, if that is the cause. */
  readonly limitError?: Error | undefined;
}

export interface WriteOptions extends FormatOptions {
  /** `false` writes what breaks the contract instead of throwing `ValidationError`. */
  readonly validate?: boolean | undefined;
  /** Where a request is going, for a format that writes this into the message. */
  readonly endpoint?: string | undefined;
  /** A reply's status. Default: the first successful one. */
  readonly status?: number | undefined;
  /** HTTP headers, in lower case, to send as well. A `content-type` picks among the contract's media types. */
  readonly headers?: Headers | undefined;
  /** To send after the body, in a format that has trailers. */
  readonly trailers?: Headers | undefined;
}
