import { once } from 'node:events';
import net, { type AddressInfo } from 'node:net';
import { Broker } from 'choreo-rehearsal';
import { readBatches, recordsOf } from '../../../../packages/actors/brokers/src/kafka/wire/batches';
import { frameSize } from '../../../../packages/actors/brokers/src/kafka/wire/frames';
import { FrameSplitter } from '../../../../packages/actors/brokers/src/taps/frame-splitter';
import type { Reader } from '../fuzz';
import { mutateBytes } from '../mutations/mutate-bytes';
import type { SeededRandom } from '../mutations/mutation';
import { complaintsAfter, spoil, talk } from './broker-frames';
import * as kafka from './kafka-frames';

/** Spoils one of the batch, the requests and the responses. */
function kafkaConversation(random: SeededRandom, sides: readonly ('batch' | 'requests' | 'responses')[]) {
  const spoilt = random.pick(sides);
  const frames = kafka.conversation(random, kafka.batch(random, spoilt === 'batch'));
  const bytesOf = (side: 'requests' | 'responses'): Buffer =>
    side === spoilt
      ? spoil(frames[side], kafka.frameBytes, random)
      : Buffer.concat(frames[side].map(kafka.frameBytes));
  return { requests: bytesOf('requests'), responses: bytesOf('responses') };
}

/** Gives the next frame of the bytes at each call, however they are framed, and hangs up with the last. */
function writerOf(bytes: Buffer, socket: net.Socket): () => void {
  let rest = bytes;
  return () => {
    const size = frameSize(rest) ?? Infinity;
    if (size >= rest.length) socket.end(rest);
    else socket.write(rest.subarray(0, size));
    rest = rest.subarray(size);
  };
}

function onFrames(socket: net.Socket, read: (frame: Buffer) => unknown): void {
  const splitter = new FrameSplitter(frameSize, read);
  socket.on('data', (chunk: Buffer) => splitter.push(chunk));
}

/** Each case has a Broker of its own, since a reset would wait a second for what a broken connection left in flight. */
export async function kafkaTap(): Promise<Reader> {
  let responses: Buffer | undefined;
  const server = net.createServer({ noDelay: true }, (socket) => {
    const respond = responses && writerOf(responses, socket);
    onFrames(
      socket.on('error', () => {}),
      respond ?? ((request) => socket.write(kafka.answerTo(request))),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `kafka://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    draw(random) {
      const drawn = kafkaConversation(random, ['batch', 'requests', 'responses']);
      const read = async (): Promise<string[]> => {
        responses = undefined;
        await using broker = await new Broker(url, { timeout: 30_000, isolate: false }).start();
        ({ responses } = drawn);
        return await complaintsAfter(broker, (socket) => {
          const request = writerOf(drawn.requests, socket);
          onFrames(socket, request);
          request();
        });
      };
      return { input: Buffer.concat([drawn.requests, drawn.responses]), read };
    },
    [Symbol.asyncDispose]: async () => void (await once(server.close(), 'close')),
  };
}

export async function kafkaEmbedded(): Promise<Reader> {
  const broker = await new Broker({ protocol: 'kafka', timeout: 30_000 }).start();
  return {
    draw(random) {
      const { requests: input } = kafkaConversation(random, ['batch', 'requests']);
      const read = async (): Promise<string[]> => {
        const complaints = await talk(broker, (socket) => socket.end(input));
        // The service leaves without waiting for its records, which is no refusal.
        return complaints.filter((complaint) => !complaint.endsWith('which nobody consumes'));
      };
      return { input, read };
    },
    [Symbol.asyncDispose]: () => broker.stop(),
  };
}

function complaintsOfBatches(bytes: Buffer): string[] {
  try {
    for (const batch of readBatches(bytes)) recordsOf(batch, 2 ** 27);
    return [];
  } catch (error) {
    // The source has classes of its own, apart from those of the build.
    if (['ProtocolError', 'LimitError'].includes((error as Error).name)) return [(error as Error).message];
    throw error;
  }
}

export function kafkaBatches(): Promise<Reader> {
  return Promise.resolve({
    draw(random) {
      const input = random.chance(0.8)
        ? kafka.batch(random, true)
        : mutateBytes(kafka.batch(random, false), random);
      return { input, read: () => Promise.resolve(complaintsOfBatches(input)) };
    },
    [Symbol.asyncDispose]: () => Promise.resolve(),
  });
}
