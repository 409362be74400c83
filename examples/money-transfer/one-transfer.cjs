// A scenario for `rehearsal infer`: two new accounts, and one transfer between them.
const fc = require('choreo-rehearsal/fast-check');
const { flip, scale, shift } = require('choreo-rehearsal');

const money = (most) => fc.integer({ min: 100, max: most * 100 }).map((cents) => cents / 100);

module.exports = {
  inputs: fc.noBias(
    fc.record({ payer: money(200), payee: money(200), amount: money(120), payeeLeaves: fc.boolean() }),
  ),

  async run({ payer, payee, amount, payeeLeaves }, run) {
    async function call(role, operation, input) {
      const { body } = await run.client(role).request(operation, input);
      await run.settled({ quietFor: 0 });
      return body.value;
    }
    const open = async (initialBalance) =>
      (await call('accounts', 'openAccount', { body: { title: 'Savings', initialBalance } })).accountId;
    const balanceOf = async (id) => (await call('view', 'getAccount', { path: { id } })).balance ?? 0;

    const [fromAccountId, toAccountId] = [await open(payer), await open(payee)];
    if (payeeLeaves) await call('accounts', 'deleteAccount', { path: { id: toAccountId } });
    await call('transfers', 'createTransfer', { body: { fromAccountId, toAccountId, amount } });
    return { payer: await balanceOf(fromAccountId), payee: await balanceOf(toAccountId) };
  },

  transformations: {
    'a larger amount': shift('amount', 25),
    'twice the money': scale(['payer', 'payee', 'amount'], 2),
    'the payee stays or leaves': flip('payeeLeaves'),
  },
};
