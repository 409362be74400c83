import { types } from 'node:util';
import { isPlainObject, setField } from './plain-object';

/** A deep copy of plain data, safe from later changes. Items, functions and other instances are shared. */
export function copyValue<Value>(value: Value): Value {
  return copy(value, new Map()) as Value;
}

function copy(value: unknown, copies: Map<unknown, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  if (Array.isArray(value)) {
    const entries: unknown[] = [];
    copies.set(value, entries);
    for (const entry of value) entries.push(copy(entry, copies));
    return entries;
  }
  if (isPlainObject(value)) {
    const fields = { ...value };
    copies.set(value, fields);
    for (const name of Object.keys(fields)) setField(fields, name, copy(fields[name], copies));
    return fields;
  }
  if (Buffer.isBuffer(value)) return Buffer.from(value);
  return types.isDate(value) ? new Date(value) : value;
}
