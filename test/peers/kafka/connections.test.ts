import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Broker } from 'choreo-rehearsal';
import type { Settings } from './clients/settings';
import { LIBRARIES, type Clients } from './clients/use-libraries';
import { KAFKA, unique } from './setup/cluster';
import { brokerOn, settle, useStage } from './setup/use-stage';

const { libraries, open } = useStage();
const { username, password } = KAFKA.login;

/** Sends a record to each of two partitions in a transaction, and reads and commits them. The clients stay connected. */
async function trade(
  clients: Clients,
  urlFor: (role: string) => Promise<string>,
  topic: string,
  login: Settings = {},
) {
  const [shop, bank] = await Promise.all([
    clients.producer(await urlFor('shop'), { ...login, 'transactional.id': unique('shop') }),
    clients.consumer(await urlFor('bank'), unique('bank'), [topic], login),
  ]);
  await shop.begin();
  await shop.send(
    topic,
    [0, 1].map((partition) => ({ partition, value: `m${partition}` })),
  );
  await shop.commit();
  expect((await bank.take(2)).map(({ value }) => value).sort()).toEqual(['m0', 'm1']);
  await bank.commit();
}

async function expectTheTrade(broker: Broker): Promise<void> {
  await settle(broker);
  const event = { from: 'shop', offset: 0, outcome: 'acknowledged', deliveries: [{ to: 'bank' }] };
  expect(broker.trace.messages).toMatchObject([event, event]);
}

/** Which of Kafka's own ports the library's process is connected to. */
function brokersReachedBy({ driver }: Clients): number[] {
  const listing = execFileSync('lsof', ['-a', '-nP', '-p', `${driver.pid}`, '-iTCP', '-Fn'], {
    encoding: 'utf8',
  });
  return KAFKA.ports.PLAINTEXT.filter((port) => listing.includes(`->127.0.0.1:${port}\n`));
}

describe.each(LIBRARIES)('%s', (library) => {
  const clients = libraries[library];

  test('stays on the tap, with leaders on each of the brokers', async () => {
    const { broker, topic } = await open('the tap', { partitions: 2 });
    const admin = await clients.admin(await broker.urlFor('admin'));
    expect(new Set(await admin.leaders(topic)).size).toBe(KAFKA.ports.PLAINTEXT.length);

    await trade(clients, (role) => broker.urlFor(role), topic);

    await expectTheTrade(broker);
    expect(brokersReachedBy(clients)).toEqual([]);

    // The control: a client that is given Kafka's own address is seen at every broker.
    await (await clients.consumer(KAFKA.url, unique('direct'), [topic])).take(2);
    expect(brokersReachedBy(clients)).toEqual(KAFKA.ports.PLAINTEXT);
  });

  test.each([
    ['SSL', 'none'],
    ['SASL_PLAINTEXT', 'PLAIN'],
    ['SASL_PLAINTEXT', 'SCRAM-SHA-256'],
    ['SASL_SSL', 'SCRAM-SHA-512'],
  ] as const)('reaches a listener for %s, with SASL: %s', async (listener, mechanism) => {
    const hasTls = listener.endsWith('SSL');
    const hasLogin = mechanism !== 'none';
    const user = hasLogin ? `${username}:${password}@` : '';
    const url = `${hasTls ? 'kafkas' : 'kafka'}://${user}127.0.0.1:${KAFKA.ports[listener][0]}`;
    const made = brokerOn('the tap', url, hasTls ? { tls: { ca: readFileSync(KAFKA.caFile) } } : {});
    const { broker, topic } = await open('the tap', { partitions: 2, made });
    const login = {
      'security.protocol': 'SASL_PLAINTEXT',
      'sasl.mechanism': mechanism,
      'sasl.username': username,
      'sasl.password': password,
    };

    await trade(clients, (role) => broker.urlFor(role), topic, hasLogin ? login : {});

    await expectTheTrade(broker);
    expect(JSON.stringify(broker.trace)).not.toContain(password);
  });
});

// librdkafka would try again for as long as it may.
test.each(['java', 'kafkajs'] as const)(
  "%s gets Kafka's own refusal of a wrong password",
  async (library) => {
    const url = `kafka://${username}:${password}@127.0.0.1:${KAFKA.ports.SASL_PLAINTEXT[0]}`;
    const { broker, topic } = await open('the tap', { made: brokerOn('the tap', url) });
    const login = {
      'security.protocol': 'SASL_PLAINTEXT',
      'sasl.mechanism': 'PLAIN',
      'sasl.username': username,
    };

    const opening = libraries[library].producer(await broker.urlFor('shop'), {
      ...login,
      'sasl.password': 'wrong',
      'transactional.id': unique('shop'),
    });

    await expect(opening.then((shop) => shop.send(topic, [{ value: 'm' }]))).rejects.toThrow(
      /Invalid username or password/,
    );
    expect(broker.trace.messages).toEqual([]);
  },
);
