import type { ContentReader } from '@rehearsal/core';
import { UNFINISHED_NOTE } from '@rehearsal/exchange';

/** Reads a request whose one message has not come whole, which is no fault of the message. */
export function withoutMessage(read: ContentReader): ContentReader {
  return (request) => {
    const reading = read(request);
    const isMissing = reading.matched !== undefined && reading.body === undefined;
    return isMissing ? { ...reading, violations: [], unread: 'body', isOpaque: true } : reading;
  };
}

/** The same for as long as the rest may still come. */
export function whileUnfinished(read: ContentReader): ContentReader {
  return (request) => (request.note === UNFINISHED_NOTE ? withoutMessage(read) : read)(request);
}
