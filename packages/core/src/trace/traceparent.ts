import { randomUUID } from 'node:crypto';
import type { Headers } from '../messages/message-parts';

const TRACEPARENT = /^\s*[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}/;

/** Marks the ids that our clients make. Each is used once, which a test's own fixed id need not be. */
export const OUR_MARK = '4e4ea25a';

/** A W3C `traceparent` value that starts a conversation. One that is not sampled is not recorded. */
export function newTraceparent(sampled = true): string {
  const random = randomUUID().replaceAll('-', '');
  return `00-${OUR_MARK}${random.slice(8)}-${random.slice(0, 16)}-${sampled ? '01' : '00'}`;
}

export function traceIdOf(headers: Headers): string | undefined {
  return typeof headers.traceparent === 'string' ? TRACEPARENT.exec(headers.traceparent)?.[1] : undefined;
}

/** The trace id, if one of our clients made it. */
export function ourTraceIdOf(headers: Headers): string | undefined {
  const id = traceIdOf(headers);
  return id?.startsWith(OUR_MARK) ? id : undefined;
}

/** Whether our load generator began this conversation and asked for it to be left out of the trace. */
export function isUnsampled({ traceparent }: Headers): boolean {
  if (typeof traceparent !== 'string' || !traceparent.startsWith(OUR_MARK, 3)) return false;
  return Number.parseInt(traceparent.slice(53, 55), 16) % 2 === 0;
}
