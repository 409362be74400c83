import path from 'node:path';
import { Choreography, loadRules, type Rule, type Run } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { DESCRIPTOR, open, transfer } from './bank';

let rules: Rule[];

beforeAll(async () => {
  rules = await loadRules(path.join(__dirname, '../money-transfer.rules.yaml'));
});

async function enactWith(env: Record<string, string>): Promise<Run> {
  return (await Choreography.load(DESCRIPTOR)).enact({ services: { accounts: { env } } });
}

test('transfers that succeed, are refused and are refunded all keep the rules', async () => {
  await using run = await enactWith({});
  const [payer, payee] = [await open(run, 100), await open(run, 0)];
  await Promise.all([
    transfer(run, payer, payee, 30),
    transfer(run, payer, payee, 500),
    transfer(run, payer, 'unknown', 20),
  ]);

  await expect(run).toSatisfyRule(rules);
});

test('without the refund, the rules say which debit was lost', async () => {
  await using run = await enactWith({ IGNORE_EVENTS: 'FailedCreditRecorded' });
  await transfer(run, await open(run, 100), 'unknown', 30);

  const story = run.trace.snapshot();
  expect(
    rules.map((rule) => rule.check(story)).filter(({ verdict }) => verdict === 'violated'),
  ).toMatchObject([
    { rule: 'no money is lost', violation: { values: { transfer: 'transfer-1', amount: 30 } } },
  ]);
});

test('without deduplication, the monitor stops the test at the second credit', async () => {
  await using run = await enactWith({ DEDUPLICATE: 'no' });
  run.monitor(rules);
  const account = await open(run, 100);
  run.broker().on({ operation: 'DebitRecorded' }).duplicate();

  await expect(transfer(run, account, account, 30)).rejects.toThrow('"a debit is paid out once" is violated');
});
