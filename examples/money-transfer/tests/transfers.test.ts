import type { RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { call } from '../../common/tests/call';
import { balanceOf, DESCRIPTOR, historyOf, open, transfer } from './bank';

const run = useChoreography(DESCRIPTOR);
let payer: string;
let payee: string;

beforeEach(async () => {
  payer = await open(run, 100);
  payee = await open(run, 0.1);
});

async function balances(): Promise<number[]> {
  return [await balanceOf(run, payer), await balanceOf(run, payee)];
}

test('a transfer is debited, and then credited', async () => {
  await transfer(run, payer, payee, 30.2);

  expect(await balances()).toEqual([69.8, 30.3]);
  expect(await historyOf(run, payee)).toMatchObject([{ amount: 30.2, state: 'COMPLETED' }]);
  expect(run).toHaveMessagesInOrder(
    { from: 'transfers', to: 'accounts', operation: 'MoneyTransferCreated' },
    { from: 'accounts', to: 'transfers', operation: 'AccountDebited' },
    { from: 'transfers', to: 'accounts', operation: 'DebitRecorded' },
    { from: 'accounts', to: 'transfers', operation: 'AccountCredited' },
    { from: 'transfers', to: 'view', operation: 'CreditRecorded' },
  );
});

test('an account can be emptied, but not overdrawn', async () => {
  await transfer(run, payer, payee, 100.01);
  await transfer(run, payer, payee, 100);

  expect(await balances()).toEqual([0, 100.1]);
  expect(await historyOf(run, payer)).toMatchObject([{ state: 'FAILED' }, { state: 'COMPLETED' }]);
});

test('a transfer is refunded if its payee is deleted while the money is on its way', async () => {
  const credit = run.edge('transfers', 'accounts').on({ operation: 'DebitRecorded' }).hold();
  const transferring = transfer(run, payer, payee, 30);
  await credit.fired({ timeout: 30_000 });
  await run.client<RSClient>('accounts').request('deleteAccount', { path: { id: payee } });
  credit.release();
  await transferring;

  expect(await balanceOf(run, payer)).toBe(100);
  expect(await historyOf(run, payer)).toMatchObject([{ state: 'REFUNDED' }]);
  await expect(call(run, 'view', 'getAccount', { path: { id: payee } })).rejects.toThrow(/\b404\b/);
});

test('money moves once, though every event comes twice', async () => {
  run.broker().on({ kind: 'event' }).duplicate();
  await transfer(run, payer, payee, 30);

  expect(await balances()).toEqual([70, 30.1]);
});

test('transfers that run at once stay apart in the trace', async () => {
  await Promise.all([1, 2, 3, 4, 5].map((amount) => transfer(run, payer, payee, amount)));

  const sagas = run.trace.filter({ body: { correlationId: /^transfer/ } }).conversations();
  expect(sagas.map(({ length }) => length)).toEqual([5, 5, 5, 5, 5]);
  expect(await balances()).toEqual([85, 15.1]);
});
