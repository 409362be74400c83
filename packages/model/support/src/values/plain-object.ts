export type PlainObject = Record<string, unknown>;

/** An object literal from any realm; not an array, a date, a buffer or a class's instance. */
export function isPlainObject(value: unknown): value is PlainObject {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A plain object, or a class's instance that keeps its data in fields, as a DTO does. */
export function isDataObject(value: unknown): value is PlainObject {
  if (isPlainObject(value)) return true;
  if (Object.prototype.toString.call(value) !== '[object Object]') return false;
  const instance = value as object;
  return !('toJSON' in instance) && !('asymmetricMatch' in instance) && Object.keys(instance).length > 0;
}

/** An own field, so that a name such as `constructor` is absent unless the data has it. */
export function getField(value: unknown, name: string): unknown {
  const owns = typeof value === 'object' && value !== null && Object.hasOwn(value, name);
  return owns ? (value as PlainObject)[name] : undefined;
}

/** Assigns a field whose name came from outside, and so may be `__proto__`. */
export function setField(target: PlainObject, name: string, value: unknown): void {
  if (name !== '__proto__') target[name] = value;
  else Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}

export function mapFields(source: object, change: (value: unknown, name: string) => unknown): PlainObject {
  const result: PlainObject = {};
  for (const [name, value] of Object.entries(source)) setField(result, name, change(value, name));
  return result;
}
