import { equality, relation, type Relation, type Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { rounded } from '../../../common/money';
import { SETTLE } from '../../../common/tests/call';
import { bodyOf, carried, eventOf } from '../../../common/tests/carried';
import { newCustomer, order } from '../shop';
import { MONEY } from './published';

/** One customer's orders. Without a limit, the customer is unknown. */
interface Shopping {
  readonly limit?: number | undefined;
  readonly totals: readonly number[];
}

const SHOPPING: fc.Arbitrary<Shopping> = fc.record({
  limit: MONEY.map((amount) => rounded(amount + 50)),
  totals: fc.array(MONEY, { minLength: 4, maxLength: 5 }),
});

const STATUSES: Record<string, string> = { CreditReserved: 'APPROVED', CreditReservationFailed: 'REJECTED' };

/** What must hold between the messages of any execution. None of it knows whether credit should be given. */
const HOPS = [
  carried(
    [{ operation: 'createOrder', status: 202 }, (reply) => ({ ...bodyOf(reply), ...bodyOf(reply.answers) })],
    [
      { operation: 'ReserveCredit' },
      (event) => ({ orderId: eventOf(event).correlationId, ...eventOf(event).data }),
    ],
    [{ operation: 'getOrder', status: 200 }, (reply) => ({ ...bodyOf(reply), status: undefined })],
  ),
  carried(
    [
      { from: 'customers', kind: 'event' },
      (event) => [eventOf(event).correlationId, STATUSES[event.operation ?? '']],
    ],
    [{ operation: 'getOrder', status: 200 }, (reply) => [bodyOf(reply).orderId, bodyOf(reply).status]],
  ),
];

const sumOf = (amounts: readonly number[]): number =>
  rounded(amounts.reduce((sum, amount) => sum + amount, 0));

/** Relations between one customer's orders and another's. Each also holds the messages to one another. */
export function messageRelations(run: Run): Relation[] {
  const shop = {
    source: SHOPPING,
    observe: run,
    settle: SETTLE,
    reset: () => run.reset(),
    async run({ limit, totals }: Shopping): Promise<string[]> {
      const customer = limit === undefined ? 'nobody' : await newCustomer(run, limit);
      const statuses: string[] = [];
      for (const total of totals) statuses.push(await order(run, customer, total));
      return statuses;
    },
  };
  const approvedIn = ({ totals }: Shopping, statuses: readonly string[]): number =>
    sumOf(totals.filter((_, place) => statuses[place] === 'APPROVED'));
  return [
    relation({
      name: 'a limit of just what was approved approves the same orders',
      ...shop,
      followUp: (shopping, { output }) => ({ ...shopping, limit: approvedIn(shopping, output) }),
      expect: [equality(), ...HOPS],
    }),
    relation({
      name: 'what the first order uses up is like a lower limit',
      ...shop,
      followUp: ({ limit = 0, totals }, { output }) => ({
        limit: rounded(limit - approvedIn({ totals: totals.slice(0, 1) }, output)),
        totals: totals.slice(1),
      }),
      expect: [equality({ map: (statuses: string[]) => statuses.slice(1) }), ...HOPS],
    }),
    relation({
      name: 'an unknown customer is like one with no credit',
      ...shop,
      source: SHOPPING.map((shopping): Shopping => ({ ...shopping, limit: 0 })),
      followUp: ({ totals }) => ({ totals }),
      expect: [equality(), ...HOPS],
    }),
  ];
}
