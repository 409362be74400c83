import type { Operation } from '@rehearsal/contract';
import { isPlainObject, mapFields } from '@rehearsal/support';

function keyOf(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}

/** Values that the service has accepted or given out, such as the id of what it has just made. */
export class KnownValues {
  readonly #byName = new Map<string, string | number>();

  learn(value: unknown, name = ''): void {
    if (typeof value === 'string' || typeof value === 'number') this.#byName.set(keyOf(name), value);
    else if (Array.isArray(value)) for (const item of value) this.learn(item, name);
    else if (isPlainObject(value))
      for (const [field, inner] of Object.entries(value)) this.learn(inner, field);
  }

  /** The request with known values in the fields of the same names; undefined if that is not a valid one. */
  fill(operation: Operation, request: unknown): unknown {
    const filled = this.#fill(request, '');
    return operation.validate('request', filled).length === 0 ? filled : undefined;
  }

  #fill(value: unknown, name: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#fill(item, name));
    if (isPlainObject(value)) return mapFields(value, (inner, field) => this.#fill(inner, field));
    const known = this.#byName.get(keyOf(name)) ?? this.#idFor(keyOf(name));
    if (known === undefined) return value;
    return typeof value === 'string' ? String(known) : typeof value === 'number' ? Number(known) : value;
  }

  /** What one message calls `id`, another calls `orderId`. */
  #idFor(key: string): string | number | undefined {
    if (key !== 'id') return key.endsWith('id') ? this.#byName.get('id') : undefined;
    return [...this.#byName].findLast(([name]) => name.endsWith('id'))?.[1];
  }
}
