import type { Reading } from '@rehearsal/contract';
import { Item, storedAs, type Headers, type Limits, type Message } from '@rehearsal/core';
import {
  decompressedBody,
  headerOf,
  isStructuredCloudEvent,
  parseMediaType,
  type WireResponse,
} from '@rehearsal/http';
import { holdsRedacted, standInText, withStandIns } from '@rehearsal/shapes';
import { REDACTED } from '@rehearsal/support';
import { decodeBody, encodeBody } from '../bodies/media-types';
import type { Replies } from '../messages/replies';
import type { ReplyMessage } from '../messages/reply-message';
import { withRecordedNumbers } from './recorded-numbers';
import { withBody } from './with-body';

/** For a header that was hidden whole, and whose value has a form of its own. */
const FORMS: Readonly<Record<string, string>> = {
  'set-cookie': `session=${REDACTED}; Path=/`,
  authorization: `Bearer ${REDACTED}`,
  location: `/${REDACTED}`,
};

function headersOf({ headers: declared }: ReplyMessage, reply: Message): Headers {
  const kept = Object.entries({
    ...reply.headers,
    'content-length': undefined,
    'content-encoding': undefined,
    date: undefined,
  });
  const restore = (name: string, value: string | string[]): unknown => {
    if (!storedAs(reply) || !holdsRedacted(value)) return value;
    const shape = declared.codecs.find(({ model }) => model.name === name)?.shape();
    const texts = [value].flat().map((text) => (text === REDACTED ? (FORMS[name] ?? text) : text));
    if (shape?.kind === 'array') return withStandIns(shape, texts, name);
    return texts.length === 1
      ? withStandIns(shape, texts[0], name)
      : withStandIns(shape && { kind: 'array', items: shape }, texts, name);
  };
  return Object.fromEntries(
    kept.flatMap(([name, value]) => (value ? [[name, restore(name, value)]] : [])),
  ) as Headers;
}

/** Undefined if redaction has changed them, or they were never there, or they cannot be unpacked. */
function recordedBytes(reply: Message, { maxBodyBytes }: Limits): Buffer | undefined {
  const { raw, headers } = reply;
  if (raw.length === 0 || storedAs(reply)?.isBodyRedacted) return undefined;
  try {
    return decompressedBody({ headers, body: raw }, maxBodyBytes);
  } catch {
    return undefined;
  }
}

/** A recorded reply with its own bytes, or else as near to them as its stand-ins allow. */
export function replay(replies: Replies, reply: Message, request: Reading, limits: Limits): WireResponse {
  const { status, content } = reply;
  const declared = replies.messageFor(status ?? replies.usualStatus);
  // The message shows only a CloudEvent's data.
  const envelope =
    isStructuredCloudEvent(reply.headers) &&
    declared.body.read({ headers: { 'content-type': 'application/json' }, body: reply.raw });
  const body = (envelope && envelope.problem === undefined && envelope.body) || reply.body;
  const headers = headersOf(declared, reply);
  const write = (value: unknown): WireResponse =>
    replies.prepare(value, { validate: false, status, headers })(request);
  const contentType = headerOf(headers, 'content-type');
  const bytes = recordedBytes(reply, limits);
  if (bytes) return { ...write(contentType === undefined ? body?.value : bytes), body: bytes };

  const shape = declared.body.shape();
  const value = withStandIns(shape, body?.value);
  if (body?.element) {
    const xml = body.toXml();
    const response = write(Item.fromXml(standInText(xml)));
    const isTyped = shape !== undefined && shape.kind !== 'any' && holdsRedacted(xml);
    return isTyped ? withBody(response, declared.body, value) : response;
  }
  // Bytes that held a secret are hidden whole in the value, while `raw` has lost only the secret.
  if (
    body?.value === REDACTED &&
    reply.raw.length > 0 &&
    content.text?.replaceAll('"', '').trim() !== REDACTED
  )
    return write(withStandIns(undefined, reply.raw));
  const response = write(value);
  const { type } = parseMediaType(contentType);
  if (!/json$/.test(type) || !content.text) return response;
  const text = withRecordedNumbers(decodeBody(response.body, contentType), content.text);
  return { ...response, body: encodeBody(text, contentType) };
}
