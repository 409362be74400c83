import { findSecrets, type Search } from './find-secrets';
import { cover } from './span';

/** Shorter runs of letters turn up by chance in a picture or an archive. */
const TEXT_IN_BYTES = /[\t\r\n -~]{12,}/g;

export function redactText(text: string, search: Search): string {
  const spans = findSecrets(text, search);
  return spans.length === 0 ? text : cover(text, spans);
}

/** For bytes that are no text, read as Latin-1. */
export function redactBinary(bytes: string, search: Search): string {
  const named = bytes.replace(TEXT_IN_BYTES, (text) => redactText(text, search));
  return cover(named, search.values?.spansIn(named, false) ?? []);
}
