import { decodeText, encodeText } from '@rehearsal/support';

/** From an escaped byte outside ASCII. In Shift_JIS and its like, a character may end in a byte that needs no escape. */
const ESCAPED_TEXT = /%[89a-f][\da-f](?:%[\da-f]{2}|[\w.*-])*/gi;

function bytesOf(escaped: string): Buffer {
  return Buffer.from(
    escaped.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

/** A form whose escapes are bytes of `charset`, with escapes of UTF-8. Throws `EncodingError`. */
export function formFromCharset(form: string, charset: string | undefined): string {
  return form.replace(ESCAPED_TEXT, (escaped) =>
    encodeURIComponent(decodeText(bytesOf(escaped), 'text', charset)),
  );
}

/** The reverse. Throws `UsageError` if the charset cannot hold the text. */
export function formInCharset(form: string, charset: string | undefined): string {
  if (charset === undefined) return form;
  return form.replace(/(?:%[89A-F][\dA-F])+/g, (escaped) =>
    encodeText(decodeURIComponent(escaped), 'text', charset)
      .toString('hex')
      .toUpperCase()
      .replace(/../g, '%$&'),
  );
}
