import type { Reading } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { messageSizeAt, payloadOf, PREFIX_BYTES, type WireMessage } from '@rehearsal/http';
import { LimitError, messageOf, ProtocolError } from '@rehearsal/support';

/** The payload on a side that does not stream. Throws `ProtocolError` or `LimitError`. */
export function onlyPayloadOf({ headers, body }: WireMessage, { maxBodyBytes }: Limits): Buffer {
  if (body.length === 0) throw new ProtocolError('It has no message, and must have one.');
  const size = messageSizeAt(body);
  if (size === undefined) throw new ProtocolError('It ends before the length of its message.');
  if (size > body.length) {
    const [had, stated] = [body.length - PREFIX_BYTES, size - PREFIX_BYTES];
    throw new ProtocolError(`Its message is cut off after ${had} of ${stated} bytes.`);
  }
  if (size < body.length) throw new ProtocolError('It goes on after its one message.');
  return payloadOf(body, headers, maxBodyBytes);
}

/** What stands for a message that could not be read. No field can be found in it, so neither can a secret. */
export function unreadable(error: unknown): Reading {
  const problem = messageOf(error);
  const limitError = error instanceof LimitError ? error : undefined;
  return { problem, limitError, violations: [{ path: '', message: problem }], isOpaque: true };
}
