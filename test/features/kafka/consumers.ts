import { Broker, type Message } from 'choreo-rehearsal';
import {
  Kafka,
  logLevel,
  Partitioners,
  type Consumer,
  type ConsumerConfig,
  type ConsumerRunConfig,
} from 'kafkajs';

export interface Listening extends ConsumerRunConfig {
  readonly service?: string;
  readonly group?: string;
  readonly topic?: string;
  readonly fromBeginning?: boolean;
  readonly config?: Partial<ConsumerConfig>;
  readonly handle?: (value: string | undefined) => unknown;
}

export interface Listener {
  readonly consumer: Consumer;
  readonly values: (string | undefined)[];
}

/** Each delivery as `service/group outcome`. */
export function deliveriesOf({ deliveries }: Message): string[] {
  return deliveries.map(({ toService, group, outcome }) => `${toService}/${group} ${outcome}`);
}

/** An embedded Kafka for each test, with kafkajs clients that are closed after it. */
export function useConsumers() {
  let broker: Broker;
  const closings: (() => Promise<unknown>)[] = [];

  beforeEach(async () => {
    broker = await new Broker({ protocol: 'kafka' }).start();
  });

  afterEach(async () => {
    await Promise.all(closings.splice(0).map((close) => close()));
    await broker.stop();
  });

  async function client(role: string, service = role): Promise<Kafka> {
    const { host } = new URL(await broker.urlFor(role, { service }));
    return new Kafka({
      brokers: [host],
      logLevel: logLevel.NOTHING,
      retry: { initialRetryTime: 10, retries: 8 },
    });
  }

  async function producer(role: string, transactionalId?: string) {
    const config = {
      createPartitioner: Partitioners.DefaultPartitioner,
      ...(transactionalId && { transactionalId }),
    };
    const made = (await client(role)).producer(config);
    closings.push(() => made.disconnect());
    await made.connect();
    return made;
  }

  return {
    get broker(): Broker {
      return broker;
    },
    client,
    producer,

    /** Sends the values as one batch. */
    async send(...values: string[]): Promise<void> {
      await (await producer('shop')).send({ topic: 'orders', messages: values.map((value) => ({ value })) });
    },

    /** Resolves as a service would say that it has started: when it has joined, and before it has fetched. */
    async listen(role: string, listening: Listening = {}): Promise<Listener> {
      const {
        service,
        group = role,
        topic = 'orders',
        fromBeginning = false,
        config,
        handle,
        ...run
      } = listening;
      const timing = { maxWaitTimeInMs: 30, heartbeatInterval: 30 };
      const consumer = (await client(role, service)).consumer({ groupId: group, ...timing, ...config });
      const values: Listener['values'] = [];
      closings.push(() => consumer.disconnect());
      await consumer.subscribe({ topic, fromBeginning });
      await consumer.run({
        async eachMessage({ message }) {
          values.push(message.value?.toString());
          await handle?.(message.value?.toString());
        },
        ...run,
      });
      return { consumer, values };
    },

    /** The deliveries of each event, once the trace has settled. */
    async deliveries(): Promise<string[][]> {
      await broker.trace.settled({ timeout: 10_000 });
      return broker.trace.messages.map(deliveriesOf);
    },
  };
}
