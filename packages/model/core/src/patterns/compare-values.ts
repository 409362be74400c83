import { types } from 'node:util';
import {
  compareDecimals,
  getField,
  isAsymmetricMatcher,
  isDataObject,
  isDecimalString,
  isPlainObject,
  joinPath,
} from '@rehearsal/support';
import { Item } from '../messages/item';
import { predicateAnswer } from './predicate-answer';

/** One field in which a value is not what a pattern asked for. */
export interface Difference {
  readonly path: string;
  readonly expected: unknown;
  readonly received: unknown;
  readonly hint?: string | undefined;
  /** The fields that are there, when the one asked for is not. */
  readonly siblings?: readonly string[] | undefined;
}

const WHOLE_SECOND = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000Z$/;

function sameLeaf(expected: unknown, actual: unknown): boolean {
  if (expected === actual || Object.is(expected, actual)) return true;
  if (typeof expected === 'function')
    return predicateAnswer((expected as (value: unknown) => unknown)(actual));
  if (typeof expected === 'bigint' || isDecimalString(expected)) {
    const isNumeric = typeof actual === 'number' || typeof actual === 'bigint' || isDecimalString(actual);
    return isNumeric && compareDecimals(expected, actual) === 0;
  }
  // `toISOString` writes a whole second so, and most other writers leave the zeros out.
  if (typeof expected === 'string')
    return (
      typeof actual === 'string' && WHOLE_SECOND.test(expected) && actual === `${expected.slice(0, -5)}Z`
    );
  if (typeof expected !== 'object' || expected === null) return false;
  if (isAsymmetricMatcher(expected)) return predicateAnswer(expected.asymmetricMatch(actual));
  if (types.isRegExp(expected)) return typeof actual === 'string' && actual.search(expected) >= 0;
  if (types.isDate(expected)) {
    return (typeof actual === 'string' || types.isDate(actual)) && +new Date(actual) === +expected;
  }
  return types.isUint8Array(expected) && types.isUint8Array(actual) && Buffer.compare(expected, actual) === 0;
}

/** An explanation also tries the user's functions on messages that they were not written for. */
function sameLeafOrNot(expected: unknown, actual: unknown): boolean {
  try {
    return sameLeaf(expected, actual);
  } catch {
    return false;
  }
}

function compareItems(expected: Item, actual: Item, path: string, found?: Difference[]): boolean {
  if (expected.element === undefined || actual.element === undefined) {
    return compareValues(expected.value, actual.value, path, found);
  }
  if (expected.equals(actual)) return true;
  if (found && compareValues(expected.value, actual.value, path, found)) {
    found.push({
      path,
      expected,
      received: actual,
      hint: 'two XML items must be equal in full, namespaces too',
    });
  }
  return false;
}

function compareArrays(expected: unknown[], actual: unknown[], path: string, found?: Difference[]): boolean {
  if (expected.length !== actual.length) {
    const hint = `arrays match in full: expected a length of ${expected.length}, not ${actual.length}`;
    found?.push({ path, expected, received: actual, hint });
    return false;
  }
  let same = true;
  for (let index = 0; index < expected.length && (same || found); index++) {
    same = compareValues(expected[index], actual[index], found ? joinPath(path, index) : path, found) && same;
  }
  return same;
}

function compareFields(expected: object, actual: object, path: string, found?: Difference[]): boolean {
  let same = true;
  for (const name of Object.keys(expected)) {
    const wanted = getField(expected, name);
    const field = getField(actual, name);
    if (field !== undefined || found === undefined) {
      same = compareValues(wanted, field, found ? joinPath(path, name) : path, found) && same;
    } else if (!sameLeafOrNot(wanted, undefined)) {
      found.push({
        path: joinPath(path, name),
        expected: wanted,
        received: field,
        siblings: Object.keys(actual),
      });
      same = false;
    }
    if (!same && found === undefined) break;
  }
  return same;
}

/**
 * Whether `actual` fits the partial value `expected`. Objects match by the fields given and arrays in full; a
 * function, a regular expression or an asymmetric matcher decides for itself. Given `found`, it lists every difference.
 */
export function compareValues(expected: unknown, actual: unknown, path = '', found?: Difference[]): boolean {
  if (expected instanceof Item && actual instanceof Item) return compareItems(expected, actual, path, found);
  if (expected instanceof Item) return compareValues(expected.value, actual, path, found);
  if (actual instanceof Item) return compareValues(expected, actual.value, path, found);
  if (Array.isArray(expected) && Array.isArray(actual)) return compareArrays(expected, actual, path, found);
  if (isPlainObject(actual) && isDataObject(expected) && !isAsymmetricMatcher(expected)) {
    return compareFields(expected, actual, path, found);
  }
  if (found ? sameLeafOrNot(expected, actual) : sameLeaf(expected, actual)) return true;
  found?.push({ path, expected, received: actual });
  return false;
}

export function valueDifferences(expected: unknown, actual: unknown, path = ''): Difference[] {
  const found: Difference[] = [];
  compareValues(expected, actual, path, found);
  return found;
}
