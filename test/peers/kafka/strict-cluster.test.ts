import { setTimeout as sleep } from 'node:timers/promises';
import { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } from 'kafkajs';
import { until } from './clients/clients';
import { useKafkajs } from './own/use-kafkajs';
import { startKafka, type RunningKafka } from './setup/start-kafka';

let kafka: RunningKafka;
const { start, admin, send, read } = useKafkajs(() => kafka.url);

beforeAll(async () => {
  const settings = {
    'auto.create.topics.enable': 'false',
    'group.initial.rebalance.delay.ms': 3000,
    'group.min.session.timeout.ms': 6000,
    'connections.max.reauth.ms': 1000,
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'super.users': 'User:ANONYMOUS',
  };
  kafka = await startKafka({ secure: true, settings });
});
afterAll(() => kafka.kill());

test('the rights that the error names are enough, and an expired login is no loss', async () => {
  const url = `kafka://tester:tester-secret@127.0.0.1:${kafka.ports.SASL_PLAINTEXT[0]}`;
  await expect(start(undefined, url)).rejects.toThrow(
    'Give the URL\'s user Create, Read and Write on the topics that start with "rehearsal.", or set isolate: false.',
  );

  const { CREATE, READ, WRITE } = AclOperationTypes;
  const acl = [CREATE, READ, WRITE].map((operation) => ({
    ...{ resourceType: AclResourceTypes.TOPIC, resourceName: 'rehearsal.', operation },
    ...{ resourcePatternType: ResourcePatternTypes.PREFIXED, permissionType: AclPermissionTypes.ALLOW },
    ...{ principal: 'User:tester', host: '*' },
  }));
  await (await admin()).createAcls({ acl });
  await sleep(500);
  const broker = await start(undefined, url);
  await sleep(1500);
  await (
    await admin(`kafka://${new URL(kafka.url).host}`)
  ).createTopics({ topics: [{ topic: 'rehearsal.mine' }], waitForLeaders: false });

  expect(await broker.publish('rehearsal.mine', 'late')).toMatchObject({ offset: 0 });
});

test("a topic that a service asked for in vain, and that somebody else then made, is not the run's", async () => {
  const broker = await start();
  await expect(send(await broker.urlFor('shop'), 'orders', 'early')).rejects.toThrow(
    'does not host this topic',
  );
  await (await admin()).createTopics({ topics: [{ topic: 'orders' }], waitForLeaders: false });
  await broker.publish('orders', 'late');
  await broker.stop();

  expect(await (await admin()).listTopics()).toContain('orders');
});

test('a group that is still waiting for its first rebalance is deleted', async () => {
  const broker = await start();
  const url = await broker.urlFor('bank');
  await (await admin(url)).createTopics({ topics: [{ topic: 'payments' }], waitForLeaders: false });
  await broker.publish('payments', 'any');
  const direct = await admin();
  const joining = read(url, 'bank', 'payments').catch(() => undefined);
  const isWaiting = async () =>
    (await direct.describeGroups(['bank']).catch(() => undefined))?.groups[0]?.members.length;
  await until(isWaiting, () => 'Nobody joined.');
  await broker.stop();
  await joining;

  expect((await direct.listGroups()).groups).toEqual([]);
});
