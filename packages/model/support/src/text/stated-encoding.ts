/** The formats differ in how a text may state its encoding. `text` is any other, such as `text/plain`. */
export type TextFormat = 'xml' | 'json' | 'yaml' | 'text';

export interface StatedEncoding {
  readonly name: string;
  /** Ends a sentence that starts with "the encoding that". */
  readonly authority: string;
  /** The length of the byte order mark. */
  readonly skip?: number;
}

const ANY = undefined;
type Signatures = readonly (readonly [start: readonly (number | typeof ANY)[], name: string])[];

const MARKS: Signatures = [
  [[0xef, 0xbb, 0xbf], 'UTF-8'],
  [[0xff, 0xfe, 0, 0], 'UTF-32LE'],
  [[0, 0, 0xfe, 0xff], 'UTF-32BE'],
  [[0xff, 0xfe], 'UTF-16LE'],
  [[0xfe, 0xff], 'UTF-16BE'],
];

/** YAML 1.2, section 5.2. */
const ZEROS: Signatures = [
  [[0, 0, 0, ANY], 'UTF-32BE'],
  [[ANY, 0, 0, 0], 'UTF-32LE'],
  [[0, ANY], 'UTF-16BE'],
  [[ANY, 0], 'UTF-16LE'],
];

/** Tools that add licence headers put them above the declaration. */
const DECLARATION = /^\s*(?:<!--(?:[^-]|-(?!-))*-->\s*)*<\?xml[^>]*?\sencoding\s*=\s*["']([^"']+)["']/;

const DEFAULT = { name: 'UTF-8', authority: 'applies where no other is stated' };

function signatureOf(bytes: Buffer, signatures: Signatures): Signatures[number] | undefined {
  return signatures.find(([start]) => start.every((byte, index) => byte === ANY || bytes[index] === byte));
}

export function markedEncoding(bytes: Buffer): StatedEncoding | undefined {
  const mark = signatureOf(bytes, MARKS);
  return mark && { name: mark[1], authority: 'its byte order mark states', skip: mark[0].length };
}

/** The form of UTF-16 or UTF-32 in which the first character would be one of ASCII. */
export function wideEncoding(bytes: Buffer): string | undefined {
  return bytes[0] === 0 || bytes[1] === 0 ? signatureOf(bytes, ZEROS)?.[1] : undefined;
}

function declaredEncoding(bytes: Buffer): string | undefined {
  // XML 1.0, appendix F: in UTF-16 and UTF-32, zero bytes stand between the declaration's characters.
  const start = bytes.toString('latin1', 0, 200).replaceAll('\0', '');
  return DECLARATION.exec(start.includes('<!--') ? bytes.toString('latin1', 0, 16_384) : start)?.[1];
}

/** A byte order mark decides first, then `charset`, then XML's declaration (RFC 7303) or YAML's zero bytes, and last UTF-8. */
export function statedEncoding(bytes: Buffer, format: TextFormat, charset?: string): StatedEncoding {
  const marked = markedEncoding(bytes);
  if (marked !== undefined) return marked;
  if (charset) return { name: charset, authority: 'its charset parameter states' };
  const declared = format === 'xml' ? declaredEncoding(bytes) : undefined;
  if (declared !== undefined) return { name: declared, authority: 'its XML declaration states' };
  const wide = format === 'yaml' ? wideEncoding(bytes) : undefined;
  return wide === undefined ? DEFAULT : { name: wide, authority: 'its first character has' };
}
