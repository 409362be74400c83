import path from 'node:path';
import type { Run } from 'choreo-rehearsal';
import { call } from '../../common/tests/call';

export const DESCRIPTOR = path.join(__dirname, '..', 'money-transfer.yaml');

export async function open(run: Run, initialBalance: number): Promise<string> {
  const body = { title: 'Savings', initialBalance };
  return (await call<{ accountId: string }>(run, 'accounts', 'openAccount', { body })).accountId;
}

export async function transfer(
  run: Run,
  fromAccountId: string,
  toAccountId: string,
  amount: number,
): Promise<void> {
  await call(run, 'transfers', 'createTransfer', { body: { fromAccountId, toAccountId, amount } });
}

export async function balanceOf(run: Run, id: string): Promise<number> {
  return (await call<{ balance: number }>(run, 'view', 'getAccount', { path: { id } })).balance;
}

export function historyOf(run: Run, id: string): Promise<{ amount: number; state: string }[]> {
  return call(run, 'view', 'getHistory', { path: { id } });
}
