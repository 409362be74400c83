import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Kafka, logLevel, type KafkaConfig } from 'kafkajs';
import { startEmbeddedKafka } from '../../../packages/actors/brokers/src/kafka/embedded/embedded-kafka';
import type { Api } from '../../../packages/actors/brokers/src/kafka/wire/api';
import { Metadata } from '../../../packages/actors/brokers/src/kafka/wire/apis/cluster';
import { CreateTopics } from '../../../packages/actors/brokers/src/kafka/wire/apis/topics';
import type { Draft } from '../../../packages/actors/brokers/src/kafka/wire/fields';
import {
  frameSize,
  readResponse,
  writeRequest,
} from '../../../packages/actors/brokers/src/kafka/wire/frames';
import { FrameSplitter } from '../../../packages/actors/brokers/src/taps/frame-splitter';

export type Ask = <Request, Response>(
  api: Api<Request, Response>,
  request: Draft<Request>,
  version?: number,
) => Promise<Response>;

/** For requests that no library would make on demand. */
export async function wireTo(url: URL): Promise<{ socket: Socket; ask: Ask }> {
  const socket = connect({ port: Number(url.port), host: url.hostname, noDelay: true });
  const waiting: ((frame: Buffer) => void)[] = [];
  const splitter = new FrameSplitter(frameSize, (frame) => waiting.shift()?.(frame));
  socket.on('data', (chunk: Buffer) => splitter.push(chunk)).on('error', () => {});
  await once(socket, 'connect');
  const ask: Ask = async (api, request, version = api.versions[1]) => {
    const head = { key: api.key, version, correlationId: 0, clientId: 'test' };
    socket.write(writeRequest(api, head, request));
    return readResponse(api, head, await new Promise((resolve) => waiting.push(resolve)));
  };
  return { socket, ask };
}

/** An embedded Kafka for each test, with no tap before it, so that what a client sees is the broker's own doing. */
export function useBareKafka() {
  const problems: string[] = [];
  const closings: (() => unknown)[] = [];
  let broker: Awaited<ReturnType<typeof startEmbeddedKafka>>;

  beforeEach(async () => {
    broker = await startEmbeddedKafka((problem) => problems.push(problem), { maxBodyBytes: 0 });
  });

  afterEach(async () => {
    await Promise.all(closings.splice(0).map((close) => close()));
    await broker.close();
    expect(problems.splice(0)).toEqual([]);
  });

  async function wire(): Promise<{ socket: Socket; ask: Ask }> {
    const opened = await wireTo(broker.url);
    closings.push(() => opened.socket.destroy());
    return opened;
  }

  return {
    wire,
    /** Those that a test does not take make it fail. */
    takeProblems: () => [...new Set(problems.splice(0))],
    close: () => broker.close(),
    client: (config: Partial<KafkaConfig> = {}) =>
      new Kafka({
        brokers: [broker.url.host],
        logLevel: logLevel.NOTHING,
        retry: { retries: 1, initialRetryTime: 1 },
        ...config,
      }),

    async open<Client extends { connect(): Promise<void>; disconnect(): Promise<void> }>(
      client: Client,
    ): Promise<Client> {
      closings.push(() => client.disconnect());
      await client.connect();
      return client;
    },

    /** Gives its id. */
    async createTopic(
      name: string,
      partitionCount = 1,
      config: Record<string, string> = {},
    ): Promise<string> {
      const configs = Object.entries(config).map(([key, value]) => ({ name: key, value }));
      const { topics } = await (
        await wire()
      ).ask(CreateTopics, { topics: [{ name, partitionCount, configs }] });
      expect(topics).toMatchObject([{ errorCode: 0 }]);
      return topics[0]!.id;
    },

    /** Resolves when the broker has read what was sent before, on any connection. */
    async roundTrip(): Promise<void> {
      await (await wire()).ask(Metadata, { topics: [] });
    },
  };
}
