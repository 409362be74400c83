import { isUtf8 } from 'node:buffer';
import { decodeAs } from './encodings';
import { markedEncoding } from './stated-encoding';

function sequenceAsText(sequence: string): string {
  const bytes = Buffer.from(sequence, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : sequence;
}

/**
 * Whatever words can be made out in bytes of any encoding, for finding secrets and telling formats apart. It is not
 * what they mean: only `decodeText` says that.
 */
export function searchableText(bytes: Buffer): string {
  const { name = 'UTF-8', skip = 0 } = markedEncoding(bytes) ?? {};
  const content = bytes.subarray(skip);
  const wide = name === 'UTF-8' || !content.includes(0) ? undefined : decodeAs(content, name);
  // A byte that was lost or added would turn all that follows it into other characters.
  if (wide !== undefined && !wide.includes('\uFFFD')) return wide;
  const text = isUtf8(content)
    ? content.toString()
    : content.toString('latin1').replace(/[\xc2-\xf4][\x80-\xbf]{1,3}/g, sequenceAsText);
  return text.replaceAll('\0', '');
}
