import { rabbitmqctl } from '../../setup/rabbitmqctl';
import { throughBroker } from '../route';
import { differenceIn, expectNoDifference, seeds, TIME_LIMIT, type Subject } from '../search';
import { AmqplibClient } from './amqplib-client';
import { generate } from './generate';
import { PikaClient } from './pika-client';
import { POLICIES, type Action, type Client } from './program';
import { run } from './run';

const pika = new PikaClient();
const subjectOf = (client: Client): Subject<Action> => ({
  generate,
  run: (program, route, seen) => run(client, program, route, seen),
});

// They stay, since they match the names of no other test.
beforeAll(async () => {
  for (const [queue, policy] of Object.entries(POLICIES))
    await rabbitmqctl('set_policy', '--apply-to', 'queues', queue, `^${queue}$`, JSON.stringify(policy));
});
afterAll(() => pika.stop());

describe.each([
  ['amqplib', new AmqplibClient(), 0],
  ['pika', pika, 1],
])('%s', (_, client, parity) => {
  const subject = subjectOf(client);

  // Each client has programs of its own, so that the same time covers twice as many.
  test.each(seeds(25))(
    'sees no difference in program %i',
    (seed) => expectNoDifference({ ...subject, generate: () => generate(2 * seed + parity) }, seed),
    TIME_LIMIT,
  );

  test('does see an event that a fault has changed', async () => {
    const program: Action[] = [
      {
        on: 'a1',
        do: 'publish',
        messages: [{ exchange: '', key: 'd.lost', label: 'm', mandatory: true, properties: {} }],
      },
    ];
    const route = throughBroker((broker) => broker.on({ from: 'a' }).misroute('d.elsewhere'));
    expect(await differenceIn(subject, program, route)).toMatch(/saw something else.*d\.elsewhere/s);
  });
});
