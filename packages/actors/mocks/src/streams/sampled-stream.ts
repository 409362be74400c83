import { isUtf8 } from 'node:buffer';
import { readEvent } from '@rehearsal/frames';
import { isEventStream, type WireResponse } from '@rehearsal/http';
import { withoutCors } from '../cors';
import type { CheckedOptions } from '../mock-response';
import { StreamReply } from './stream-reply';

const BLANK_LINE_AT_END = /(\n\n|\r\r|\r\n\r\n)$/;

/** Sees to it that a sample of an event stream holds an event. Any other reply stays as it is. */
export function sampledStream(
  sample: WireResponse,
  options: CheckedOptions = {},
): WireResponse | StreamReply {
  if (!isEventStream(sample)) return sample;
  const { body } = sample;
  const text = body.toString(isUtf8(body) ? 'utf8' : 'base64');
  // A contract's example may be written as events, though seldom with the blank line that ends the last.
  if (readEvent(body))
    return BLANK_LINE_AT_END.test(text)
      ? sample
      : { ...sample, body: Buffer.from(`${text.replace(/[\r\n]+$/, '')}\n\n`) };
  const headers = { ...withoutCors(sample).headers, ...options.headers };
  return new StreamReply({ kind: 'stream', entries: [text], staysOpen: false }, { ...options, headers });
}
