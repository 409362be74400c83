import { isUtf8 } from 'node:buffer';
import { ProtocolError } from '../errors/errors';
import { loadOutsideSandbox } from '../runtime/load-dependency';

/** The leading bytes that give an encoding away, and how many of them are a byte order mark. */
const SIGNATURES: readonly (readonly [bytes: readonly number[], charset: string, mark: number])[] = [
  [[0xef, 0xbb, 0xbf], 'utf-8', 3],
  [[0xff, 0xfe, 0, 0], 'utf-32le', 4],
  [[0, 0, 0xfe, 0xff], 'utf-32be', 4],
  [[0xff, 0xfe], 'utf-16le', 2],
  [[0xfe, 0xff], 'utf-16be', 2],
];

const DECLARED_ENCODING = /^\s*<\?xml[^>]*?\sencoding\s*=\s*["']([^"']+)["']/;
const UTF8 = /^utf-?8$/i;
const WIDE = /^(utf-?(16|32)|ucs-?2|unicode)/i;

function iconv(): typeof import('iconv-lite') {
  return loadOutsideSandbox('iconv-lite');
}

function checkCharset(charset: string): void {
  const isKnown: boolean = iconv().encodingExists(charset);
  if (!isKnown) throw new ProtocolError(`The charset "${charset}" is not known.`);
}

function decodeAs(bytes: Buffer, charset: string): string {
  if (UTF8.test(charset)) return bytes.toString('utf8');
  checkCharset(charset);
  return iconv().decode(bytes, charset);
}

/** Text starts with an ASCII character, whose zero byte shows UTF-16 that has no mark. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  if (bytes.length < 2 || (bytes[0] === 0) === (bytes[1] === 0)) return undefined;
  return bytes[0] === 0 ? 'utf-16be' : 'utf-16le';
}

/** Decodes by the byte order mark, else `charset`, else the XML declaration, else UTF-8 or Windows-1252. */
export function decodeText(bytes: Buffer, charset?: string): string {
  for (const [signature, marked, markLength] of SIGNATURES) {
    if (signature.every((byte, index) => bytes[index] === byte)) {
      return decodeAs(bytes.subarray(markLength), marked);
    }
  }
  if (charset !== undefined && !WIDE.test(charset)) return decodeAs(bytes, charset);
  const wide = unmarkedUtf16(bytes) ?? charset;
  if (wide !== undefined) return decodeAs(bytes, wide);

  // A declaration that can be read as ASCII cannot truly be UTF-16; .NET's StringWriter says so anyway.
  const declared = DECLARED_ENCODING.exec(bytes.toString('latin1', 0, 200))?.[1];
  if (declared !== undefined && !WIDE.test(declared) && !UTF8.test(declared))
    return decodeAs(bytes, declared);
  return decodeAs(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

export function encodeText(text: string, charset = 'utf-8'): Buffer {
  if (UTF8.test(charset)) return Buffer.from(text);
  checkCharset(charset);
  return iconv().encode(text, charset);
}
