import path from 'node:path';
import { analyseRules, loadRules, MockResponse, type Rule } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { buy, DESCRIPTOR } from '../market';

const run = useChoreography(DESCRIPTOR);
let rules: Rule[];

beforeAll(async () => {
  rules = await loadRules(path.join(__dirname, '../../future-market.rules.yaml'));
  // From here on, a violation fails the test in which it happens, at that moment.
  run.monitor(rules);
});

test('purchases that run at once each keep the rules', async () => {
  await Promise.all([buy(run, ['milk', 'coffee']), buy(run, ['bread']), buy(run, ['apples'])]);

  await expect(run).toSatisfyRule(rules);
});

test('nothing ships when the bank declines', async () => {
  run.mock('bank').returnFor('pay', new MockResponse().replyWithFault(402, { reason: 'no funds' }));

  await expect(buy(run, ['milk'])).rejects.toThrow('declined');

  await expect(run).toSatisfyRule(rules, { allowVacuous: true });
});

test('no rule stands in the way of another', () => {
  expect(analyseRules(rules).triggerable().holds).toBe(true);
});
