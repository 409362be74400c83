import { isPlainObject, mapFields } from '@rehearsal/support';
import type { Headers } from '../messages/message-parts';
import { compareValues } from './compare-values';

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** Metadata whose name ends in `-bin` is recorded in base64, with or without padding. What counts is its bytes. */
export function matchesAsBytes(expected: unknown, recorded: Headers): boolean {
  if (!isPlainObject(expected)) return false;
  const names = Object.keys(expected).filter(
    (name) => name.endsWith('-bin') && Buffer.isBuffer(asBytes(expected[name])),
  );
  const decoded = (fields: object): unknown =>
    mapFields(fields, (value, name) => (names.includes(name) ? asBytes(value) : value));
  return names.length > 0 && compareValues(decoded(expected), decoded(recorded));
}

function asBytes(value: unknown): unknown {
  return typeof value === 'string' && BASE64.test(value) ? Buffer.from(value, 'base64') : value;
}
