import type { Headers } from '@rehearsal/core';

// What nghttp2, the library in Node, curl and many others, can read. Past them it gives up the whole connection.
const MOST_IN_ONE = 64 * 1024;
const MOST_IN_ALL = 140 * 1024;
/** The bytes that HPACK puts around a short header. */
const OVERHEAD = 4;

/** Why these headers must not be sent in HTTP/2, if that is so. Compression is not counted on. */
export function whyTooLargeForHttp2(headers: Headers): string | undefined {
  let total = 0;
  for (const name in headers) {
    const given = headers[name] ?? [];
    for (const { length } of typeof given === 'string' ? [given] : given) {
      if (length > MOST_IN_ONE)
        return `The header "${name}" has ${length} bytes, and in HTTP/2 one may have ${MOST_IN_ONE / 1024} KB.`;
      total += name.length + length + OVERHEAD;
    }
  }
  if (total <= MOST_IN_ALL) return undefined;
  return `The headers have ${total} bytes, and in HTTP/2 they may have ${MOST_IN_ALL / 1024} KB.`;
}
