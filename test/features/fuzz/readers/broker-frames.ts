import { once } from 'node:events';
import net, { type AddressInfo } from 'node:net';
import { Broker, VerificationError } from 'choreo-rehearsal';
import { generate, type Packet } from 'mqtt-packet';
import type { Reader } from '../fuzz';
import { mutateBytes } from '../mutations/mutate-bytes';
import type { SeededRandom } from '../mutations/mutation';
import * as amqp from './amqp-frames';
import { useTrace } from './use-trace';

/** Spoils one frame within its framing, sends one out of turn, or spoils the framing itself. */
export function spoil<Frame extends { payload: Buffer }>(
  frames: readonly Frame[],
  bytesOf: (frame: Frame) => Buffer,
  random: SeededRandom,
): Buffer {
  if (random.chance(0.2)) return mutateBytes(Buffer.concat(frames.map(bytesOf)), random);
  const chosen = random.pick(frames);
  const instead = random.chance(0.8)
    ? [{ ...chosen, payload: mutateBytes(chosen.payload, random) }]
    : random.pick([[], [random.pick(frames), chosen]]);
  return Buffer.concat(frames.flatMap((frame) => (frame === chosen ? instead : frame)).map(bytesOf));
}

/** Talks to the broker as a service, and gives the broker's complaints once the connection has closed. */
export async function complaintsAfter(
  broker: Broker,
  speak: (socket: net.Socket) => void,
): Promise<string[]> {
  const socket = net.connect(Number(new URL(await broker.urlFor('shop')).port), '127.0.0.1');
  speak(socket.setNoDelay().resume());
  await new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  const complaints = useTrace(broker.trace);
  try {
    broker.verify();
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    complaints.push(error.message);
  }
  return complaints;
}

export async function talk(broker: Broker, speak: (socket: net.Socket) => void): Promise<string[]> {
  const complaints = await complaintsAfter(broker, speak);
  await broker.reset().catch((cause: unknown) => {
    throw new Error('One connection has broken the whole broker.', { cause });
  });
  return complaints;
}

function mqttFrames(protocolVersion: 4 | 5): { type: number; payload: Buffer }[] {
  const payload = Buffer.from('{"id":1}');
  const properties = { contentType: 'application/json', topicAlias: 1, userProperties: { a: 'b' } };
  const publish = { cmd: 'publish', topic: 'order/placed', payload, dup: false, retain: false } as const;
  const packets: Packet[] = [
    { cmd: 'connect', clientId: 'shop', protocolVersion, will: { topic: 'gone', payload, qos: 1 } },
    { cmd: 'subscribe', messageId: 1, subscriptions: [{ topic: 'order/+', qos: 1 }] },
    { ...publish, qos: 1, messageId: 2, properties },
    { ...publish, qos: 2, messageId: 3, retain: true },
    { cmd: 'pubrel', messageId: 3 },
    { cmd: 'puback', messageId: 1 },
    { cmd: 'unsubscribe', messageId: 4, unsubscriptions: ['order/+'] },
  ];
  return packets
    .map((packet) => generate(packet, { protocolVersion }))
    .map((bytes) => ({ type: bytes.readUInt8(), payload: bytes.subarray(2) }));
}

function mqttBytes({ type, payload }: { type: number; payload: Buffer }): Buffer {
  const head = [type];
  let rest = payload.length;
  for (; rest >= 128; rest >>= 7) head.push((rest % 128) + 128);
  return Buffer.concat([Buffer.of(...head, rest), payload]);
}

export async function mqtt(): Promise<Reader> {
  const broker = await new Broker({ timeout: 30_000 }).start();
  return {
    draw(random) {
      const input = spoil(mqttFrames(random.pick([4, 5])), mqttBytes, random);
      return { input, read: () => talk(broker, (socket) => socket.end(input)) };
    },
    [Symbol.asyncDispose]: () => broker.stop(),
  };
}

/** The least of a broker: it lets Rehearsal's own client in, and agrees to what that asks. */
function greet(socket: net.Socket): void {
  socket.on('data', (bytes) => {
    for (const frame of amqp.answersTo(bytes)) socket.write(amqp.frameBytes(frame));
  });
}

export async function amqpTap(): Promise<Reader> {
  let serve = greet;
  const server = net.createServer({ noDelay: true }, (socket) => serve(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `amqp://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const broker = await new Broker(url, { timeout: 30_000, isolate: false }).start();
  return {
    draw(random) {
      const spoilt = random.pick([amqp.FROM_SERVICE, amqp.FROM_BROKER]);
      const bytesOf = (frames: amqp.Frame[]): Buffer =>
        frames === spoilt
          ? spoil(frames, amqp.frameBytes, random)
          : Buffer.concat(frames.map(amqp.frameBytes));
      const [fromService, fromBroker] = [bytesOf(amqp.FROM_SERVICE), bytesOf(amqp.FROM_BROKER)];
      const read = (): Promise<string[]> => {
        serve = (socket) => void socket.once('data', () => socket.end(fromBroker));
        return talk(broker, (socket) => socket.write(Buffer.concat([amqp.PROTOCOL_HEADER, fromService])));
      };
      return { input: Buffer.concat([fromService, fromBroker]), read };
    },
    async [Symbol.asyncDispose]() {
      await broker.stop();
      await once(server.close(), 'close');
    },
  };
}
