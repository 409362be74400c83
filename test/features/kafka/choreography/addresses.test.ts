import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Broker, Choreography, Role, Service, type BrokerDescription } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useBystander } from '../../addresses/system';
import { useFolder } from '../../report/reported-run';
import { BILLING, order } from './shop';

const stranger = useBystander();
const folder = useFolder();

function dialling(addresses: Record<string, string>, cwd?: string, url?: string): Choreography {
  const events: BrokerDescription = {
    protocol: 'kafka',
    url,
    isolate: url ? false : undefined,
    address: Object.values(addresses),
  };
  const services = Object.entries(addresses).map(
    ([name, BROKERS]) =>
      new Service({
        ...{ name, cwd, command: [process.execPath, BILLING], ready: { output: 'running' } },
        env: { BROKERS, GROUP: name },
      }),
  );
  return new Choreography({
    roles: ['shop', ...Object.keys(addresses)].map((name) => new Role(name)),
    services,
    brokers: { events },
  });
}

test('unchanged clients are led from fixed addresses, and told apart', async () => {
  await using run = await dialling({ near: `localhost:${stranger.port}`, far: 'kafka.test:9092' }).enact();

  const { deliveries } = await order(run, 1);

  expect(deliveries.map(({ to, group }) => `${to} in ${group}`).sort()).toEqual([
    'far in far',
    'near in near',
  ]);
  for (const from of ['near', 'far']) expect(run).toHaveMessage({ from, operation: 'payments' });
  run.verify();
});

test("a service with an addon of librdkafka is not started beside somebody's Kafka", async () => {
  writeFileSync(path.join(folder, 'package.json'), '{ "dependencies": { "node-rdkafka": "3" } }');

  await expect(dialling({ near: `localhost:${stranger.port}` }, folder).enact()).rejects.toThrow(
    '"near" could reach it unrecorded: it depends on an addon with librdkafka',
  );
});

test("nor beside the run's own, if that listens at the address", async () => {
  writeFileSync(
    path.join(folder, 'package.json'),
    '{ "dependencies": { "@confluentinc/kafka-javascript": "1" } }',
  );
  await using own = await new Broker({ protocol: 'kafka' }).start();

  await expect(dialling({ near: new URL(own.url).host }, folder, own.url).enact()).rejects.toThrow(
    '"near" could reach it unrecorded',
  );
});

test('a fixed address with TLS is refused, with what to write', () => {
  expect(() => dialling({ near: 'kafkas://shop:secret@kafka.test:9093' })).toThrow(
    "brokers.events.address: a broker's fixed address takes no TLS. Write only kafka.test:9093,",
  );
});

test('a protocol that no embedded broker speaks is refused at its place', async () => {
  const choreography = new Choreography({
    roles: [new Role('shop')],
    brokers: { events: { protocol: 'kafak' } },
  });

  await expect(choreography.enact()).rejects.toThrow(/brokers\.events.*kafak/s);
});
