import type { Difference } from '@rehearsal/core';
import { splitPath } from '@rehearsal/support';
import { unpaired } from './pair-up';

/** Where the differences are in each of the two values. Of lists with different lengths, the items that one has alone. */
export function stepsApart(differences: readonly Difference[]): [expected: string[][], received: string[][]] {
  const stepsOf = (path: string, own: unknown, other: unknown): string[][] =>
    Array.isArray(own) && Array.isArray(other)
      ? unpaired(own, other).map((place) => [...splitPath(path), String(place)])
      : [splitPath(path)];
  return [
    differences.flatMap(({ path, expected, received }) => stepsOf(path, expected, received)),
    differences.flatMap(({ path, expected, received }) => stepsOf(path, received, expected)),
  ];
}
