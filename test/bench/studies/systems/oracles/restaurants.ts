import assert from 'node:assert/strict';
import fc from 'fast-check';
import { checkNewId, drawn, replyOf, type RandomTest } from './random-test';

// Few zip codes, days and hours, so that searches often hit, and often hit a boundary.
const ZIP = fc.constantFrom('10001', '10002', '10003');
const DAY = fc.integer({ min: 1, max: 3 });
const HOURS = fc
  .tuple(DAY, fc.integer({ min: 9, max: 12 }), fc.integer({ min: 1, max: 3 }))
  .map(([day, open, length]) => ({ day, open, close: open + length }));
const RESTAURANT = fc.record({
  name: fc.constantFrom('Cafe', 'Grill', 'Diner', 'Bistro'),
  zipCodes: fc.uniqueArray(ZIP, { maxLength: 3 }),
  openingHours: fc.array(HOURS, { maxLength: 3 }),
});
const QUERY = fc.record({ zip: ZIP, day: DAY, hour: fc.integer({ min: 8, max: 15 }) }, { requiredKeys: [] });
const TARGET = fc.oneof({ arbitrary: fc.nat(3), weight: 7 }, { arbitrary: fc.constant(-1), weight: 1 });
const SCRIPT = fc.record({
  restaurants: fc.array(RESTAURANT, { minLength: 4, maxLength: 4 }),
  changes: fc.array(fc.tuple(TARGET, fc.option(RESTAURANT, { freq: 2 })), { minLength: 2, maxLength: 5 }),
  queries: fc.array(QUERY, { minLength: 6, maxLength: 6 }),
});

type Restaurant = typeof RESTAURANT extends fc.Arbitrary<infer Value> ? Value : never;
type Query = { zip?: string; day?: number; hour?: number };

/** By listing every hour at which it is open. */
function isFound({ zipCodes, openingHours }: Restaurant, { zip, day, hour }: Query): boolean {
  const slots = openingHours.flatMap((hours) =>
    Array.from({ length: hours.close - hours.open }, (_, index) => [hours.day, hours.open + index]),
  );
  const isOpen = slots.some(([on, at]) => (day ?? on) === on && (hour ?? at) === at);
  return (
    (zip === undefined || zipCodes.some((code) => code === zip)) && (isOpen || (day ?? hour) === undefined)
  );
}

/** With ordinary prototypes, and in one order. */
function comparable(list: { id: string }[]): unknown {
  return JSON.parse(JSON.stringify(list.toSorted((one, other) => one.id.localeCompare(other.id))));
}

export const restaurantsTest: RandomTest = async (run, seed) => {
  const { restaurants, changes, queries } = drawn(SCRIPT, seed);
  const ids: string[] = [];
  const model = new Map<string, Restaurant>();
  const search = async (query: Query): Promise<void> => {
    const found = await replyOf<{ id: string }[]>(run, ['view', 'findRestaurants'], { query }, 200);
    const all = [...model].map(([id, restaurant]) => ({ id, ...restaurant }));
    assert.deepEqual(comparable(found), comparable(all.filter((one) => isFound(one, query))));
  };

  for (const body of restaurants) {
    const { id } = await replyOf<{ id: string }>(run, ['command', 'createRestaurant'], { body }, 201);
    ids.push(checkNewId(id, ids));
    model.set(id, body);
  }
  for (const query of [{}, ...queries.slice(0, 3)]) await search(query);

  for (const [target, body] of changes) {
    const id = ids[target] ?? 'nothing';
    const status = model.has(id) ? 204 : 404;
    if (body) await replyOf(run, ['command', 'updateRestaurant'], { path: { id }, body }, status);
    else await replyOf(run, ['command', 'deleteRestaurant'], { path: { id } }, status);
    if (body && model.has(id)) model.set(id, body);
    else model.delete(id);
  }
  for (const query of [{}, ...queries.slice(3)]) await search(query);
};
