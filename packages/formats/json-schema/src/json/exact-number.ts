import { exactNumber, isPlainObject, mapFields } from '@rehearsal/support';

/** A number that no double holds. Users see its text; until then this keeps it apart from a string of digits. */
export class ExactNumber {
  constructor(readonly text: string) {}
}

/** `text` must be a JSON number. */
export function numberFrom(text: string): number | ExactNumber {
  const number = exactNumber(text);
  return typeof number === 'number' ? number : new ExactNumber(text);
}

function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  return isPlainObject(value) ? Object.values(value).some(holdsExactNumber) : value instanceof ExactNumber;
}

/** The value that users see: each exact number is its decimal string. */
export function withDecimalStrings(value: unknown): unknown {
  if (!holdsExactNumber(value)) return value;
  if (value instanceof ExactNumber) return value.text;
  return Array.isArray(value)
    ? value.map(withDecimalStrings)
    : mapFields(value as object, withDecimalStrings);
}
