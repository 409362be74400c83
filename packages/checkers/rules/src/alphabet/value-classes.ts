import { types } from 'node:util';
import { compareValues } from '@rehearsal/core';
import { sampleShape } from '@rehearsal/shapes';
import {
  getField,
  isAsymmetricMatcher,
  isPlainObject,
  UsageError,
  type PlainObject,
} from '@rehearsal/support';
import type { StateBound } from '../automata/state-bound';
import { anything, isTest } from './proposition';

/** What a function or a matcher is tried on, besides the values that the rules name. */
const PROBES = [1, 0, -1, 0.5, 10, 100, 1000, 1e9, -1e9, 200, 404, 500, true, false, null, '', [], [1], {}];

/** What one pattern asks of one value. `owner` has the pattern's bit. */
export interface Demand {
  readonly owner: bigint;
  readonly expected: unknown;
  /** Other values that meet it, as a path meets its template. */
  readonly alsoAccepts?: (value: unknown) => boolean;
}

/** A value that stands for all those that fail the same patterns. */
export interface ValueClass<Value = unknown> {
  readonly value: Value;
  readonly failed: bigint;
}

function textsMatching(patterns: RegExp[]): unknown[] {
  try {
    return [1, 2, 3].map((seed) => sampleShape({ kind: 'string', patterns }, { seed }));
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

function samplesFor(tests: readonly unknown[]): unknown[] {
  const sources = new Set(tests.filter((test) => types.isRegExp(test)).map(({ source }) => source));
  const patterns = [...sources].map((source) => new RegExp(source));
  return [
    ...patterns
      .flatMap((one, place) => [[one], ...patterns.slice(0, place).map((other) => [one, other])])
      .flatMap(textsMatching),
    ...tests
      .filter(isAsymmetricMatcher)
      .map((matcher) => (matcher as { sample?: unknown }).sample)
      .filter((sample) => !isTest(sample)),
    ...(tests.some((test) => !types.isRegExp(test)) ? PROBES : []),
  ];
}

/** Sorts the values that a field can have by which patterns they fail. Earlier candidates stand for their class. */
export class ValueSorter {
  constructor(readonly bound: StateBound) {}

  among(candidates: readonly unknown[], demands: readonly Demand[]): ValueClass[] {
    const classes = new Map<bigint, ValueClass>();
    for (const value of candidates) {
      const failed = demands.reduce(
        (all, { owner, expected, alsoAccepts }) =>
          compareValues(expected, value) || alsoAccepts?.(value) ? all : all | owner,
        0n,
      );
      if (!classes.has(failed)) classes.set(failed, { value, failed });
    }
    return [...classes.values()];
  }

  /** `absent` is what the field holds when it is not given. */
  any(demands: readonly Demand[], absent?: unknown): ValueClass[] {
    const wanted = demands.map(({ expected }) => expected);
    const tests = wanted.filter((expected) => isTest(expected) && expected !== anything);
    const isObject = (expected: unknown): boolean => isPlainObject(expected) && !isTest(expected);
    const constants = wanted.filter(
      (expected) => !isTest(expected) && !isObject(expected) && !Array.isArray(expected),
    );
    const lengths = new Set(wanted.filter(Array.isArray).map(({ length }) => length));
    const objects = demands.filter(({ expected }) => isObject(expected));
    const arrays = [...lengths].flatMap((length) =>
      this.#composites(
        demands.filter(({ expected }) => Array.isArray(expected) && expected.length === length),
      ).map((items) => Array.from({ length }, (_, place) => items[place])),
    );
    const composites = [...(objects.length > 0 ? this.#composites(objects) : []), ...arrays];
    return this.among([absent, ...constants, ...composites, ...samplesFor(tests), 'other'], demands);
  }

  /** Every way to pick one class for each field, and to add them to one of `start`. */
  combine(
    fields: readonly (readonly [string, readonly ValueClass[]])[],
    start: ValueClass<PlainObject>[] = [{ value: {}, failed: 0n }],
  ): ValueClass<PlainObject>[] {
    let combined = start;
    for (const [name, classes] of fields) {
      const next = new Map<bigint, ValueClass<PlainObject>>();
      for (const field of classes) {
        for (const { value, failed: before } of combined) {
          const failed = before | field.failed;
          if (next.has(failed)) continue;
          next.set(failed, {
            value: field.value === undefined ? value : { ...value, [name]: field.value },
            failed,
          });
          this.bound.check(next.size, 'listing the sorts of message that the rules tell apart');
        }
      }
      combined = [...next.values()];
    }
    return combined;
  }

  #composites(demands: readonly Demand[]): PlainObject[] {
    const names = new Set(demands.flatMap(({ expected }) => Object.keys(expected as object)));
    return this.combine([...names].map((name) => [name, this.any(demandsOn(name, demands))])).map(
      ({ value }) => value,
    );
  }
}

/** What the demands on an object or an array ask of one of its fields. */
export function demandsOn(name: string, demands: readonly Demand[]): Demand[] {
  return demands
    .filter(({ expected }) => Object.hasOwn(expected as object, name))
    .map(({ owner, expected }) => ({ owner, expected: getField(expected, name) }));
}
