import type { Headers } from '@rehearsal/core';
import { frameOf, writeEvent, type Frame } from '@rehearsal/frames';
import { UsageError } from '@rehearsal/support';
import type { Dialect } from './stream-script';

export type WebCue = Frame | 'hang-up';

/** The entries of a WebSocket or an event stream. */
export function webDialect(fields?: Headers): Dialect<WebCue> {
  return {
    frameOf(value) {
      const frame = { ...frameOf(value), headers: fields };
      // Only an event has fields, so it can be checked before the kind of stream is known.
      if (Object.keys(fields ?? {}).length > 0) writeEvent(frame);
      return frame;
    },
    read({ reply, options: { headers = fields, ...others }, followUps }) {
      const isPlain = Object.keys(others).length === 0 && followUps.length === 0;
      if (isPlain && reply?.kind === 'hang-up') return { cue: 'hang-up' };
      if (isPlain && reply?.kind === 'value') return { entry: reply.value, dialect: webDialect(headers) };
      throw new UsageError(
        'In a stream, a MockResponse is one replyWith or dropConnection, and may have only withDelay and withHeaders.',
      );
    },
  };
}
