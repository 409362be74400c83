import { difference, relation, swap, type Relation, type Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { newCustomer, order } from '../shop';

export const MONEY = fc.noBias(fc.integer({ min: 1, max: 10_000 })).map((cents) => cents / 100);

/** Relation 3.1 of Luo et al. */
export function publishedRelations(run: Run): Relation[] {
  return [
    relation({
      name: '3.1 swapping the total and the credit limit changes the status',
      source: fc.record({ limit: MONEY, total: MONEY }),
      given: ({ limit, total }) => limit !== total,
      followUp: swap('limit', 'total'),
      run: async ({ limit, total }) => ({ status: await order(run, await newCustomer(run, limit), total) }),
      expect: difference({ in: 'status' }),
    }),
  ];
}
