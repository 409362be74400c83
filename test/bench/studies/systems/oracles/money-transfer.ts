import assert from 'node:assert/strict';
import type { Run } from 'choreo-rehearsal';
import fc from 'fast-check';
import { asSent, checkNewId, drawn, replyOf, SELDOM, type RandomTest } from './random-test';

const UNKNOWN = 'nobody';
const PARTY = fc.oneof({ arbitrary: fc.nat(2), weight: 7 }, { arbitrary: fc.constant(-1), weight: 1 });
const ACCOUNT = fc.record({
  title: fc.constantFrom('Savings', 'Rent', 'Holiday'),
  cents: fc.oneof({ arbitrary: fc.nat(20_000), weight: 7 }, { arbitrary: fc.constant(0), weight: 1 }),
  hasFraction: SELDOM,
});
const TRANSFER = fc.record({
  from: PARTY,
  to: PARTY,
  cents: fc.integer({ min: 1, max: 8000 }),
  /** Asks for the payer's whole balance plus this, to stand on the boundary. */
  beyondBalance: fc.constantFrom(undefined, undefined, undefined, 0, 1),
  hasFraction: SELDOM,
});
const STEP = fc.oneof(
  { arbitrary: TRANSFER, weight: 3 },
  { arbitrary: fc.record({ close: PARTY }), weight: 1 },
);
const SCRIPT = fc.record({
  accounts: fc.array(ACCOUNT, { minLength: 3, maxLength: 3 }),
  steps: fc.array(STEP, { minLength: 5, maxLength: 8 }),
});

type Drawn<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;

interface Entry {
  readonly transferId: string;
  readonly fromAccountId: string;
  readonly toAccountId: string;
  readonly amount: number;
  readonly state: string;
}

/** A ledger in whole cents, with no events, and the calls that hold the system to it. */
class Ledger {
  readonly ids: string[] = [];
  readonly #open = new Map<string, { title: string; cents: number }>();
  readonly #entries: Entry[] = [];

  constructor(private readonly run: Run) {}

  async open({ title, cents, hasFraction }: Drawn<typeof ACCOUNT>): Promise<void> {
    const body = { title, initialBalance: asSent(cents, hasFraction) };
    const reply = await replyOf<{ accountId: string }>(this.run, ['accounts', 'openAccount'], { body }, 201);
    this.ids.push(checkNewId(reply.accountId, this.ids));
    this.#open.set(reply.accountId, { title, cents });
  }

  /** Reads the account first, since afterwards nobody can. */
  async close(id: string): Promise<void> {
    await this.audit(id);
    const status = this.#open.delete(id) ? 204 : 404;
    await replyOf(this.run, ['accounts', 'deleteAccount'], { path: { id } }, status);
  }

  async transfer(step: Drawn<typeof TRANSFER>): Promise<void> {
    const [fromAccountId, toAccountId] = [this.ids[step.from] ?? UNKNOWN, this.ids[step.to] ?? UNKNOWN];
    const [payer, payee] = [this.#open.get(fromAccountId), this.#open.get(toAccountId)];
    const isOnBoundary = payer !== undefined && step.beyondBalance !== undefined;
    const cents = isOnBoundary ? Math.max(1, payer.cents + (step.beyondBalance ?? 0)) : step.cents;
    const body = { fromAccountId, toAccountId, amount: asSent(cents, step.hasFraction) };
    const reply = await replyOf<{ transferId: string }>(
      this.run,
      ['transfers', 'createTransfer'],
      { body },
      202,
    );
    const transferId = checkNewId(
      reply.transferId,
      this.#entries.map((entry) => entry.transferId),
    );
    const state = !payer || payer.cents < cents ? 'FAILED' : payee ? 'COMPLETED' : 'REFUNDED';
    this.#entries.push({ transferId, fromAccountId, toAccountId, amount: cents / 100, state });
    if (state !== 'COMPLETED' || !payer || !payee) return;
    payer.cents -= cents;
    payee.cents += cents;
  }

  async audit(id: string): Promise<void> {
    const account = this.#open.get(id);
    const read = (operation: string): Promise<unknown> =>
      replyOf(this.run, ['view', operation], { path: { id } }, account ? 200 : 404);
    const [shown, history] = [await read('getAccount'), await read('getHistory')];
    if (account === undefined) return;
    assert.deepEqual(shown, { accountId: id, title: account.title, balance: account.cents / 100 });
    assert.deepEqual(
      history,
      this.#entries.filter((one) => one.fromAccountId === id || one.toAccountId === id),
    );
  }
}

export const moneyTransferTest: RandomTest = async (run, seed) => {
  const { accounts, steps } = drawn(SCRIPT, seed);
  const ledger = new Ledger(run);
  for (const account of accounts) await ledger.open(account);
  for (const step of steps) {
    await ('close' in step ? ledger.close(ledger.ids[step.close] ?? UNKNOWN) : ledger.transfer(step));
  }
  for (const id of ledger.ids) await ledger.audit(id);
};
