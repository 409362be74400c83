import type { Headers } from '@rehearsal/core';

/** An HTTP message as it travels: `body` is still compressed, and in its charset. */
export interface WireMessage {
  readonly headers: Headers;
  readonly body: Buffer;
  /** The headers that follow the body. */
  readonly trailers?: Headers | undefined;
}

export interface WireRequest extends WireMessage {
  readonly method: string;
  /** The path and query below the service's endpoint: `/pets?tag=x`, `?wsdl`, or empty. */
  readonly url: string;
}

export interface WireResponse extends WireMessage {
  readonly status: number;
}

export const NO_BODY: Buffer = Buffer.alloc(0);

/** A header's value, with repeats joined. `name` is in lower case. */
export function headerOf(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export function textResponse(status: number, text: string, type = 'text/plain'): WireResponse {
  return { status, headers: { 'content-type': `${type}; charset=utf-8` }, body: Buffer.from(text) };
}
