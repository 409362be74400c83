import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { Broker, type BrokerOptions, type Message } from 'choreo-rehearsal';
import {
  Kafka,
  logLevel,
  Partitioners,
  type KafkaMessage,
  type Producer,
  type ProducerConfig,
} from 'kafkajs';
import { PATIENTLY } from '../../support/test-broker';

const PRODUCE = 0;

/** What befalls a Produce request behind the tap. A function is awaited before the answer goes back. */
export type Mishap = 'none' | 'corrupt' | 'lose the answer' | (() => unknown);

export function kafkaAt(url: string, retries = 5): Kafka {
  const retry = { initialRetryTime: 5, retries };
  return new Kafka({ brokers: [new URL(url).host], logLevel: logLevel.NOTHING, retry });
}

function eachFrame(socket: Socket, read: (frame: Buffer) => void): void {
  let bytes = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    bytes = Buffer.concat([bytes, chunk]);
    while (bytes.length >= 4 && bytes.length >= bytes.readInt32BE() + 4) {
      const size = bytes.readInt32BE() + 4;
      read(bytes.subarray(0, size));
      bytes = bytes.subarray(size);
    }
  });
}

function relay(near: Socket, port: number, mishaps: Mishap[], requests: Buffer[]): void {
  const far = connect(port, '127.0.0.1');
  const fates: Mishap[] = [];
  let answers: Promise<unknown> = Promise.resolve();
  for (const socket of [near, far])
    socket
      .setNoDelay()
      .on('error', () => {})
      .on('close', () => [near, far].forEach((one) => one.destroy()));
  eachFrame(near, (frame) => {
    const isProduce = frame.readInt16BE(4) === PRODUCE;
    const mishap = (isProduce && mishaps.shift()) || 'none';
    if (isProduce) requests.push(frame);
    // The last byte of the last value, so that the checksum is wrong.
    if (mishap === 'corrupt') frame.writeUInt8(0, frame.length - 2);
    fates.push(mishap);
    far.write(frame);
  });
  eachFrame(far, (frame) => {
    const mishap = fates.shift();
    answers = answers
      .then(() => typeof mishap === 'function' && mishap())
      .then(() => (mishap === 'lose the answer' ? near.destroy() : near.write(frame)));
  });
}

/** A `Broker` on a Kafka whose log can be read past it, and whose answers can go wrong. */
export class ProducerRig {
  broker!: Broker;
  /** For the next Produce requests, in order. */
  mishaps: Mishap[] = [];
  /** The Produce requests that Kafka has got. */
  requests: Buffer[] = [];
  #kafka!: Broker;
  #relay!: Server;
  readonly #producers: Producer[] = [];

  constructor(options: BrokerOptions = {}) {
    beforeEach(async () => {
      [this.mishaps, this.requests] = [[], []];
      this.#kafka = await new Broker({ protocol: 'kafka' }).start();
      const port = Number(new URL(this.#kafka.url).port);
      this.#relay = createServer((socket) => relay(socket, port, this.mishaps, this.requests));
      await once(this.#relay.listen(0, '127.0.0.1'), 'listening');
      const url = `kafka://127.0.0.1:${(this.#relay.address() as AddressInfo).port}`;
      this.broker = await new Broker(url, { isolate: false, ...options }).start();
    });
    afterEach(async () => {
      await Promise.all(this.#producers.splice(0).map((producer) => producer.disconnect()));
      await this.broker.stop();
      await this.#kafka.stop();
      this.#relay.close();
    });
  }

  async producer(config: ProducerConfig = {}, role = 'shop'): Promise<Producer> {
    const kafka = kafkaAt(await this.broker.urlFor(role));
    const retry = { initialRetryTime: 5, retries: 5 };
    const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner, retry, ...config });
    this.#producers.push(producer);
    await producer.connect();
    return producer;
  }

  async createTopic(
    topic: string,
    numPartitions: number,
    config: Record<string, string> = {},
  ): Promise<void> {
    const admin = kafkaAt(this.#kafka.url).admin();
    const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
    await admin.createTopics({ topics: [{ topic, numPartitions, configEntries }] });
    await admin.disconnect();
  }

  /** With no quiet time, only what is counted as in flight keeps the wait open. */
  async settled(): Promise<readonly Message[]> {
    await this.broker.trace.settled({ ...PATIENTLY, quietFor: 0 });
    return this.broker.trace.messages;
  }

  /** Each message as its text, its offset and its outcome. */
  async fates(): Promise<string[]> {
    return (await this.settled()).map(
      ({ raw, offset = '-', outcome }) => `${String(raw)} ${offset} ${outcome}`,
    );
  }

  /** The committed records, as kafkajs reads them past the tap. Each partition gets a last record that is left out. */
  async log(topic: string, partition = 0): Promise<KafkaMessage[]> {
    await this.#kafka.publish(topic, 'the end', { partition });
    const groupId = `reader of ${topic} ${partition}`;
    const consumer = kafkaAt(this.#kafka.url).consumer({ groupId, maxWaitTimeInMs: 5 });
    await consumer.subscribe({ topic, fromBeginning: true });
    const records: KafkaMessage[] = [];
    await new Promise<void>((resolve, reject) => {
      const eachMessage = async (one: { partition: number; message: KafkaMessage }): Promise<void> => {
        if (one.partition !== partition) return;
        if (String(one.message.value) === 'the end') resolve();
        else records.push(one.message);
      };
      consumer.run({ eachMessage }).catch(reject);
    });
    await consumer.disconnect();
    return records;
  }

  async values(topic: string, partition = 0): Promise<string[]> {
    return (await this.log(topic, partition)).map(({ value }) => String(value));
  }
}

/** One batch. */
export function send(
  sender: Pick<Producer, 'send'>,
  topic: string,
  ...values: string[]
): ReturnType<Producer['send']> {
  return sender.send({ topic, messages: values.map((value) => ({ value, partition: 0 })) });
}
