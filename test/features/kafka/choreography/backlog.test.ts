import { Broker, Choreography, Role, Service, type Run } from 'choreo-rehearsal';
import { PATIENTLY } from '../../../support/test-broker';
import { BILLING, order } from './shop';

let kafka: Broker;

/** An embedded broker stands for the user's own. */
beforeEach(async () => {
  kafka = await new Broker({ protocol: 'kafka' }).start();
  for (const id of [1, 2, 3]) await kafka.publish('orders', { id, items: 1 });
});
afterEach(() => kafka.stop());

async function enact(WORK: string): Promise<Run> {
  const { start } = (await import(BILLING)) as Required<Pick<Service['options'], 'start'>>;
  const env = { BROKERS: '${events.host}:${events.port}', EARLIEST: 'yes', WORK };
  return new Choreography({
    roles: [new Role('shop'), new Role('billing')],
    services: [new Service({ name: 'billing', start, env })],
    brokers: { events: { url: kafka.url, ...PATIENTLY } },
  }).enact();
}

test("what a service makes of the records that waited at the user's Kafka is no part of a test", async () => {
  await using run = await enact('150');

  await order(run, 4);

  expect(run.trace.messages.map(({ url, body }) => [url, body?.value])).toEqual([
    ['orders', { id: 4, items: 2 }],
    ['payments', { id: 4, cents: 500 }],
  ]);
});
