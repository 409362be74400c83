import { isUtf8 } from 'node:buffer';
import { REDACTED } from '@rehearsal/support';
import { escapeText } from '@rehearsal/xml';
import { codingNameOf } from '../messages/coding-name';
import type { Message } from '../messages/message';
import { compareValues } from '../patterns/compare-values';
import type { Redactor } from '../secrets/redactor';

export interface StoredBytes {
  readonly text?: string;
  readonly base64?: string;
  /** The bytes held a secret, so these are the decoded ones without it. */
  readonly redacted?: true;
}

export const WITHHELD: StoredBytes = { text: '', redacted: true };

/** SOAP encoding can put a value in an element of another name, a list of settings in `value`, and a CloudEvent in base64. */
const WHOLE_VALUE = /(?<=>)[^<>]+(?=<)|(?<="(?:value|data_base64)" ?: ?"| value=")[^"]+(?=")/gi;

export function withoutValues(text: string, hidden: ReadonlySet<string>): string {
  if (hidden.size === 0) return text;
  const written = new Set([...hidden].filter((value) => value.trim() !== '').map(escapeText));
  return text.replace(WHOLE_VALUE, (value) => (written.has(value) ? REDACTED : value));
}

function asStored(bytes: Buffer): StoredBytes {
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

/** Whether the body is decoded from bytes that have no names in them, and that may be compressed. */
function isBinaryEncoded({ headers, content: { text, body } }: Message): boolean {
  if (text !== undefined || body === undefined || body.element || Buffer.isBuffer(body.value)) return false;
  return !/^\s*multipart\//i.test(String(headers['content-type']));
}

/** @param hidden The values that were hidden in its decoded content. */
export function storeBytes(message: Message, redactor: Redactor, hidden: Set<string>): StoredBytes {
  const { raw } = message;
  const { text, body } = message.content;
  if (body && isBinaryEncoded(message)) {
    // No search could find each secret in such bytes, so they are kept whole or not at all.
    const isClean =
      hidden.size === 0 && compareValues(redactor.below('body').value(body.value, body.name), body.value);
    return isClean && redactor.bytes(raw) === undefined ? { base64: raw.toString('base64') } : WITHHELD;
  }
  const bytes = Buffer.isBuffer(body?.value) ? body.value : raw;
  const encoding = text !== undefined || isUtf8(bytes) ? 'utf8' : 'latin1';
  const plain = text ?? bytes.toString(encoding);
  const redacted = withoutValues(
    text === undefined ? (redactor.bytes(bytes) ?? plain) : redactor.data(text),
    hidden,
  );
  if (redacted !== plain) return { ...asStored(Buffer.from(redacted, encoding)), redacted: true };
  // The decoded content held a secret that the text does not show, so the bytes hide it in some encoding.
  if ([...hidden].some((value) => value !== REDACTED)) return WITHHELD;
  return asStored(raw);
}

/** Compressed bytes that could not be undone, as when they were cut off, may hold a secret where none can be found. */
export function isUnsearchable(message: Message): boolean {
  const { headers, raw } = message;
  const { text, body, isOpaque } = message.content;
  if (isOpaque) return true;
  const isUndone = body !== undefined && !(Buffer.isBuffer(body.value) && body.value.equals(raw));
  return codingNameOf(headers) !== undefined && text === undefined && !isUndone && !isUtf8(raw);
}
