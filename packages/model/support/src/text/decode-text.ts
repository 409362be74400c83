import { ProtocolError } from '../errors/errors';
import { decodeAs, encodeAs, holdsAllOfUnicode, isEncoding } from './encodings';
import { statedEncoding, wideEncoding, type StatedEncoding, type TextFormat } from './stated-encoding';

const REPLACEMENT = '\uFFFD';
const WIDE = /^utf-?(16|32)([bl]e)?$/i;

/** Bytes that are not in the encoding that they should be in. */
export class EncodingError extends ProtocolError {
  /** @param problem Ends a sentence whose subject is the text, such as "is not valid UTF-8". */
  constructor(
    readonly problem: string,
    readonly line: number,
  ) {
    super(`The text ${problem}`);
  }
}

function misfit({ name, authority }: StatedEncoding, why: string, line = 1): EncodingError {
  return new EncodingError(`is not valid ${name}, the encoding that ${authority}: ${why}.`, line);
}

/** The encoding, with its byte order if it has one. XML, JSON and YAML start in ASCII, so their first bytes must agree. */
function exactEncoding(bytes: Buffer, format: TextFormat, stated: StatedEncoding): string {
  const { name, authority, skip } = stated;
  if (skip !== undefined) return name;
  if (!isEncoding(name)) throw new EncodingError(`is in "${name}", as ${authority}, which is not known.`, 1);
  const [, width, order] = WIDE.exec(name) ?? [];
  // RFC 2781, section 4.3.
  if (format === 'text') return width !== undefined && order === undefined ? `${name}BE` : name;
  const shown = wideEncoding(bytes);
  if (width === undefined) {
    if (shown === undefined) return name;
    throw misfit(stated, `it starts with a zero byte, as ${shown} without a byte order mark does`);
  }
  if (shown?.startsWith(`UTF-${width}${order?.toUpperCase() ?? ''}`)) return shown;
  throw misfit(stated, 'it has no byte order mark, and its first character is in another encoding');
}

/** The index of the first U+FFFD that the decoder put in, rather than read; -1 if there is none. */
function firstReplaced(text: string, bytes: Buffer, encoding: string): number {
  let index = text.indexOf(REPLACEMENT);
  if (index < 0 || !holdsAllOfUnicode(encoding)) return index;
  const written = encodeAs(REPLACEMENT, encoding);
  for (let from = 0, offset = 0; index >= 0; from = index, index = text.indexOf(REPLACEMENT, index + 1)) {
    offset += encodeAs(text.slice(from, index), encoding).length;
    if (!written.equals(bytes.subarray(offset, offset + written.length))) break;
  }
  return index;
}

/**
 * Bytes as text, in the encoding that their format states. Throws `EncodingError`.
 * @param charset The parameter of their media type.
 * @param firstLine The number of the line on which they start, if they are a part of a file.
 */
export function decodeText(bytes: Buffer, format: TextFormat, charset?: string, firstLine = 1): string {
  if (bytes.length === 0) return '';
  const stated = statedEncoding(bytes, format, charset);
  const encoding = exactEncoding(bytes, format, stated);
  const content = stated.skip === undefined ? bytes : bytes.subarray(stated.skip);
  const text = decodeAs(content, encoding);
  const index = firstReplaced(text, content, encoding);
  if (index < 0) return text;
  const lines = text.slice(0, index).split(/\r\n|\r|\n/);
  const [line, column] = [firstLine + lines.length - 1, (lines.at(-1)?.length ?? 0) + 1];
  throw misfit(stated, `the bytes at line ${line}, column ${column} do not fit`, line);
}
