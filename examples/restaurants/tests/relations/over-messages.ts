import { equivalence, relation, sameMessages, type Relation, type Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { assertSame } from '../../../common/tests/carried';
import type { Restaurant } from '../../services/lib/restaurant';
import { HOPS } from './hops';
import { directory, FILTERS, towns, type Hit, type Query, type Town } from './town';

const CAFE = { name: 'Cafe', zipCodes: ['10001'], openingHours: [{ day: 1, open: 9, close: 12 }] };

/** Every value of each filter. */
const SPLITS: Query[] = [
  ...['10001', '10002', '10003'].map((zip) => ({ zip })),
  ...[1, 2, 3].map((day) => ({ day })),
  ...[9, 10, 11, 12].map((hour) => ({ hour })),
];

const placesIn = (hits: readonly Hit[]): number[] => hits.map(({ restaurant }) => restaurant).sort();

function withOneOfEach({ name, zipCodes, openingHours }: Restaurant): Restaurant {
  const { day, open } = openingHours[0] ?? { day: 1, open: 9 };
  return { name, zipCodes: zipCodes.slice(0, 1), openingHours: [{ day, open, close: open + 1 }] };
}

/** One restaurant for each of its zip codes and spans of hours. */
function branchesOf({ name, zipCodes, openingHours }: Restaurant): Restaurant[] {
  const spans = openingHours.length === 0 ? [[]] : openingHours.map((hours) => [hours]);
  return zipCodes.flatMap((zip) => spans.map((span) => ({ name, zipCodes: [zip], openingHours: span })));
}

/** What stands at each place after the changes. Once deleted, it stays so. */
function finalOf({ restaurants, changes }: Town): (Restaurant | null)[] {
  return restaurants.map((first, place) =>
    changes.reduce<Restaurant | null>(
      (now, change) => (now && change.place === place ? change.replacement : now),
      first,
    ),
  );
}

/** The branches of what is left, each with the place that it came from. */
function branchesIn(town: Town): { place: number; branch: Restaurant }[] {
  return finalOf(town).flatMap((last, place) =>
    (last ? branchesOf(last) : []).map((branch) => ({ place, branch })),
  );
}

function withEach(town: Town, change: (restaurant: Restaurant) => Restaurant): Town {
  return {
    ...town,
    restaurants: town.restaurants.map(change),
    changes: town.changes.map(({ place, replacement }) => ({
      place,
      replacement: replacement && change(replacement),
    })),
  };
}

/** Relations between one town and another. Each also holds the messages to one another. */
export function messageRelations(run: Run): Relation[] {
  const anyTown = towns(fc.record(FILTERS, { requiredKeys: [] })).map((town): Town => ({
    ...town,
    queries: [{}, ...town.queries],
  }));
  return [
    relation({
      name: 'restaurants with one zip code and one hour are split by each filter',
      source: anyTown.map((town): Town => ({ ...withEach(town, withOneOfEach), queries: [{}] })),
      ...directory(run),
      followUp: (town) => ({ ...town, queries: SPLITS }),
      expect: [
        (source, { output }) => {
          for (const filter of Object.keys(FILTERS))
            assertSame(
              placesIn(output.filter(({ query }) => filter in (SPLITS[query] ?? {}))),
              placesIn(source.output),
            );
        },
        ...HOPS,
      ],
    }),
    relation({
      name: 'a changed restaurant is found just when a new branch of it, with one zip code and one span, would be',
      source: anyTown.map((town): Town => ({
        restaurants: [...town.restaurants, CAFE],
        changes: [
          ...town.changes,
          { place: town.restaurants.length, replacement: { ...CAFE, openingHours: [] } },
        ],
        queries: [...town.queries, ...SPLITS],
      })),
      ...directory(run),
      followUp: (town) => ({
        ...town,
        restaurants: branchesIn(town).map(({ branch }) => branch),
        changes: [],
      }),
      expect: [
        (source, followUp) => {
          const branches = branchesIn(source.input);
          const parents = followUp.output.map(
            ({ query, restaurant }) => `${query} ${branches[restaurant]?.place}`,
          );
          assertSame(
            [...new Set(parents)].sort(),
            source.output.map(({ query, restaurant }) => `${query} ${restaurant}`).sort(),
          );
        },
        ...HOPS,
      ],
    }),
    relation({
      name: 'with the day run backwards, the same restaurants are found',
      source: anyTown,
      ...directory(run),
      followUp: (town) => ({
        ...withEach(town, (restaurant) => ({
          ...restaurant,
          openingHours: restaurant.openingHours.map(({ day, open, close }) => ({
            day,
            open: 24 - close,
            close: 24 - open,
          })),
        })),
        queries: town.queries.map((query) =>
          query.hour === undefined ? query : { ...query, hour: 23 - query.hour },
        ),
      }),
      expect: [equivalence(), ...HOPS],
    }),
    relation({
      name: 'a command for a deleted or unknown restaurant changes nothing, and publishes nothing',
      source: anyTown.map((town): Town => ({
        ...town,
        changes: [...town.changes, { place: 0, replacement: null }],
      })),
      ...directory(run),
      followUp: (town) => ({
        ...town,
        changes: [
          ...town.changes,
          ...[0, 9].flatMap((place) =>
            [town.restaurants[1] ?? null, null].map((replacement) => ({ place, replacement })),
          ),
        ],
      }),
      expect: [equivalence(), sameMessages({ only: { kind: 'event' } }), ...HOPS],
    }),
  ];
}
