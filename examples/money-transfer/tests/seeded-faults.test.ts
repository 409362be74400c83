import { Choreography, type Run } from 'choreo-rehearsal';
import { balanceOf, DESCRIPTOR, open, transfer } from './bank';

async function enactWith(env: Record<string, string>): Promise<Run> {
  return (await Choreography.load(DESCRIPTOR)).enact({ services: { accounts: { env } } });
}

test('without the refund, a transfer to an unknown account loses the money', async () => {
  await using run = await enactWith({ IGNORE_EVENTS: 'FailedCreditRecorded' });
  const payer = await open(run, 100);
  await transfer(run, payer, 'unknown', 30);

  expect(await balanceOf(run, payer)).toBe(70);
});

test('without deduplication, a repeated event makes money', async () => {
  await using run = await enactWith({ DEDUPLICATE: 'no' });
  const account = await open(run, 100);
  run.broker().on({ operation: 'DebitRecorded' }).duplicate();
  await transfer(run, account, account, 30);

  expect(await balanceOf(run, account)).toBe(130);
});
