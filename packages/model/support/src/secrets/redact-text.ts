import { isUtf8 } from 'node:buffer';
import { findSecrets, type Search } from './find-secrets';
import { cover } from './span';

/** Shorter runs of letters turn up by chance in a picture or an archive. */
const TEXT_IN_BYTES = /[\t\r\n -~]{12,}/g;

export function redactText(text: string, search: Search): string {
  const spans = findSecrets(text, search);
  return spans.length === 0 ? text : cover(text, spans);
}

/** For bytes that are no text, read as Latin-1. */
function redactBinary(bytes: string, search: Search): string {
  const named = bytes.replace(TEXT_IN_BYTES, (text) => redactText(text, search));
  return cover(named, search.values?.spansIn(named, false) ?? []);
}

/** The bytes as text without their secrets; undefined if they have none. */
export function redactBytes(bytes: Buffer, search: Search): string | undefined {
  const isText = isUtf8(bytes);
  const text = bytes.toString(isText ? 'utf8' : 'latin1');
  const redacted = (isText ? redactText : redactBinary)(text, search);
  return redacted === text ? undefined : redacted;
}
