import {
  matchesPattern,
  Recording,
  type MessageKind,
  type MessagePattern,
  type MessageRecord,
} from '@rehearsal/core';
import type { PlainObject } from '@rehearsal/support';
import { anything } from './proposition';
import { demandsOn, type Demand, type ValueClass, type ValueSorter } from './value-classes';

/** These depend on each other: a response with the status 500 has failed, and so is a fault too. */
export const NATURE_FIELDS = ['kind', 'status', 'failed'];

/** Successes and failures, some of which no pattern will name. */
const USUAL_STATUSES = [200, 500, 404, 299, 599];

function natureOf(pattern: MessagePattern): MessagePattern {
  const nature = Object.fromEntries(
    Object.entries(pattern).filter(([field]) => NATURE_FIELDS.includes(field)),
  );
  return (pattern.answers ?? pattern.trailers) === undefined
    ? nature
    : { ...nature, kind: pattern.kind ?? anything };
}

function statusesFor(demands: readonly Demand[], sorter: ValueSorter): unknown[] {
  const asked = sorter.any(demandsOn('status', demands)).map(({ value }) => value);
  return [undefined, ...USUAL_STATUSES, ...asked];
}

/** One kind and status for each set of patterns that these can fail. Each demand expects a whole pattern. */
export function natureClasses(
  kinds: readonly MessageKind[],
  demands: readonly Demand[],
  sorter: ValueSorter,
): ValueClass<PlainObject>[] {
  const statuses = kinds.includes('response') ? statusesFor(demands, sorter) : [undefined];
  const candidates = statuses.flatMap((status) =>
    kinds.map((kind) => ({ kind, ...(status !== undefined && { status }) })),
  );
  const tests = demands.map(({ owner, expected }) => {
    const nature = natureOf(expected as MessagePattern);
    return { owner, expected: (fields: MessageRecord) => matchesPattern(nature, Recording.draft(fields)) };
  });
  return sorter.among(candidates, tests) as ValueClass<PlainObject>[];
}
