import path from 'node:path';
import {
  assertRole,
  Choreography,
  exploreFaults,
  injectMutant,
  messageMutants,
  MockResponse,
  Service,
  Trace,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { useFolder } from '../../report/reported-run';
import { order, paymentsIn, SETTLE, SHOP } from './shop';

const run = useChoreography(SHOP);
const folder = useFolder();

function openLedger(): void {
  run.eventMock('ledger').returnFor('payments', new MockResponse().optional());
}

test("a model follows the conversation by the records' headers, and blames a second payment", async () => {
  openLedger();
  await Promise.all([order(run, 1), order(run, 2)]);
  expect(run.trace.conversations().map(({ length }) => length)).toEqual([2, 2]);
  expect(run).toConformTo(run.model);

  run.broker().on({ to: 'billing' }).duplicate();
  await order(run, 3);
  expect(run.model?.check(run)).toMatchObject({ verdict: 'deviates', deviation: { blame: 'billing' } });
});

test.each(['rehearsal', 'otlp'] as const)(
  'a trace that is saved in the format %s conforms as it did',
  async (format) => {
    openLedger();
    await order(run, 1);
    const file = path.join(folder, `${format}.jsonl`);
    await run.trace.save(file, { format });

    const loaded = await Trace.load(file);

    expect(loaded.conversations().map(({ length }) => length)).toEqual([2]);
    expect(loaded).toHaveMessagesInOrder({ from: 'shop', to: 'billing' }, { from: 'billing', to: 'ledger' });
    expect(loaded).toConformTo(run.model);
  },
);

test("each mutant of a service's record strikes, and leaves its key", async () => {
  await order(run, 1);
  const seen: Record<string, unknown> = {};
  for (const mutant of messageMutants(run).filter(({ message }) => message.from === 'billing')) {
    await run.reset();
    const injection = injectMutant(run, mutant);
    await order(run, 1);
    injection.remove();
    const sent = run.trace.messages.filter(({ from }) => from === 'billing');
    seen[mutant.id.replace('billing pay event: ', '')] = sent.map(({ url, key, body }) => [
      url,
      key,
      body?.value,
    ]);
  }

  const payment = (id: number, cents: number, topic = 'payments'): unknown => [
    topic,
    'order-1',
    { id, cents },
  ];
  expect(seen).toEqual({
    omit: [],
    duplicate: [payment(1, 500), payment(1, 500)],
    misroute: [payment(1, 500, 'misrouted-payments')],
    'change id': [payment(2, 500)],
    'change cents': [payment(1, 501)],
    'swap id and cents': [payment(500, 1)],
  });
});

test('an exploration finds the duplicate that is charged twice', async () => {
  const { counterexample } = await exploreFaults({
    observe: run,
    scenario: () => order(run, 1),
    invariant: () => expect(paymentsIn(run).length).toBeLessThan(2),
    settle: SETTLE,
  });

  expect(counterexample?.faults).toMatchObject([{ fault: 'duplicate', message: { operation: 'order' } }]);
});

test.each([
  ['invalid event', 'does not fit its contract'],
  ['deaf', 'order'],
])('a service with the fault "%s" does not play its role', async (FAULT, finding) => {
  const choreography = await Choreography.load(SHOP);
  const { options } = choreography.service('billing');
  const service = new Service({ ...options, env: { ...options.env, FAULT } });

  await expect(
    assertRole(choreography.role('billing'), service, { choreography, events: { timeout: 300 } }),
  ).rejects.toThrow(finding);
});
