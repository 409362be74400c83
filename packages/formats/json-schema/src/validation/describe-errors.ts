import type { ErrorObject } from 'ajv';
import { below } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import { formatValue, getField, nearName, plural, suggest } from '@rehearsal/support';
import { withDecimalStrings } from '../json/exact-number';
import { pointerSteps } from '../references/json-pointer';
import { objectIn } from '../references/nodes';
import type { Schema } from '../schema/schema';

/** The ajv keyword that hands a value on to one of our schemas. */
export const DELEGATE = 'delegate';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  object: 'an object',
  array: 'an array',
};

export function mismatch(expected: string, value: unknown): string {
  return `expected ${expected}, received ${formatValue(withDecimalStrings(value), 60)}`;
}

export function describeTypes(types: readonly string[]): string {
  return types.map((type) => TYPE_NAMES[type] ?? type).join(' or ');
}

export function notAmong(values: readonly unknown[], value: unknown): string {
  const names = values.filter((known) => typeof known === 'string');
  const near = typeof value === 'string' ? nearName(value, names) : undefined;
  const expected = values.length === 1 ? formatValue(values[0]) : `one of ${formatValue(values)}`;
  return mismatch(expected, value) + (near === undefined ? '' : `. Did you mean "${near}"?`);
}

function describeCount(keyword: string, limit: number, value: unknown): string {
  const unit = keyword.endsWith('Length') ? 'character' : keyword.endsWith('Properties') ? 'field' : 'item';
  const count = typeof value === 'string' ? [...value].length : Object.keys(value as object).length;
  return `expected ${keyword.startsWith('min') ? 'at least' : 'at most'} ${plural(limit, unit)}, received ${count}`;
}

function describeValue({ keyword, params, message }: ErrorObject, value: unknown): string {
  if (keyword === 'type') return mismatch(describeTypes([params.type as string[]].flat()), value);
  if (keyword === 'enum') return notAmong(params.allowedValues as unknown[], value);
  if (keyword === 'format') return mismatch(`a valid ${String(params.format)}`, value);
  if (keyword === 'pattern') return mismatch(`text that matches ${String(params.pattern)}`, value);
  if (keyword === 'not' || keyword === 'false schema') return 'is not allowed here';
  if (typeof params.limit === 'number') return describeCount(keyword, params.limit, value);
  return message ?? `breaks "${keyword}"`;
}

/** One of ajv's errors about `value` or a child of it, in our words. */
export function describeError(error: ErrorObject, value: unknown, schema: Schema): Violation[] {
  const { keyword, params } = error;
  const [step] = pointerSteps(error.instancePath.replaceAll('%', '%25'));
  const path = step === undefined ? '' : Array.isArray(value) ? `[${step}]` : step;
  if (keyword === DELEGATE) return below(path, params.violations as Violation[]);
  if (keyword === 'if') return [];
  if (typeof params.missingProperty === 'string') {
    const strays = Object.keys(objectIn(value)).filter((name) => !schema.propertyNames().includes(name));
    const stray = nearName(params.missingProperty, strays);
    const reason = typeof params.property === 'string' ? ` with "${params.property}"` : '';
    const hint = stray === undefined ? '' : `. Is "${stray}" meant to be it?`;
    return [{ path: params.missingProperty, message: `is required${reason}, but missing${hint}` }];
  }
  if (typeof params.additionalProperty === 'string') {
    const name = params.additionalProperty;
    return [{ path: name, message: `is not a known field. ${suggest(name, schema.propertyNames())}` }];
  }
  if (keyword === 'false schema' && step !== undefined && schema.property(step).has('writeOnly')) {
    return [{ path, message: 'is write-only, so a reply may not hold it' }];
  }
  return [{ path, message: describeValue(error, step === undefined ? value : getField(value, step)) }];
}
