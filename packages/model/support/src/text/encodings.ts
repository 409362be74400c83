import { loadOutsideSandbox } from '../runtime/load-dependency';

const UTF8 = /^utf-?8$/i;
const UTF16 = /^utf-?16([bl]e)$/i;

// Not TextDecoder: it takes US-ASCII and ISO-8859-1 for windows-1252, and Node 20 reads that as ISO-8859-1.
function iconv(): typeof import('iconv-lite') {
  return loadOutsideSandbox('iconv-lite');
}

export function isEncoding(name: string): boolean {
  // iconv-lite also knows Node's ways to print bytes.
  return UTF8.test(name) || (!/^(base64|hex)$/i.test(name) && iconv().encodingExists(name));
}

/** What does not fit becomes U+FFFD. */
export function decodeAs(bytes: Buffer, encoding: string): string {
  if (UTF8.test(encoding)) return bytes.toString();
  const order = UTF16.exec(encoding)?.[1];
  // iconv-lite would pass half a surrogate pair, and drop an odd byte.
  if (order !== undefined) return new TextDecoder(`utf-16${order}`, { ignoreBOM: true }).decode(bytes);
  return iconv().decode(bytes, encoding, { stripBOM: false });
}

/** What does not fit becomes a question mark. */
export function encodeAs(text: string, encoding: string): Buffer {
  return UTF8.test(encoding) ? Buffer.from(text) : iconv().encode(text, encoding);
}

export function holdsAllOfUnicode(encoding: string): boolean {
  return /^(utf-?(8|16|32)|gb18030)/i.test(encoding);
}
