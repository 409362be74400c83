import { replaceBody } from '@rehearsal/contract';
import { headerOf, parseMediaType, type WireMessage } from '@rehearsal/http';
import { writeJson } from '@rehearsal/json-schema';
import type { BodyCodec } from '../bodies/body-codec';
import { formatOf } from '../bodies/media-types';

/** The same message with another value in its body, in the same media type. */
export function withBody<Wire extends WireMessage>(message: Wire, codec: BodyCodec, value: unknown): Wire {
  const contentType = headerOf(message.headers, 'content-type');
  const { type, parameters } = parseMediaType(contentType);
  const original = codec.read(message);
  let written: WireMessage;
  if (formatOf(type) === 'json' && original.text && original.problem === undefined && value !== undefined) {
    // Only the original knows which strings of digits were numbers.
    const body = Buffer.from(writeJson(value, original.text));
    written = {
      headers: parameters.has('charset') ? { 'content-type': `${type}; charset=utf-8` } : {},
      body,
    };
  } else written = codec.write(value, contentType, [], original.body?.element?.name);
  return replaceBody(message, written);
}
