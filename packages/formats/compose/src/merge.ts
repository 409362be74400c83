import { getField, isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { Step } from './spot';

const REPLACED = new Set(['command', 'entrypoint', 'test']);

/** Two items of a list with the same identity are one, and the later stands. */
function identity(key: string, item: unknown): string {
  if (!isPlainObject(item)) return JSON.stringify(item);
  if (key === 'ports')
    return JSON.stringify([item.host_ip ?? '0.0.0.0', item.published, item.target, item.protocol]);
  return JSON.stringify(key === 'env_file' ? item.path : (item.target ?? item.source ?? item));
}

function mergeField(key: string, base: unknown, over: unknown, parent: string): unknown {
  if (over === null)
    return REPLACED.has(key) || parent === 'environment' || parent === 'args' ? null : (base ?? null);
  if (isPlainObject(over)) return merge(isPlainObject(base) ? base : {}, over, key);
  if (!Array.isArray(over) || REPLACED.has(key)) return over;
  const items = [base ?? [], over].flat() as unknown[];
  return [...new Map(items.map((item) => [identity(key, item), item])).values()];
}

/** Lays one service, network or volume over another by Compose's rules. Neither is changed. */
export function merge(base: PlainObject, over: PlainObject, parent = ''): PlainObject {
  const merged = { ...base };
  for (const [key, field] of Object.entries(over))
    setField(merged, key, mergeField(key, getField(base, key), field, parent));
  return merged;
}

/** A copy of `value` that lacks what stands at `steps`. */
export function without(value: PlainObject, [step, ...rest]: readonly Step[]): PlainObject {
  if (step === undefined) return {};
  const { [step]: field, ...others } = value;
  if (rest.length === 0) return others;
  return isPlainObject(field) ? { ...value, [step]: without(field, rest) } : value;
}
