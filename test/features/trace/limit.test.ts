import path from 'node:path';
import { loadModel, never, RuleMonitor, toMermaid, Trace, type WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, PATIENTLY, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const RESTOCK = { operation: 'restock' };
const noRestock = never(RESTOCK);
const scratchFile = (): string => rig.files({ 'trace.jsonl': '' });

/** Fills the trace, and then makes the one call that every check below would have to see. */
async function overflow(mock: WSMock): Promise<void> {
  const client = rig.client(mock, PATIENTLY);
  await client.request('getPrice', 'milk');
  await client.request('restock', 'milk', 1);
}

const smallMock = (): Promise<WSMock> =>
  rig.mock({ fallback: 'sample', trace: new Trace({ maxMessages: 2 }) });

test.each<[string, (trace: Trace) => unknown]>([
  ['an absence', (trace) => expect(trace).not.toHaveMessage(RESTOCK)],
  ['a count', (trace) => expect(trace).toHaveMessage({}, 1)],
  ['an order', (trace) => expect(trace).not.toHaveMessagesInOrder({ operation: 'getPrice' }, RESTOCK)],
  ['validity', (trace) => expect(trace).toBeValid()],
  ['a rule', (trace) => noRestock.check(trace)],
  [
    'a model',
    async (trace) =>
      (await loadModel(path.join(__dirname, '../choreography/fixtures/orders.bpmn'))).check(trace),
  ],
  ['a copy', (trace) => trace.snapshot()],
  ['its conversations', (trace) => trace.conversations()],
  ['a file', (trace) => trace.save(scratchFile())],
  ['a diagram', (trace) => toMermaid(trace)],
  ['quiet', (trace) => trace.settled(PATIENTLY)],
])('a trace past its limit does not vouch for %s', async (_what, check) => {
  const mock = await smallMock();
  await overflow(mock);

  expect((await failureOf(() => check(mock.trace))).message).toContain('passed its limit of 2 messages');
});

test('a wait and a monitor that began earlier fail as soon as the limit is passed', async () => {
  const mock = await smallMock();
  using monitor = new RuleMonitor(mock.trace, noRestock);
  const waiting = failureOf(mock.trace.waitFor(RESTOCK, { timeout: 3_600_000 }));

  await overflow(mock);

  expect((await waiting).message).toContain('passed its limit');
  await expect(monitor.verify()).rejects.toThrow('passed its limit');
  mock.reset();
  expect(mock.trace.length).toBe(0);
});
