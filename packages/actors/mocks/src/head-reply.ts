import type { Headers } from '@rehearsal/core';
import { NO_BODY, type WireResponse } from '@rehearsal/http';

/** A reply to HEAD has no body to take its length from, so it keeps the one in `stated`. */
export function withStatedLength<Reply extends WireResponse>(reply: Reply, stated: Headers = {}): Reply {
  const length = stated['content-length'];
  if (length === undefined || reply.body.length > 0) return reply;
  return { ...reply, headers: { ...reply.headers, 'content-length': length } };
}

/** The reply to a HEAD: that to a GET with its length, and without its body. */
export function headOnly({ status, headers, body }: WireResponse): WireResponse {
  const isStated = body.length === 0 && headers['content-length'] !== undefined;
  const length =
    isStated || status === 204 || status === 304 ? {} : { 'content-length': String(body.length) };
  return { status, headers: { ...headers, ...length }, body: NO_BODY };
}
