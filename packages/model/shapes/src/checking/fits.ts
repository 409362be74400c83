import { compareValues } from '@rehearsal/core';
import { compareDecimals, exactNumber, isDecimalString, isPlainObject } from '@rehearsal/support';
import { allowsCounts, countsIn, fieldsByName } from '../content-model';
import { isMultipleOf, parseScaled } from '../scaled-decimal';
import type { ArrayShape, NumberShape, ObjectShape, Shape, StringShape } from '../shape';

export function sameValue(left: unknown, right: unknown): boolean {
  return compareValues(left, right) && compareValues(right, left);
}

function fitsLength(shape: Pick<StringShape, 'minLength' | 'maxLength'>, length: number): boolean {
  return length >= (shape.minLength ?? 0) && length <= (shape.maxLength ?? Infinity);
}

function isWithin(order: number, excluded: boolean | undefined): boolean {
  // A bound that is no decimal, such as INF, bounds nothing.
  return excluded ? !(order <= 0) : !(order < 0);
}

function fitsNumber(shape: NumberShape, value: unknown): boolean {
  if (typeof value !== 'number' && !(shape.precision === 'exact' && isDecimalString(value))) return false;
  const text = String(value);
  const decimal = parseScaled(text);
  // A pattern may want other spellings, such as 007 or 4.50, which only `accepts` knows.
  if (!shape.accepts && shape.patterns?.some((pattern) => !pattern.test(text))) return false;
  if (decimal === undefined) {
    const isFloating = shape.precision === 'float' || shape.precision === 'double';
    const passesMinimum = shape.minimum === undefined || value === Infinity;
    const passesMaximum = shape.maximum === undefined || value === -Infinity;
    return isFloating && !shape.integer && shape.multipleOf === undefined && passesMinimum && passesMaximum;
  }
  const digits = Math.max(String(decimal.units).replace('-', '').length, decimal.scale);
  return (
    decimal.scale <= (shape.integer ? 0 : (shape.fractionDigits ?? Infinity)) &&
    digits <= (shape.totalDigits ?? Infinity) &&
    (shape.multipleOf === undefined || isMultipleOf(text, shape.multipleOf)) &&
    (shape.minimum === undefined || isWithin(compareDecimals(text, shape.minimum), shape.minimumExcluded)) &&
    (shape.maximum === undefined || isWithin(compareDecimals(shape.maximum, text), shape.maximumExcluded))
  );
}

function fitsArray(shape: ArrayShape, entries: readonly unknown[]): boolean {
  const isRepeat = (entry: unknown, index: number): boolean =>
    entries.findIndex((other) => sameValue(entry, other)) < index;
  return (
    fitsLength(shape, entries.length) &&
    entries.every((entry, index) => fits(shape.prefix?.[index] ?? shape.items, entry)) &&
    !(shape.unique && entries.some(isRepeat))
  );
}

/** Whether the name of a field spells a value of the shape. */
export function fitsKey(keys: Shape, name: string): boolean {
  if (keys.kind === 'boolean') return name === 'true' || name === 'false';
  return keys.kind === 'number'
    ? /^(0|-?[1-9]\d*)$/.test(name) && fits(keys, exactNumber(name))
    : fits(keys, name);
}

function fitsObject(shape: ObjectShape, value: object): boolean {
  const declared = fieldsByName(shape);
  const fitsField = ([name, given]: [string, unknown]): boolean => {
    const fields = declared.get(name);
    if (name === shape.reserved) return Buffer.isBuffer(given);
    if (shape.keys && !fitsKey(shape.keys, name)) return false;
    if (fields === undefined) return shape.additional !== undefined && fits(shape.additional, given);
    const occurrences = fields[0].repeated ? given : [given];
    return (
      Array.isArray(occurrences) && occurrences.every((one) => fields.some((field) => fits(field.shape, one)))
    );
  };
  return allowsCounts(shape.content, countsIn(shape, value)) && Object.entries(value).every(fitsField);
}

export function fitsKind(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case 'any':
      return true;
    case 'null':
      return value === null;
    case 'boolean':
      return typeof value === 'boolean';
    case 'string':
      return (
        typeof value === 'string' &&
        fitsLength(shape, [...value].length) &&
        (shape.patterns ?? []).every((pattern) => pattern.test(value))
      );
    case 'number':
      return fitsNumber(shape, value);
    case 'binary':
      return Buffer.isBuffer(value) && fitsLength(shape, value.length);
    case 'array':
      return Array.isArray(value) && fitsArray(shape, value);
    case 'object':
      return isPlainObject(value) && fitsObject(shape.narrow?.(value) ?? shape, value);
    case 'union':
      return shape.options.some((option) => fits(option, value));
  }
}

/** Whether a decoded value is one of the shape's. A string's `format` is left to `accepts`. */
export function fits(shape: Shape, value: unknown): boolean {
  return (
    (shape.values?.some((allowed) => sameValue(allowed, value)) ?? true) &&
    fitsKind(shape, value) &&
    (shape.accepts?.(value) ?? true)
  );
}
