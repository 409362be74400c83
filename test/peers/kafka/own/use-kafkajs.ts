import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import { Kafka, logLevel, Partitioners, type Admin, type Consumer } from 'kafkajs';
import { until } from '../clients/clients';

export interface Reader {
  readonly consumer: Consumer;
  /** Resolves to all the values so far, once this one has come and is committed. */
  upTo(value: string): Promise<string[]>;
}

/** Runs and plain kafkajs clients, all ended after each test. */
export function useKafkajs(urlOfKafka: () => string) {
  const endings: (() => Promise<unknown>)[] = [];
  afterEach(async () => {
    for (const end of endings.splice(0).reverse()) await end();
  });
  const at = (url: string): Kafka =>
    new Kafka({
      brokers: [new URL(url).host],
      logLevel: logLevel.NOTHING,
      retry: { initialRetryTime: 30, retries: 8 },
    });

  return {
    async start(options: BrokerOptions = { timeout: 30_000 }, url = urlOfKafka()): Promise<Broker> {
      const broker = new Broker(url, options);
      endings.push(() => broker.stop());
      return broker.start();
    },

    async admin(url = urlOfKafka()): Promise<Admin> {
      const admin = at(url).admin();
      endings.push(() => admin.disconnect());
      await admin.connect();
      return admin;
    },

    async send(url: string, topic: string, ...values: string[]): Promise<void> {
      const producer = at(url).producer({ createPartitioner: Partitioners.DefaultPartitioner });
      await producer.connect();
      const messages = values.map((value) => ({ value, partition: 0 }));
      await producer.send({ topic, messages }).finally(() => producer.disconnect());
    },

    /** It does not come back once it has lost its connection. */
    async read(url: string, groupId: string, topic: string | RegExp): Promise<Reader> {
      const retry = { retries: 5, initialRetryTime: 30, restartOnFailure: async () => false };
      const consumer = at(url).consumer({
        groupId,
        maxWaitTimeInMs: 50,
        heartbeatInterval: 100,
        sessionTimeout: 45_000,
        retry,
      });
      endings.push(() => consumer.disconnect());
      const values: string[] = [];
      await consumer.subscribe({ topics: [topic], fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        eachMessage: async ({ topic, partition, message: { offset, value } }) => {
          await consumer.commitOffsets([{ topic, partition, offset: String(Number(offset) + 1) }]);
          values.push(String(value));
        },
      });
      const upTo = (value: string): Promise<string[]> =>
        until(
          () => values.includes(value),
          () => `"${value}" is not among: ${values.join()}`,
        ).then(() => values);
      return { consumer, upTo };
    },
  };
}
