import { UsageError } from '../errors/errors';
import { decodeAs, encodeAs, holdsAllOfUnicode, isEncoding } from './encodings';
import { statedEncoding, type TextFormat } from './stated-encoding';

function escapedJson(text: string): string {
  return text.replace(/[\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The bytes that `decodeText` reads as `text`. Throws `UsageError` if the encoding cannot hold it. */
export function encodeText(text: string, format: TextFormat, charset?: string): Buffer {
  // In ASCII alone, JSON reads the same to those who believe its charset and to those who keep to UTF-8.
  if (format === 'json' && charset && !/^utf-?8$/i.test(charset))
    return encodeText(escapedJson(text), 'text', charset);
  const name =
    format === 'xml' ? statedEncoding(Buffer.from(text.slice(0, 200)), format, charset).name : charset;
  if (!name) return Buffer.from(text);
  if (!isEncoding(name)) throw new UsageError(`The charset "${name}" is not known.`);
  const bytes = encodeAs(text, name);
  const read = holdsAllOfUnicode(name) ? text : decodeAs(bytes, name);
  if (read === text) return bytes;
  const place = text.split('').findIndex((unit, index) => unit !== read[index]) + 1;
  throw new UsageError(
    `${name} cannot hold the character at position ${place} of the text. Send it as UTF-8.`,
  );
}
