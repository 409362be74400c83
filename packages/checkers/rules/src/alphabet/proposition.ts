import { types } from 'node:util';
import { withUpperCaseMethod, type MessagePattern } from '@rehearsal/core';
import { isAsymmetricMatcher, isPlainObject, mapFields } from '@rehearsal/support';
import { asksFate } from '../compiling/arrival';
import { corePattern } from '../compiling/compile-pattern';
import { isRequestField, type Label, type RulePattern } from '../definition/label';
import { isStoredRegExp, isVariable, mapLeaves } from '../definition/pattern-leaves';

/** Takes the place of a variable. */
export function anything(): boolean {
  return true;
}

/** Whether a leaf of a pattern tests a value instead of giving one. */
export function isTest(leaf: unknown): boolean {
  return (
    typeof leaf === 'function' || types.isRegExp(leaf) || isStoredRegExp(leaf) || isAsymmetricMatcher(leaf)
  );
}

/** The user's function was written for real values, and is about to see samples of any type. */
function tolerant(test: (value: unknown) => unknown): (value: unknown) => boolean {
  return (value) => {
    try {
      return Boolean(test(value));
    } catch {
      return false;
    }
  };
}

function withoutVariables(value: unknown): unknown {
  if (isVariable(value)) return anything;
  if (isStoredRegExp(value)) return new RegExp(value.$regex, value.$flags);
  if (typeof value === 'function') return tolerant(value as (value: unknown) => unknown);
  if (Array.isArray(value)) return value.map(withoutVariables);
  if (!isPlainObject(value) || isAsymmetricMatcher(value)) return value;
  const fields = mapFields(value, withoutVariables);
  const tests = Object.values(fields);
  return tests.length > 0 && tests.every((test) => test === anything) ? anything : fields;
}

/** What a pattern says of a message once its variables are left out. */
export function propositionOf(pattern: RulePattern): MessagePattern {
  return mapFields({ ...corePattern(pattern) }, (value, field) => {
    if (isRequestField(field) && isPlainObject(value)) return propositionOf(value);
    if (field === 'method' && typeof value === 'string') return value.toUpperCase();
    if (field === 'operation' && typeof value === 'string') return withUpperCaseMethod(value);
    if ((field !== 'headers' && field !== 'trailers') || !isPlainObject(value))
      return withoutVariables(value);
    return withoutVariables(
      Object.fromEntries(Object.entries(value).map(([name, test]) => [name.toLowerCase(), test])),
    );
  });
}

export function leavesOf(pattern: RulePattern): unknown[] {
  const leaves: unknown[] = [];
  mapLeaves(pattern, (leaf) => leaves.push(leaf));
  return leaves;
}

/** A message that `isLost` has only the labels that ask for its fate. */
export function isLabelTrue(label: Label, patterns: ReadonlySet<RulePattern>, isLost = false): boolean {
  if (label === true) return !isLost;
  if ('anyOf' in label) return label.anyOf.some((part) => isLabelTrue(part, patterns, isLost));
  const counts = !isLost || asksFate(label);
  if ('allOf' in label) return label.allOf.every((part) => isLabelTrue(part, patterns, !counts));
  return counts && ('not' in label ? !isLabelTrue(label.not, patterns) : patterns.has(label));
}
