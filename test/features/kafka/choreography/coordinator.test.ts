import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, Choreography, Role, Service, type StartService } from 'choreo-rehearsal';
import { Kafka, Partitioners } from 'kafkajs';
import { useServer } from '../../addresses/system';
import { BILLING, SETTLE } from './shop';

const { start } = jest.requireActual<{ start: (env: object) => Promise<() => Promise<void>> }>(BILLING);
const hex = (text: string): Buffer => Buffer.from(text.replaceAll(' ', ''), 'hex');
const named = (name: string): string =>
  name.length.toString(16).padStart(4, '0') + Buffer.from(name).toString('hex');
const framed = (body: Buffer): Buffer => Buffer.concat([Buffer.from([0, 0, 0, body.length]), body]);

const SUBSCRIPTION = `00000012 0000 00000001 ${named('orders')} ffffffff`;
/** JoinGroup in version 0, and its answer NOT_COORDINATOR. */
const JOIN = framed(
  hex(
    `000b 0000 00000001 ${named('kafkajs')} ${named('billing')} 00007530 0000 ${named('consumer')} 00000001 ${named('range')} ${SUBSCRIPTION}`,
  ),
);
const NOT_HERE = framed(hex('00000001 0010 ffffffff 0000 0000 0000 00000000'));

const kafka = new Broker({ protocol: 'kafka' });
beforeAll(() => kafka.start());
afterAll(() => kafka.stop());

/** A new Kafka, which has yet to load its offsets when the first member comes. */
const newKafka = useServer(
  createServer((socket) => {
    const upstream = connect(Number(new URL(kafka.url).port), '127.0.0.1').on('error', () => {});
    socket.on('data', (chunk: Buffer) =>
      chunk.equals(JOIN) ? socket.write(NOT_HERE) : upstream.write(chunk),
    );
    socket.on('close', () => upstream.destroy());
    upstream.pipe(socket);
  }),
);

/** As Java's client does, it keeps its first connection, ends the coordinator's, and tries again in the background. */
const turnedAway: StartService = async ({ BROKERS = '' }) => {
  const dial = (): Socket => connect(Number(BROKERS.split(':')[1]), '127.0.0.1').on('error', () => {});
  await once(dial(), 'connect');
  const socket = dial();
  socket.write(JOIN);
  await once(socket, 'data');
  await once(socket.end(), 'close');
  const stopping = sleep(200).then(() => start({ BROKERS }));
  return async () => (await stopping)();
};

test('a service is not ready while its consumer looks for its coordinator again', async () => {
  await using run = await new Choreography({
    roles: [new Role('shop'), new Role('billing')],
    services: [
      new Service({ name: 'billing', start: turnedAway, env: { BROKERS: '${events.host}:${events.port}' } }),
    ],
    brokers: { events: { url: `kafka://127.0.0.1:${newKafka.port}`, isolate: false } },
  }).enact();

  // The test's own publish would wait for the group, but a service's does not.
  const brokers = [new URL(await run.broker().urlFor('shop')).host];
  const producer = new Kafka({ brokers }).producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  await producer.send({ topic: 'orders', messages: [{ value: '{ "id": 1, "items": 1 }' }] });
  await producer.disconnect();
  await run.settled(SETTLE);

  expect(run.trace.messages[0]?.deliveries).toMatchObject([{ to: 'billing', outcome: 'acknowledged' }]);
});
