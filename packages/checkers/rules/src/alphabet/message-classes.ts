import {
  DEFAULT_CONVERSATION,
  fitTemplate,
  PATTERN_FIELDS,
  type MessageKind,
  type MessagePattern,
} from '@rehearsal/core';
import { isPlainObject, type PlainObject } from '@rehearsal/support';
import { NATURE_FIELDS, natureClasses } from './nature-classes';
import { demandsOn, type Demand, type ValueClass, type ValueSorter } from './value-classes';

/** What a message's fields hold when they are not given. */
const DEFAULTS: PlainObject = {
  conversation: DEFAULT_CONVERSATION,
  outcome: 'delivered',
  mocked: false,
  injected: [],
  deliveries: [],
  violations: [],
  headers: {},
  soapHeaders: {},
  path: {},
  query: {},
};

const DOMAINS: Readonly<Record<string, readonly unknown[]>> = {
  outcome: ['delivered', 'dropped', 'aborted', 'failed', 'acknowledged', 'rejected', 'pending'],
  mocked: [false, true],
};

/** The field of its request that each of these fields of a reply repeats. */
const MIRRORED = { from: 'to', to: 'from', operation: 'operation' } as const;

const PLAIN_FIELDS = PATTERN_FIELDS.filter((field) => !NATURE_FIELDS.includes(field) && field !== 'answers');

function asOperation(demand: Demand): Demand {
  const { expected } = demand;
  const alsoAccepts = (value: unknown): boolean =>
    typeof expected === 'string' && typeof value === 'string' && fitTemplate(expected, value) !== undefined;
  return { ...demand, alsoAccepts };
}

function classesOf(field: string, demands: readonly Demand[], sorter: ValueSorter): ValueClass[] {
  const domain = DOMAINS[field];
  const asked = field === 'operation' ? demands.map(asOperation) : demands;
  const classes = domain ? sorter.among(domain, asked) : sorter.any(asked, DEFAULTS[field]);
  return classes.map(({ value, failed }) => ({
    value: value === DEFAULTS[field] ? undefined : value,
    failed,
  }));
}

function callClasses(
  demands: readonly Demand[],
  kinds: readonly MessageKind[],
  sorter: ValueSorter,
): ValueClass<PlainObject>[] {
  return sorter.combine(
    [
      ...PLAIN_FIELDS.map((field): [string, ValueClass[]] => [
        field,
        classesOf(field, demandsOn(field, demands), sorter),
      ]),
      ['answers', sorter.among([undefined], demandsOn('answers', demands))],
    ],
    natureClasses(kinds, demands, sorter),
  );
}

function replyClasses(demands: readonly Demand[], sorter: ValueSorter): ValueClass<PlainObject>[] {
  const ofRequest = demandsOn('answers', demands).filter(({ expected }) => isPlainObject(expected));
  const unmirrored = ofRequest.map(({ owner, expected }) => {
    const fields = Object.entries(expected as MessagePattern);
    return { owner, expected: Object.fromEntries(fields.filter(([field]) => !(field in MIRRORED))) };
  });
  const mirrored = (field: string): Demand[] =>
    field in MIRRORED ? demandsOn(MIRRORED[field as keyof typeof MIRRORED], ofRequest) : [];
  return sorter.combine(
    [
      ...PLAIN_FIELDS.map((field): [string, ValueClass[]] => [
        field,
        classesOf(field, [...demandsOn(field, demands), ...mirrored(field)], sorter),
      ]),
      [
        'answers',
        ofRequest.length === 0
          ? [{ value: undefined, failed: 0n }]
          : callClasses(unmirrored, ['request'], sorter),
      ],
    ],
    natureClasses(['response', 'fault'], demands, sorter),
  );
}

/** The fields of one message for each combination of these patterns that a message can match. */
export function messageClasses(patterns: readonly MessagePattern[], sorter: ValueSorter): PlainObject[] {
  const demands = patterns.map((pattern, place) => ({
    owner: 1n << BigInt(place),
    expected: pattern,
  }));
  return [...callClasses(demands, ['request', 'event'], sorter), ...replyClasses(demands, sorter)].map(
    ({ value }) => value,
  );
}
