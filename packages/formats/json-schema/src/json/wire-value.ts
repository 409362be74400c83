import { types } from 'node:util';
import { Item } from '@rehearsal/core';
import { isDecimalString, isPlainObject, setField, UsageError, type PlainObject } from '@rehearsal/support';
import type { Outline } from '../schema/outline';
import { ExactNumber, numberFrom } from './exact-number';

const MOST_LEVELS = 1000;

function convertObject(input: object, outline: Outline, depth: number): unknown {
  if (depth > MOST_LEVELS)
    throw new UsageError('The value to send contains itself, so it cannot be written.');
  if (Array.isArray(input)) {
    return Array.from(input, (entry, index) => wireValue(entry ?? null, outline.entry(index), depth + 1));
  }
  if (!isPlainObject(input)) {
    if (input instanceof ExactNumber) return input;
    if (input instanceof Item) return wireValue(input.value, outline, depth + 1);
    if (types.isUint8Array(input)) {
      const bytes = Buffer.isBuffer(input) ? input : Buffer.from(input);
      return outline.isBase64 ? bytes.toString('base64') : bytes;
    }
    if (types.isDate(input)) {
      if (Number.isNaN(input.getTime())) throw new UsageError('The value to send holds an invalid Date.');
      return input.toISOString().slice(0, outline.format === 'date' ? 10 : undefined);
    }
    const { toJSON } = input as { toJSON?: unknown };
    if (typeof toJSON === 'function') return wireValue(toJSON.call(input), outline, depth + 1);
    if (Symbol.iterator in input || 'then' in input || 'arrayBuffer' in input || 'pipe' in input) {
      throw new UsageError(
        `A ${input.constructor.name} cannot be sent. Give plain data, or a Buffer for bytes.`,
      );
    }
  }
  const fields: PlainObject = {};
  for (const [name, field] of Object.entries(input)) {
    if (field !== undefined) setField(fields, name, wireValue(field, outline.field(name), depth + 1));
  }
  return fields;
}

/** A user's value as JSON data, in which there may also be bytes and exact numbers. It checks nothing. */
export function wireValue(input: unknown, outline: Outline, depth = 0): unknown {
  if (typeof input === 'bigint') return numberFrom(String(input));
  if (typeof input === 'string') {
    return outline.isNumeric && !outline.types.has('string') && isDecimalString(input)
      ? new ExactNumber(input)
      : input;
  }
  return typeof input === 'object' && input !== null ? convertObject(input, outline, depth) : input;
}
