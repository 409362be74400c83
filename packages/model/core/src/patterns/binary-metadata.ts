import { isPlainObject, mapFields } from '@rehearsal/support';
import type { Headers } from '../messages/message-parts';
import { compareValues } from './compare-values';

/** Metadata whose name ends in `-bin` is recorded in base64, and a pattern may give the bytes that were sent. */
export function matchesAsBytes(expected: unknown, recorded: Headers): boolean {
  if (!isPlainObject(expected)) return false;
  const isBinary = (name: string): boolean => name.endsWith('-bin') && Buffer.isBuffer(expected[name]);
  if (!Object.keys(expected).some(isBinary)) return false;
  const decoded = mapFields(recorded, (text, name) =>
    isBinary(name) && typeof text === 'string' ? Buffer.from(text, 'base64') : text,
  );
  return compareValues(expected, decoded);
}
