import { relation, subset, type Relation, type Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { directory, FILTERS, towns } from './town';

/** Relations 2.1 to 2.3 of Luo et al.: a second filter finds nothing new. */
export function publishedRelations(run: Run): Relation[] {
  const narrows = (number: string, first: 'zip' | 'day', second: 'day' | 'hour'): Relation =>
    relation({
      name: `${number} results(${first}) contains results(${first}, ${second})`,
      source: towns(first === 'zip' ? fc.record({ zip: FILTERS.zip }) : fc.record({ day: FILTERS.day })),
      ...directory(run),
      followUp: (town, _source, random) => ({
        ...town,
        queries: town.queries.map((query) => ({
          ...query,
          [second]: second === 'day' ? random.integer(1, 3) : random.integer(9, 14),
        })),
      }),
      expect: subset(),
    });
  return [narrows('2.1', 'zip', 'day'), narrows('2.2', 'zip', 'hour'), narrows('2.3', 'day', 'hour')];
}
