import type { Headers } from './message-parts';

/** Only the first two are standard, but servers send them all for a body that is not compressed. */
const PLAIN = /^(|identity|none|binary|[78]bit|utf-?8)$/;

/** The name of a body's compression, if it has any. */
export function codingNameOf(headers: Headers): string | undefined {
  const name = String(headers['content-encoding'] ?? '')
    .trim()
    .toLowerCase();
  return PLAIN.test(name) ? undefined : name;
}
