import { isDeepStrictEqual } from 'node:util';
import type { Violation } from '@rehearsal/core';
import { getField, isPlainObject } from '@rehearsal/support';
import { typeOf } from '../schema/json-types';
import type { Choice, Schema } from '../schema/schema';
import { describeTypes, mismatch, notAmong } from './describe-errors';

type Violations = readonly Violation[];

function takesTypeOf(option: Schema, value: unknown): boolean {
  const family = (type: string): string => (type === 'integer' ? 'number' : type);
  const wanted = Buffer.isBuffer(value) ? 'string' : family(typeOf(value));
  return option.leaves().some((leaf) => leaf.types()?.some((type) => family(type) === wanted) ?? true);
}

/** How many of the value's fields the option does not name, or fixes to something else. */
function strangeness(option: Schema, value: unknown): number {
  if (!isPlainObject(value)) return 0;
  const knows = (leaf: Schema, name: string): boolean =>
    leaf.propertyNames().includes(name) && (leaf.property(name).values?.includes(value[name]) ?? true);
  return Object.keys(value).filter((name) => !option.leaves().some((leaf) => knows(leaf, name))).length;
}

/** The faults under the option that the value was most likely meant for, since those of the others are noise. */
function closestFaults(tried: readonly { option: Schema; found: Violations }[], value: unknown): Violations {
  const leaves = tried.flatMap(({ option }) => option.leaves());
  if (leaves.every((leaf) => leaf.values)) {
    return [
      {
        path: '',
        message: notAmong(
          leaves.flatMap((leaf) => leaf.values ?? []),
          value,
        ),
      },
    ];
  }
  const [closest] = tried
    .filter(({ option }) => takesTypeOf(option, value))
    .map(({ option, found }) => ({ found, distance: found.length + 2 * strangeness(option, value) }))
    .sort((left, right) => left.distance - right.distance);
  const types = [...new Set(leaves.flatMap((leaf) => leaf.types() ?? []))];
  return closest?.found ?? [{ path: '', message: mismatch(describeTypes(types), value) }];
}

const NARROWING =
  /^(additionalProperties|unevaluatedProperties|not|if|m(in|ax)Properties|propertyNames|dependen)/;

/** Whether these are open objects that differ only in optional fields, so that no ordinary value fits just one. */
function areAlike(options: readonly Schema[]): boolean {
  const isOpen = (option: Schema): boolean =>
    !option.choice() && option.parts.every((part) => Object.keys(part).every((key) => !NARROWING.test(key)));
  const demands = (option: Schema): unknown =>
    option.required.sort().map((name) => [name, option.property(name).types(), option.property(name).values]);
  const sharedTags = (one: Schema, other: Schema): unknown =>
    one
      .propertyNames()
      .filter((name) => other.propertyNames().includes(name))
      .sort()
      .map((name) => [one.property(name).types(), one.property(name).values]);
  const [first] = options as [Schema];
  return options.every(
    (option) =>
      isOpen(option) &&
      isDeepStrictEqual(demands(option), demands(first)) &&
      isDeepStrictEqual(sharedTags(option, first), sharedTags(first, option)),
  );
}

export function checkChoice(
  choice: Choice,
  value: unknown,
  check: (option: Schema) => Violations,
): Violations {
  if (choice.discriminator && isPlainObject(value)) {
    const { property, options } = choice.discriminator;
    const tag = getField(value, property);
    const option = options.get(tag);
    return option ? check(option) : [{ path: property, message: notAmong([...options.keys()], tag) }];
  }
  const tried = [];
  for (const option of choice.options) {
    const found = check(option);
    if (found.length === 0 && !choice.isExclusive) return found;
    tried.push({ option, found });
  }
  const fitting = tried.flatMap(({ found }, index) => (found.length === 0 ? [index + 1] : []));
  if (fitting.length === 0) return closestFaults(tried, value);
  if (fitting.length === 1) return [];
  // Authors who write such a oneOf mean the option that names the value's fields.
  const namesAll = (option: Schema): boolean => strangeness(option, value) === 0;
  if (isPlainObject(value) && areAlike(choice.options) && choice.options.some(namesAll)) return [];
  return [{ path: '', message: `fits options ${fitting.join(' and ')} of a oneOf, but may fit only one` }];
}
