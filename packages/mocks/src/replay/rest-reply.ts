import type { Contract, Operation, RequestReading } from '@rehearsal/contracts';
import {
  decodeText,
  encodeText,
  Item,
  REDACTED,
  type Headers,
  type Limits,
  type Message,
} from '@rehearsal/core';
import {
  decompressedBody,
  endToEndHeaders,
  headerOf,
  parseMediaType,
  type WireResponse,
} from '@rehearsal/http';
import { holdsRedacted, standInText, withStandIns } from '@rehearsal/shapes';
import { withRecordedNumbers } from './recorded-numbers';

interface Occasion {
  readonly contract: Contract;
  readonly operation: Operation;
  readonly reading: RequestReading;
  readonly limits: Limits;
}

/** For a header that was hidden whole, and whose value has a form of its own. */
const FORMS: Readonly<Record<string, string>> = {
  'set-cookie': `session=${REDACTED}; Path=/`,
  authorization: `Bearer ${REDACTED}`,
  location: `/${REDACTED}`,
};

function headersOf({ wire }: Operation, { headers, status }: Message): Headers {
  const kept = Object.entries({
    ...endToEndHeaders(headers),
    'content-encoding': undefined,
    date: undefined,
  });
  const restore = (name: string, value: string | string[]): unknown => {
    if (!holdsRedacted(value)) return value;
    const shape = wire.replyHeaderShape(name, status);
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
function recordedBytes(
  { raw, headers, body, content }: Message,
  { maxBodyBytes }: Limits,
): Buffer | undefined {
  if (raw.length === 0 || holdsRedacted([content.text, body?.value])) return undefined;
  try {
    return decompressedBody({ headers, body: raw }, maxBodyBytes);
  } catch {
    return undefined;
  }
}

/** A recorded reply with its own bytes, or else as near to them as its stand-ins allow. */
export function restReply({ contract, operation, reading, limits }: Occasion, reply: Message): WireResponse {
  const { body, status, content } = reply;
  const { wire } = operation;
  const headers = headersOf(operation, reply);
  const write = (value: unknown): WireResponse =>
    wire.prepareResponse(value, { validate: false, status, headers })(reading);
  const contentType = headerOf(headers, 'content-type');
  const bytes = contentType === undefined ? undefined : recordedBytes(reply, limits);
  if (bytes) return { ...write(bytes), body: bytes };

  const shape = wire.shape('response', status);
  const value = withStandIns(shape, body?.value);
  if (body?.element) {
    const xml = body.toXml();
    const response = write(Item.fromXml(standInText(xml)));
    const isTyped = shape !== undefined && shape.kind !== 'any' && holdsRedacted(xml);
    return isTyped ? contract.wire.withBody(response, operation, value) : response;
  }
  // Bytes that held a secret are hidden whole in the value, while their text has lost only the secret.
  if (body?.value === REDACTED && content.text && content.text.replaceAll('"', '').trim() !== REDACTED)
    return write(Buffer.from(standInText(content.text)));
  const response = write(value);
  const { type, parameters } = parseMediaType(contentType);
  if (!/json$/.test(type) || !content.text) return response;
  const charset = parameters.get('charset');
  const text = withRecordedNumbers(decodeText(response.body, charset), content.text);
  return { ...response, body: encodeText(text, charset) };
}
