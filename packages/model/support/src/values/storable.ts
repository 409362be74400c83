import { isPlainObject, mapFields } from './plain-object';

// JSON has no binary and no infinities, so each becomes an object with one `$` key.
// A user's own key that starts with `$` gets a second one.

/** Plain data in a form that survives `JSON.stringify`. */
export function toStorable(value: unknown): unknown {
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $number: '-0' };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (typeof value === 'bigint') return String(value);
  if (Buffer.isBuffer(value)) return { $binary: value.toString('base64') };
  if (Array.isArray(value)) return value.map(toStorable);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name.startsWith('$') ? `$${name}` : name,
      toStorable(field),
    ]),
  );
}

export function fromStorable(stored: unknown): unknown {
  if (Array.isArray(stored)) return stored.map(fromStorable);
  if (!isPlainObject(stored)) return stored;
  if (typeof stored.$number === 'string') return Number(stored.$number);
  if (typeof stored.$binary === 'string') return Buffer.from(stored.$binary, 'base64');
  const fields = mapFields(stored, fromStorable);
  if (!Object.keys(fields).some((name) => name.startsWith('$$'))) return fields;
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [name.replace(/^\$\$/, '$'), field]),
  );
}
