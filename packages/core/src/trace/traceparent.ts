import { randomUUID } from 'node:crypto';
import type { Headers } from '../messages/message-parts';

const TRACEPARENT = /^\s*[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}/;

/** Marks the ids that our clients make. Each is used once, which a test's own fixed id need not be. */
const OUR_MARK = '4e4ea25a';

/** A W3C `traceparent` value that starts a conversation. */
export function newTraceparent(): string {
  const random = randomUUID().replaceAll('-', '');
  return `00-${OUR_MARK}${random.slice(8)}-${random.slice(0, 16)}-01`;
}

export function traceIdOf(headers: Headers): string | undefined {
  return typeof headers.traceparent === 'string' ? TRACEPARENT.exec(headers.traceparent)?.[1] : undefined;
}

/** The trace id, if one of our clients made it. */
export function ourTraceIdOf(headers: Headers): string | undefined {
  const id = traceIdOf(headers);
  return id?.startsWith(OUR_MARK) ? id : undefined;
}
