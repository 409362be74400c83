import {
  DEFAULT_CONVERSATION,
  fitTemplate,
  HEADER_ITEMS_FIELD,
  PATTERN_FIELDS,
  type MessageKind,
  type MessagePattern,
} from '@rehearsal/core';
import { isPlainObject, type PlainObject } from '@rehearsal/support';
import { isRequestField, REQUEST_FIELDS } from '../definition/label';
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
  trailers: {},
  [HEADER_ITEMS_FIELD]: {},
  path: {},
  query: {},
};

const DOMAINS: Readonly<Record<string, readonly unknown[]>> = {
  outcome: ['delivered', 'dropped', 'aborted', 'failed', 'acknowledged', 'rejected', 'pending'],
  mocked: [false, true],
};

/** The field of its request that each of these fields of a message repeats, by the way that the message goes. */
type Mirror = Readonly<Record<string, string>>;
const BACK: Mirror = { from: 'to', to: 'from', operation: 'operation' };
const OUTWARD: Mirror = { from: 'from', to: 'to', operation: 'operation' };

const PLAIN_FIELDS = PATTERN_FIELDS.filter(
  (field) => !NATURE_FIELDS.includes(field) && !isRequestField(field),
);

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

function absent(field: string, demands: readonly Demand[], sorter: ValueSorter): [string, ValueClass[]] {
  return [field, sorter.among([undefined], demandsOn(field, demands))];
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
      ...REQUEST_FIELDS.map((field) => absent(field, demands, sorter)),
    ],
    natureClasses(kinds, demands, sorter),
  );
}

/** Messages that belong to a request, which stands under `link`. */
function linkedClasses(
  link: (typeof REQUEST_FIELDS)[number],
  mirror: Mirror,
  natures: ValueClass<PlainObject>[],
  demands: readonly Demand[],
  sorter: ValueSorter,
): ValueClass<PlainObject>[] {
  const ofRequest = demandsOn(link, demands).filter(({ expected }) => isPlainObject(expected));
  const unmirrored = ofRequest.map(({ owner, expected }) => {
    const fields = Object.entries(expected as MessagePattern);
    return { owner, expected: Object.fromEntries(fields.filter(([field]) => !(field in mirror))) };
  });
  const mirrored = (field: string): Demand[] => (mirror[field] ? demandsOn(mirror[field], ofRequest) : []);
  return sorter.combine(
    [
      ...PLAIN_FIELDS.map((field): [string, ValueClass[]] => [
        field,
        classesOf(field, [...demandsOn(field, demands), ...mirrored(field)], sorter),
      ]),
      absent(link === 'answers' ? 'stream' : 'answers', demands, sorter),
      [
        link,
        ofRequest.length === 0
          ? [{ value: undefined, failed: 0n }]
          : callClasses(unmirrored, ['request'], sorter),
      ],
    ],
    natures,
  );
}

function replyClasses(demands: readonly Demand[], sorter: ValueSorter): ValueClass<PlainObject>[] {
  return linkedClasses(
    'answers',
    BACK,
    natureClasses(['response', 'fault'], demands, sorter),
    demands,
    sorter,
  );
}

/** Unless a pattern speaks of streams, a frame is like any other event. */
function frameClasses(demands: readonly Demand[], sorter: ValueSorter): ValueClass<PlainObject>[] {
  const onStream = demandsOn('stream', demands);
  if (onStream.length === 0) return [];
  const wantNone = onStream.reduce(
    (all, { owner, expected }) => (expected === undefined ? all | owner : all),
    0n,
  );
  return [BACK, OUTWARD].flatMap((mirror) => {
    const natures = natureClasses(['event'], demands, sorter).map(({ value, failed }) => ({
      value: { ...value, stream: {}, isOutward: mirror === OUTWARD },
      failed: failed | wantNone,
    }));
    return linkedClasses('stream', mirror, natures, demands, sorter);
  });
}

/** The fields of one message for each combination of these patterns that a message can match. */
export function messageClasses(patterns: readonly MessagePattern[], sorter: ValueSorter): PlainObject[] {
  const demands = patterns.map((pattern, place) => ({
    owner: 1n << BigInt(place),
    expected: pattern,
  }));
  return [
    ...callClasses(demands, ['request', 'event'], sorter),
    ...replyClasses(demands, sorter),
    ...frameClasses(demands, sorter),
  ].map(({ value }) => value);
}
