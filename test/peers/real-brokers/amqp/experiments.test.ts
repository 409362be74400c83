import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { connect } from 'amqplib';
import { assertRole, Choreography, injectMutant, messageMutants, Role, Service } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useBroker } from '../../../features/brokers/use-broker';
import { TEST_BROKER_URL } from '../../../support/test-broker';

type Environment = Readonly<Record<string, string | undefined>>;

/** Answers on the request's `replyTo`. `FAULT` seeds one. */
async function start({ BROKER_URL = '', FAULT }: Environment): Promise<() => Promise<void>> {
  const connection = await connect(BROKER_URL, { noDelay: true });
  const channel = await connection.createChannel();
  await channel.assertQueue('pricing');
  await channel.consume('pricing', (request) => {
    if (request === null || FAULT === 'holds on') return;
    if (FAULT === 'rejects') return channel.reject(request, false);
    const { replyTo, correlationId } = request.properties as { replyTo: string; correlationId: string };
    const answer = JSON.stringify({ cents: FAULT === 'invalid answer' ? 'free' : 120 });
    if (FAULT !== 'mute') channel.sendToQueue(replyTo, Buffer.from(answer), { correlationId });
    channel.ack(request);
  });
  return () => channel.close().then(() => connection.close());
}

describe('a role that answers on replyTo', () => {
  const role = new Role(
    'pricing',
    path.join(__dirname, '../../../features/event-experiments/fixtures/pricing.asyncapi.yaml'),
  );
  const choreography = new Choreography({ roles: [role], brokers: { events: { url: TEST_BROKER_URL } } });
  const pricing = (FAULT = ''): Service =>
    new Service({ name: 'pricing', start, env: { BROKER_URL: '${events.url}', FAULT } });

  test('is played by a service that does', async () => {
    await expect(pricing()).toPlayRole(role, { choreography, generate: { runs: 5 } });
    await expect(pricing('rejects')).toPlayRole(role, { choreography, events: { allowRejected: ['price'] } });
  });

  test.each([
    ['rejects', 'It rejected #1'],
    ['holds on', 'it has not acknowledged #1'],
    ['mute', 'it has not answered #1'],
    ['invalid answer', 'does not fit its contract'],
  ])('is not played by one with the fault "%s"', async (fault, finding) => {
    await expect(
      assertRole(role, pricing(fault), { choreography, events: { timeout: 1000 } }),
    ).rejects.toThrow(finding);
  });

  test('cannot be checked on a broker that has no headers', async () => {
    const idle = new Service({ name: 'pricing', start: () => () => {} });

    await expect(assertRole(role, idle)).rejects.toThrow('this broker carries none');
  });
});

describe('with no contract', () => {
  const stage = useBroker();

  test('the mutant of an answer by direct reply-to fires for the next caller', async () => {
    stage.afterwards(await start({ BROKER_URL: await stage.broker.urlFor('pricing') }));
    async function ask(): Promise<string> {
      const connection = await connect(await stage.broker.urlFor('shop'), { noDelay: true });
      stage.afterwards(() => connection.close());
      const channel = await connection.createChannel();
      const replyTo = 'amq.rabbitmq.reply-to';
      return new Promise((resolve, reject) => {
        channel
          .consume(replyTo, (answer) => resolve(String(answer?.content)), { noAck: true })
          .then(() =>
            channel.sendToQueue('pricing', Buffer.from('{}'), { replyTo, correlationId: randomUUID() }),
          )
          .catch(reject);
      });
    }
    expect(await ask()).toBe('{"cents":120}');
    const mutants = messageMutants(stage.broker).filter(({ message }) => message.from === 'pricing');
    injectMutant(stage.broker, mutants.at(-1)!);

    expect(mutants.map(({ id }) => id)).toEqual(
      ['omit', 'duplicate', 'misroute', 'change cents'].map((name) => `pricing pricing answer: ${name}`),
    );
    expect(await ask()).toBe('{"cents":121}');
  });
});
