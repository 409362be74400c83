import { Choreography, exploreFaults, type FaultExploration } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, SETTLE } from '../../common/tests/call';
import { balanceOf, DESCRIPTOR, historyOf, open, transfer } from './bank';

/** A payee is paid, and then deleted. With no fault, nothing needs a refund. */
async function explore(env: Record<string, string>, maxFaults: number): Promise<FaultExploration> {
  await using run = await (await Choreography.load(DESCRIPTOR)).enact({ services: { accounts: { env } } });
  return await exploreFaults({
    observe: run,
    prepare: async () => ({ payer: await open(run, 100), payee: await open(run, 0) }),
    async scenario({ payer, payee }) {
      await transfer(run, payer, payee, 30);
      await call(run, 'accounts', 'deleteAccount', { path: { id: payee } });
    },
    async invariant({ prepared: { payer } }) {
      const [entry] = await historyOf(run, payer);
      expect(await balanceOf(run, payer)).toBe(entry?.state === 'COMPLETED' ? 70 : 100);
    },
    // The services rely on their broker to lose nothing, so no event is made to fail.
    faults: ['delay', 'duplicate'],
    maxFaults,
    delay: 30_000,
    settle: SETTLE,
  });
}

test('the payer pays only for a completed transfer, whichever event is late or comes twice', async () => {
  await expect(await explore({}, 1)).toHold();
});

test('a missing refund is found', async () => {
  const { counterexample } = await explore({ IGNORE_EVENTS: 'FailedCreditRecorded' }, 2);

  expect(counterexample?.faults).toMatchObject([
    { fault: 'delay', message: { operation: 'MoneyTransferCreated' } },
  ]);
  expect(counterexample?.trace).toHaveMessage({ operation: 'FailedCreditRecorded' });
});
