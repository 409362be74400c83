import type { RelationDefinition, Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { attempt, SETTLE } from '../../../common/tests/call';
import type { Restaurant } from '../../services/lib/restaurant';
import { create, search } from '../directory';

export interface Query {
  readonly zip?: string;
  readonly day?: number;
  readonly hour?: number;
}

/** Restaurants are created, then replaced or deleted by their place, and then searched for. */
export interface Town {
  readonly restaurants: readonly Restaurant[];
  readonly changes: readonly { readonly place: number; readonly replacement: Restaurant | null }[];
  readonly queries: readonly Query[];
}

/** The query at this place found the restaurant at that place. */
export interface Hit {
  readonly query: number;
  readonly restaurant: number;
}

export const FILTERS = {
  zip: fc.constantFrom('10001', '10002', '10003'),
  day: fc.integer({ min: 1, max: 3 }),
  hour: fc.integer({ min: 9, max: 14 }),
};

const HOURS = fc
  .tuple(FILTERS.day, fc.integer({ min: 9, max: 12 }), fc.integer({ min: 1, max: 3 }))
  .map(([day, open, length]) => ({ day, open, close: open + length }));

export const RESTAURANT: fc.Arbitrary<Restaurant> = fc.record({
  name: fc.constantFrom('Cafe', 'Grill', 'Diner', 'Bistro'),
  zipCodes: fc.uniqueArray(FILTERS.zip, { minLength: 1, maxLength: 2 }),
  openingHours: fc.array(HOURS, { maxLength: 3 }),
});

export function towns(query: fc.Arbitrary<Query>): fc.Arbitrary<Town> {
  const change = fc.record({ place: fc.nat(3), replacement: fc.option(RESTAURANT, { freq: 2 }) });
  return fc.noBias(
    fc.record({
      restaurants: fc.array(RESTAURANT, { minLength: 4, maxLength: 4 }),
      changes: fc.array(change, { minLength: 2, maxLength: 3 }),
      queries: fc.array(query, { minLength: 6, maxLength: 6 }),
    }),
  );
}

async function visit(run: Run, { restaurants, changes, queries }: Town): Promise<Hit[]> {
  const ids: string[] = [];
  for (const restaurant of restaurants) ids.push(await create(run, restaurant));
  for (const { place, replacement: body } of changes) {
    const path = { id: ids[place] ?? 'nothing' };
    if (body) await attempt(run, 'command', 'updateRestaurant', { path, body });
    else await attempt(run, 'command', 'deleteRestaurant', { path });
  }
  const results = await Promise.all(queries.map((query) => search(run, query)));
  return results.flatMap((found, query) => found.map(({ id }) => ({ query, restaurant: ids.indexOf(id) })));
}

/** How a relation runs a town. */
export function directory(
  run: Run,
): Pick<RelationDefinition<Town, Hit[]>, 'observe' | 'settle' | 'reset' | 'run'> {
  return { observe: run, settle: SETTLE, reset: () => run.reset(), run: (town: Town) => visit(run, town) };
}
