import type { Run } from 'choreo-rehearsal';
import fc from 'choreo-rehearsal/fast-check';
import { attempt } from '../../../common/tests/call';
import { open, transfer } from '../bank';

/** Accounts are named by their place. A place that has no account stands for an unknown one. */
export interface Payment {
  readonly from: number;
  readonly to: number;
  readonly amount: number;
}

/** A day at the bank: accounts are opened, some are deleted, and then come the payments. */
export interface Day {
  readonly balances: readonly number[];
  readonly deleted: readonly number[];
  readonly payments: readonly Payment[];
}

export const NOBODY = 9;

const money = (min: number, max: number): fc.Arbitrary<number> =>
  fc.integer({ min: min * 100, max: max * 100 }).map((cents) => cents / 100);

export function days(
  payers: readonly number[],
  payees: readonly number[],
  deleted: number[] = [],
): fc.Arbitrary<Day> {
  const payment = fc.record({
    from: fc.constantFrom(...payers),
    to: fc.constantFrom(...payees),
    amount: money(1, 80),
  });
  return fc.noBias(
    fc.record({
      balances: fc.array(money(0, 200), { minLength: 3, maxLength: 3 }),
      deleted: fc.constant(deleted),
      payments: fc.array(payment, { minLength: 5, maxLength: 6 }),
    }),
  );
}

/** Gives the accounts' ids. */
export async function openAccounts(run: Run, { balances, deleted }: Day): Promise<string[]> {
  const ids: string[] = [];
  for (const balance of balances) ids.push(await open(run, balance));
  for (const place of deleted)
    await attempt(run, 'accounts', 'deleteAccount', { path: { id: ids[place] ?? 'nobody' } });
  return ids;
}

export async function pay(run: Run, { payments }: Day, ids: readonly string[]): Promise<void> {
  for (const { from, to, amount } of payments)
    await transfer(run, ids[from] ?? 'nobody', ids[to] ?? 'nobody', amount);
}
