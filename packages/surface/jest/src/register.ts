import { addTraceFormat, Item } from '@rehearsal/core';
import { OTLP } from '@rehearsal/otlp';
import { jestGlobals } from './jest-globals';
import { hostTests } from './jest-host';
import { matchers } from './matchers';

/** `toEqual` cannot see an item's XML, and would call two items equal that differ in a namespace. */
function sameItems(one: unknown, other: unknown): boolean | undefined {
  return one instanceof Item && other instanceof Item ? one.equals(other) : undefined;
}

export function register(): void {
  const expect = jestGlobals()?.expect;
  hostTests();
  addTraceFormat('otlp', () => OTLP);
  expect?.extend(matchers);
  expect?.addEqualityTesters?.([sameItems]);
}
