import { getField, setField, type PlainObject } from '@rehearsal/support';
import type { Outline } from '../schema/outline';

/** A required array that has no entries leaves no trace in a form or in XML. */
export function withEmptyArrays(fields: PlainObject, outline: Outline): PlainObject {
  for (const name of outline.required) {
    const isLost = getField(fields, name) === undefined && outline.field(name).types.has('array');
    if (isLost) setField(fields, name, []);
  }
  return fields;
}
