import { addTraceFormat, Item } from '@rehearsal/core';
import { OTLP } from '@rehearsal/otlp';
import { matchers } from './matchers';

/** The part of a runner's `expect` that we use. */
export interface Expect {
  extend(matchers: never): void;
  addEqualityTesters?(testers: ((one: unknown, other: unknown) => boolean | undefined)[]): void;
}

/** `toEqual` cannot see an item's XML, and would call two items equal that differ in a namespace. */
function sameItems(one: unknown, other: unknown): boolean | undefined {
  return one instanceof Item && other instanceof Item ? one.equals(other) : undefined;
}

export function register(expect: Expect | undefined): void {
  addTraceFormat('otlp', () => OTLP);
  expect?.extend(matchers as never);
  expect?.addEqualityTesters?.([sameItems]);
}
