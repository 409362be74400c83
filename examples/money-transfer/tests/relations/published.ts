import { conserved, decreases, increases, relation, type Relation, type Run } from 'choreo-rehearsal';
import { SETTLE } from '../../../common/tests/call';
import { balanceOf } from '../bank';
import { days, NOBODY, openAccounts, pay, type Day } from './day';

/** Relations 1.1 to 1.3 of Luo et al. Each compares the balances before and after some transfers. */
export function publishedRelations(run: Run): Relation[] {
  const bank = {
    observe: run,
    settle: SETTLE,
    reset: () => run.reset(),
    prepare: (day: Day) => openAccounts(run, day),
    run: (day: Day, ids: string[]) => pay(run, day, ids),
  };
  const balancesAt =
    (...places: number[]) =>
    (_day: Day, ids: string[]) =>
      Promise.all(places.map((place) => balanceOf(run, ids[place] ?? '')));
  // No account is on both sides, and the first transfer has the funds to be accepted.
  const oneWay = {
    source: days([0, 1], [2]),
    given: ({ balances, payments: [first] }: Day) =>
      first !== undefined && first.amount <= (balances[first.from] ?? 0),
  };
  return [
    relation({
      name: '1.1 the sum of all balances stays the same',
      source: days([0, 1, 2], [0, 1, 2, NOBODY]),
      ...bank,
      state: balancesAt(0, 1, 2),
      expect: conserved(),
    }),
    relation({
      name: "1.2 the creditors' sum rises",
      ...oneWay,
      ...bank,
      state: balancesAt(2),
      expect: increases({ strictly: true }),
    }),
    relation({
      name: "1.3 the debtors' sum falls",
      ...oneWay,
      ...bank,
      state: balancesAt(0, 1),
      expect: decreases({ strictly: true }),
    }),
  ];
}
