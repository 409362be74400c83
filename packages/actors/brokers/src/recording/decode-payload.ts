import { isUtf8 } from 'node:buffer';
import { Item, TOMBSTONE, type Headers, type Limits, type Violation } from '@rehearsal/core';
import { headerOf, parseMediaType } from '@rehearsal/http';
import { parseJson } from '@rehearsal/json-schema';
import {
  decodeText,
  encodeText,
  EncodingError,
  LimitError,
  messageOf,
  searchableText,
  type TextFormat,
} from '@rehearsal/support';
import { parseXml, untypedValue } from '@rehearsal/xml';

export interface DecodedPayload {
  readonly body?: Item | undefined;
  readonly text?: string | undefined;
  /** Why it is not JSON. */
  readonly problem?: string | undefined;
  /** Set if it holds text, or may, that could not be read. */
  readonly unread?: true;
  /** Set if it is still compressed. */
  readonly isOpaque?: true;
  /** Set if it names a registry's schema: how it breaks that, and if it could be read, how to write another value. */
  readonly registered?: {
    readonly violations: readonly Violation[];
    readonly write?: (value: unknown) => Buffer;
  };
  /** Writes another text in its encoding, where that may be other than UTF-8. */
  readonly encode?: (text: string) => Buffer;
}

/** The charset for each byte order mark of UTF-16 and UTF-32. */
const WIDE_MARKS = { fffe0000: 'utf-32le', '0000feff': 'utf-32be', fffe: 'utf-16le', feff: 'utf-16be' };

function wideMarkOf(payload: Buffer): [hex: string, charset: string] | undefined {
  const start = payload.toString('hex', 0, 4);
  return Object.entries(WIDE_MARKS).find(([mark]) => start.startsWith(mark));
}

/** Most events have no media type, so their first characters count too. Undefined if nothing says that it is text. */
function formatOf(payload: Buffer, type: string): TextFormat | undefined {
  const start = searchableText(payload.subarray(0, 200));
  if (/^\s*<[?!\p{L}_]/u.test(start) || /[/+]xml$/.test(type)) return 'xml';
  if (/^\s*(\{\s*"|\[\s*[["{])/.test(start) || /[/+]json$/.test(type)) return 'json';
  const isWideText = wideMarkOf(payload) && payload.includes(0) && !/[^\P{Cc}\s]/u.test(start);
  return isWideText || type.startsWith('text/') ? 'text' : undefined;
}

function asXml(text: string, maxDepth: number): Item | undefined {
  if (!/^\s*</.test(text)) return undefined;
  try {
    const element = parseXml(text, maxDepth);
    return Item.fromElement(element, untypedValue(element));
  } catch {
    return undefined;
  }
}

function parse(text: string, limits: Limits): DecodedPayload {
  try {
    return { body: Item.fromValue(parseJson(text, limits)), text };
  } catch (error) {
    const body = asXml(text, limits.maxDepth) ?? Item.fromValue(text);
    return { body, text, problem: messageOf(error), ...(error instanceof LimitError && { unread: true }) };
  }
}

function asBytes(payload: Buffer): DecodedPayload {
  return { body: Item.fromValue(Buffer.from(payload)), problem: 'The payload is not text.' };
}

/** JSON where it parses, and else XML, text or bytes. Text is read in the encoding that it states. Never throws. */
export function decodePayload(payload: Buffer, headers: Headers, limits: Limits): DecodedPayload {
  if (payload === TOMBSTONE) return { body: Item.fromValue(null), problem: 'It is a tombstone.' };
  if (payload.length === 0) return { problem: 'The payload is empty.' };
  // Nearly every event is a JSON object in UTF-8.
  if (payload[0] === 0x7b && payload[1] !== 0 && isUtf8(payload)) return parse(payload.toString(), limits);
  const { type, parameters } = parseMediaType(headerOf(headers, 'content-type'));
  const [format, charset] = [formatOf(payload, type), parameters.get('charset')];
  if (format === undefined)
    return isUtf8(payload) ? parse(decodeText(payload, 'text'), limits) : asBytes(payload);
  const [mark, marked] = wideMarkOf(payload) ?? [];
  const encode = (text: string): Buffer =>
    mark === undefined
      ? encodeText(text, format, charset)
      : Buffer.concat([Buffer.from(mark, 'hex'), encodeText(text, 'text', marked)]);
  try {
    return { ...parse(decodeText(payload, format, charset), limits), encode };
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    // Any value would be a guess. The text is only for finding secrets.
    return { text: searchableText(payload), problem: `The payload ${error.problem}`, unread: true };
  }
}
