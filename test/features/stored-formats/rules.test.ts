import path from 'node:path';
import { loadRules } from 'choreo-rehearsal';
import { story } from '../rules/support/orders';

test('a rule file of version 1 opens', async () => {
  const rules = await loadRules(path.join(__dirname, 'fixtures/rules-1.yaml'));
  expect(rules.map((rule) => rule.check(story('pay, Refund, ship')))).toMatchObject([
    { rule: 'paid first', verdict: 'violated' },
    { rule: 'no gift for the café', verdict: 'satisfied' },
    { rule: 'shipped soon', verdict: 'satisfied' },
  ]);
});
