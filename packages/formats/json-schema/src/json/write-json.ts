import { getField, isDecimalString, isPlainObject, mapFields } from '@rehearsal/support';
import { Outline } from '../schema/outline';
import { ExactNumber } from './exact-number';
import { parseExactJson } from './parse-json';
import { wireValue } from './wire-value';

/** Writes what `wireValue` gives. Bytes become base64. */
export function writeExactJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (value instanceof ExactNumber) return value.text;
  if (Buffer.isBuffer(value)) return `"${value.toString('base64')}"`;
  if (Array.isArray(value)) return `[${value.map(writeExactJson).join(',')}]`;
  const fields = Object.entries(value).map(
    ([name, field]) => `${JSON.stringify(name)}:${writeExactJson(field)}`,
  );
  return `{${fields.join(',')}}`;
}

/** Turns a decimal string back into a number wherever `original` has a number. */
function withNumbersOf(original: unknown, value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map((entry, index) => withNumbersOf(getField(original, String(index)), entry));
  }
  if (isPlainObject(value))
    return mapFields(value, (field, name) => withNumbersOf(getField(original, name), field));
  const wasNumber = original instanceof ExactNumber || typeof original === 'number';
  return wasNumber && isDecimalString(value) ? new ExactNumber(value) : value;
}

/**
 * Takes items, dates, bytes and bigints too. A string of digits stays a string, since it may be an id, unless
 * `original`, the JSON text that the value was read from, has a number in that place.
 */
export function writeJson(value: unknown, original?: string): string {
  const prepared = wireValue(value, Outline.ANY);
  return writeExactJson(
    original === undefined ? prepared : withNumbersOf(parseExactJson(original, Infinity), prepared),
  );
}
