import { isDecimalString, isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import type { FieldTest } from './field-paths';

/** One place at which a generated id stands. */
export interface IdUse {
  readonly slot: string;
  readonly id: string;
}

/** A value without its ignored fields, and with its generated ids taken out. */
export interface Outline {
  readonly value: unknown;
  readonly ids: readonly IdUse[];
}

export interface OutlineRules {
  readonly isIgnored?: FieldTest;
  readonly isId?: FieldTest;
  readonly isUnordered?: FieldTest;
}

export function isNumeric(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'bigint' || isDecimalString(value);
}

/** The same text for equal plain values, whatever the order of their fields. */
export function fingerprint(value: unknown, hidesNumbers = false): string {
  if (isNumeric(value)) return hidesNumbers ? '#' : String(value);
  if (Buffer.isBuffer(value)) return `<${value.toString('base64')}>`;
  if (Array.isArray(value)) return `[${value.map((item) => fingerprint(item, hidesNumbers)).join()}]`;
  if (!isPlainObject(value)) return String(JSON.stringify(value));
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names
    .sort()
    .map((name) => `${JSON.stringify(name)}:${fingerprint(value[name], hidesNumbers)}`)
    .join()}}`;
}

function below(step: string | number, { ids }: Outline): IdUse[] {
  return ids.map(({ slot, id }) => ({ slot: `${step}/${slot}`, id }));
}

function outlineOfList(list: readonly unknown[], rules: OutlineRules, names: readonly string[]): Outline {
  const items = list.map((item) => outlineOf(item, rules, names));
  if (!rules.isUnordered?.(names)) {
    return {
      value: items.map(({ value }) => value),
      ids: items.flatMap((item, index) => below(index, item)),
    };
  }
  const sorted = items.map((item) => ({ item, text: fingerprint(item.value) }));
  sorted.sort((one, other) => Number(one.text > other.text) - Number(one.text < other.text));
  return {
    value: sorted.map(({ item }) => item.value),
    ids: sorted.flatMap(({ item, text }) => below(text, item)),
  };
}

export function outlineOf(value: unknown, rules: OutlineRules, names: readonly string[] = []): Outline {
  if (Array.isArray(value)) return outlineOfList(value, rules, names);
  if (!isPlainObject(value)) {
    const isId = (typeof value === 'string' || typeof value === 'number') && rules.isId?.(names);
    return isId ? { value: '(an id)', ids: [{ slot: '', id: String(value) }] } : { value, ids: [] };
  }
  const fields: PlainObject = {};
  const ids = Object.entries(value).flatMap(([name, field]) => {
    if (rules.isIgnored?.([...names, name])) return [];
    const inner = outlineOf(field, rules, [...names, name]);
    setField(fields, name, inner.value);
    return below(name, inner);
  });
  return { value: fields, ids };
}
