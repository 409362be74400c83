import type { Difference } from '@rehearsal/core';
import { getField, isPlainObject, joinPath } from '@rehearsal/support';
import { fingerprint, isNumeric } from './outline';
import { Quantity, type Tolerance } from './quantity';

function isNear(one: unknown, other: unknown, tolerance: Tolerance | undefined): boolean {
  if (tolerance === undefined || !isNumeric(one) || !isNumeric(other)) return false;
  const [first, second] = [Quantity.of(one), Quantity.of(other)];
  return first !== undefined && second !== undefined && first.isNear(second, tolerance);
}

/** Unlike a pattern's, this comparison is whole: a field that only one side has is a difference. */
export function differencesBetween(
  expected: unknown,
  received: unknown,
  tolerance?: Tolerance,
  path = '',
): Difference[] {
  if (Array.isArray(expected) && Array.isArray(received)) {
    if (expected.length !== received.length) {
      return [{ path, expected, received, hint: `a length of ${received.length}, not ${expected.length}` }];
    }
    return expected.flatMap((item, index) =>
      differencesBetween(item, received[index], tolerance, joinPath(path, index)),
    );
  }
  if (isPlainObject(expected) && isPlainObject(received)) {
    return Object.keys({ ...expected, ...received }).flatMap((name) =>
      differencesBetween(getField(expected, name), getField(received, name), tolerance, joinPath(path, name)),
    );
  }
  const isSame = fingerprint(expected) === fingerprint(received) || isNear(expected, received, tolerance);
  return isSame ? [] : [{ path, expected, received }];
}
