import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { eventually, MockResponse, never, respondsTo, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { runJest } from '../../support/run-jest';
import { MILK, PATIENTLY, StoreRig } from '../../support/store-rig';
import { paidFirst, story } from './support/orders';

const rig = new StoreRig();
const ordersFollow = respondsTo({ operation: 'order' }, { operation: 'getPrice' }, { name: 'orders follow' });

test('on a closed trace it answers at once', () => {
  void expect(story('pay, ship')).toSatisfyRule([paidFirst, never({ operation: 'refund' })]);
  void expect(story('ship')).not.toSatisfyRule(paidFirst);
  expect(() => expect(story('ship')).toSatisfyRule(paidFirst)).toThrow('Rule "paid first" is violated.');
  expect(() => expect(story('pay, ship')).not.toSatisfyRule(paidFirst)).toThrow('Expected a violation.');
});

test('a vacuous rule fails, negated or not, unless it is allowed', async () => {
  expect(() => expect(story('pay')).toSatisfyRule(paidFirst)).toThrow('pass { allowVacuous: true }');
  expect(() => expect(story('pay')).not.toSatisfyRule(paidFirst)).toThrow('is vacuous');
  await expect(story('pay')).toSatisfyRule(paidFirst, { allowVacuous: true });
});

test('a pending rule is waited for, and never passes', async () => {
  const store = await rig.mock({ fallback: 'sample' });
  store.returnFor('getPrice', new MockResponse().replyWith({ price: 1 }));
  const client = rig.client(store);
  await client.request('getPrice', 'milk');

  const hurried = { timeout: 20, allowVacuous: true };
  await expect(expect(store).toSatisfyRule(ordersFollow, hurried)).rejects.toThrow(
    /is pending[^]*Waited 20 ms/,
  );
  await expect(expect(store).not.toSatisfyRule(ordersFollow, hurried)).rejects.toThrow('is pending');

  const waiting = expect(store).toSatisfyRule(ordersFollow, PATIENTLY);
  await client.request('order', { customer: 'c1', lines: MILK });
  await waiting;
});

test('a missing await does not let a pending rule pass', async () => {
  const [outcome] = await runJest(path.join(__dirname, 'fixtures/forgotten-await'));
  expect(outcome?.status).toBe('failed');
  expect(outcome?.failure).toMatch(/Is an await missing\?|is pending/);
});

test('a trace file that was cut off proves nothing', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'rules-'));
  const file = path.join(folder, 'cut.jsonl');
  await story('pay, ship, ship 2').save(file);
  writeFileSync(file, readFileSync(file, 'utf8').split('"orderId":2')[0] ?? '');
  const trace = await Trace.load(file).finally(() => rmSync(folder, { recursive: true }));
  expect(() => expect(trace).toSatisfyRule(paidFirst)).toThrow('cut off');
});

test('it refuses what is no trace, no rule or no option', () => {
  expect(() => expect([]).toSatisfyRule(paidFirst)).toThrow('toSatisfyRule needs a trace');
  expect(() => expect(story('')).toSatisfyRule([])).toThrow('the list is empty');
  expect(() => expect(story('')).toSatisfyRule(Promise.resolve([]) as never)).toThrow('await loadRules()');
  expect(() => expect(story('')).toSatisfyRule(eventually(true), { allowVacous: true } as object)).toThrow(
    'allowVacuous',
  );
});
