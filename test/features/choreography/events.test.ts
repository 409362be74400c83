import { MockResponse, never, Service } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { connectAsync } from 'mqtt';
import { choreographyOf } from './relays';

async function start(env: Readonly<Record<string, string>>): Promise<() => Promise<void>> {
  const client = await connectAsync(env.BROKER ?? '');
  client.on('message', (_topic, payload) => client.publish('invoiced', payload));
  await client.subscribeAsync('ordered');
  return () => client.endAsync(true);
}

const billing = new Service({ name: 'billing', start, env: { BROKER: '${events.url}' } });
const run = useChoreography(choreographyOf(['billing', 'ledger'], [billing], { brokers: { events: {} } }));

test('a role with only events is mocked in place, and every event has its sender', async () => {
  run.mock('ledger').returnFor('invoiced', new MockResponse().andPublish('booked', { id: 1 }));

  await run.broker().publish('ordered', { id: 1 });
  await run.trace.waitFor({ operation: 'booked' });

  expect(run).toHaveMessagesInOrder(
    { from: 'test', to: 'billing', operation: 'ordered' },
    { from: 'billing', to: 'ledger', operation: 'invoiced' },
    { from: 'ledger', operation: 'booked', mocked: true },
  );
  expect(run).not.toHaveMessage({ operation: 'refunded' });
});

test("an edge's faults reach events", async () => {
  run.edge('test', 'billing').on({ operation: 'ordered' }).duplicate();

  await run.broker().publish('ordered', { id: 1 });

  expect(await run.trace.waitFor({ operation: 'invoiced' }, { count: 2 })).toHaveLength(2);
});

test('a monitored rule fails a wait as soon as it is violated', async () => {
  using monitor = run.monitor(never({ operation: 'invoiced' }, { name: 'nothing is invoiced' }));

  await run.broker().publish('ordered', { id: 1 });

  await expect(run.trace.waitFor({ operation: 'booked' }, { timeout: 50_000 })).rejects.toThrow(
    'nothing is invoiced',
  );
  expect(() => run.verify()).toThrow('nothing is invoiced');
  expect(monitor.violations).toHaveLength(1);
  await run.reset();
});

test.each([
  ['amqp://127.0.0.1:1', 'amqp://localhost:1/%2f'],
  ['kafka://127.0.0.1:1,127.0.0.1:2', 'kafka://localhost:2'],
])('two brokers that would wait for each other are refused: %s and %s', async (one, other) => {
  const brokers = { events: { url: one }, audit: { url: other } };
  await expect((async () => choreographyOf(['billing'], [billing], { brokers }).enact())()).rejects.toThrow(
    '"audit" is the same broker as "events"',
  );
});
