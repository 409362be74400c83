import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Choreography, Role, Service } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { BILLING, order } from '../../features/kafka/choreography/shop';
import { usePodman } from './containers-engine';
import { scratchFolder } from './programs';

const { composeV2, image } = usePodman();
const folder = scratchFolder();
const KAFKAJS = path.dirname(require.resolve('kafkajs'));
const CREATE_TOPIC = `const admin = new (require('kafkajs').Kafka)({ brokers: ['kafka:29092'] }).admin();
admin.createTopics({ topics: [{ topic: 'orders', numPartitions: 2 }] }).then(() => admin.disconnect())`;

function container(command: string[], more: object = {}): object {
  const binds = {
    '/usr': '/usr',
    '/node': process.execPath,
    '/billing.cjs': BILLING,
    '/node_modules/kafkajs': KAFKAJS,
  };
  const volumes = Object.entries(binds).map(([inside, outside]) => `${outside}:${inside}:ro`);
  return { image, pull_policy: 'never', volumes, command: ['/node', ...command], ...more };
}

test("containers stay at their own taps of the embedded Kafka, which takes a container's place", async () => {
  const file = path.join(folder, 'compose.yaml');
  const depends_on = { topics: { condition: 'service_completed_successfully' } };
  const services = {
    kafka: { image: 'kafka.invalid/kafka', pull_policy: 'never' },
    topics: container(['-e', CREATE_TOPIC], { depends_on: ['kafka'] }),
    fixed: container(['/billing.cjs'], { depends_on, environment: { GROUP: 'a', BROKERS: 'kafka:29092' } }),
    told: container(['/billing.cjs'], { depends_on, environment: { GROUP: 'b' } }),
  };
  writeFileSync(file, JSON.stringify({ services }));
  const ready = { output: 'running' };

  await using run = await new Choreography({
    compose: { files: [file], command: [composeV2] },
    roles: ['shop', 'fixed', 'told'].map((name) => new Role(name)),
    services: [
      new Service({ name: 'fixed', container: 'fixed', ready }),
      new Service({
        name: 'told',
        container: 'told',
        ready,
        env: { BROKERS: '${kafka.host}:${kafka.port}' },
      }),
    ],
    brokers: { kafka: { protocol: 'kafka', address: 'kafka:29092' } },
  }).enact();
  const { deliveries } = await order(run, 1, 2, 1);

  expect(deliveries.map(({ to, group }) => `${to} in ${group}`).sort()).toEqual(['fixed in a', 'told in b']);
  for (const from of ['fixed', 'told']) expect(run).toHaveMessage({ from, operation: 'payments' });
  run.verify();
});
