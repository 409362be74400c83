import { connectAsync } from 'mqtt';
import { assertRole, Choreography, Role, Service } from 'choreo-rehearsal';
import { TEST_BROKER_URL } from '../../../support/test-broker';
import { documentOf, objectOf, WHOLE } from '../../../features/brokers/small-document';

const message = { payload: objectOf({ id: WHOLE }) };
const channels = { answers: { address: 'answers', messages: { Answer: message } } };
const CONTRACT = documentOf(
  { Order: message },
  {},
  { channels, reply: { channel: { $ref: '#/channels/answers' } } },
);

test('an answer needs no correlation id that its contract does not declare', async () => {
  const role = new Role('shop', CONTRACT);
  const service = new Service(undefined, {
    name: 'shop',
    env: { BROKER_URL: '${events.url}' },
    async start({ BROKER_URL = '' }) {
      const client = await connectAsync(BROKER_URL, { protocolVersion: 5 });
      client.on('message', () => client.publish('answers', '{"id":1}', { qos: 1 }));
      await client.subscribeAsync('orders', { qos: 1 });
      return () => client.endAsync(true);
    },
  });
  const choreography = new Choreography({ roles: [role], brokers: { events: { url: TEST_BROKER_URL } } });

  await expect(assertRole(role, service, { choreography })).resolves.not.toThrow();
});
