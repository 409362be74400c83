import { isAsymmetricMatcher, isPlainObject, mapFields } from '@rehearsal/support';
import type { StoredRegExp, RuleVariable } from './label';

export type Path = readonly (string | number)[];

export function isVariable(value: unknown): value is RuleVariable {
  return isPlainObject(value) && Object.hasOwn(value, '$bind');
}

export function isStoredRegExp(value: unknown): value is StoredRegExp {
  return isPlainObject(value) && Object.hasOwn(value, '$regex');
}

/** A copy of a pattern with each leaf replaced. Variables, regular expressions and matchers are leaves. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: Path) => unknown,
  path: Path = [],
): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isPlainObject(value) || isVariable(value) || isStoredRegExp(value) || isAsymmetricMatcher(value)) {
    return change(value, path);
  }
  return mapFields(value, (field, name) => mapLeaves(field, change, [...path, name]));
}
