import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel, Message } from 'amqplib';
import type { KafkaJSProtocolError } from 'kafkajs';

const MOST_RETRIES = 3;

/** Gives whether the event was dealt with. What it publishes goes out before the event is acknowledged. */
export type Consumer = (payload: string) => boolean;

export interface Connection {
  consume(topics: string[], consumer: Consumer): Promise<unknown>;
  /** Resolves when the broker has the event. */
  publish(topic: string, payload: string): Promise<unknown>;
  close(): Promise<unknown>;
}

async function connectMqtt(url: string, name: string): Promise<Connection> {
  const { connectAsync } = await import('mqtt');
  const client = await connectAsync(url, { clientId: name, reconnectPeriod: 100 }, false);
  // Else a publish and the acknowledgement after it wait some 40 ms for each other.
  (client.stream as Partial<Socket>).setNoDelay?.(true);
  return {
    async consume(topics, consumer) {
      client.on('message', (_topic, payload) => consumer(payload.toString()));
      if (topics.length > 0) await client.subscribeAsync(topics, { qos: 1 });
    },
    publish: (topic, payload) => client.publishAsync(topic, payload, { qos: 1 }),
    close: () => client.endAsync(true),
  };
}

/** What the queue rejects waits in another, which nobody consumes, and returns when its time there has run out. */
async function declareWithRetries(channel: Channel, queue: string, retryAfter: number): Promise<void> {
  const passingTo = (next: string) => ({ deadLetterExchange: '', deadLetterRoutingKey: next });
  await channel.assertQueue(`${queue}.wait`, { ...passingTo(queue), messageTtl: retryAfter });
  await channel.assertQueue(queue, passingTo(`${queue}.wait`));
}

function retriesOf({ properties }: Message): number {
  return properties.headers?.['x-death']?.find(({ reason }) => reason === 'rejected')?.count ?? 0;
}

async function connectAmqp(url: string, name: string, retryAfter: number | undefined): Promise<Connection> {
  const { connect } = await import('amqplib');
  const connection = await connect(url, { noDelay: true });
  connection.on('error', (error) => console.error(`${name} lost its broker:`, error));
  const channel = await connection.createConfirmChannel();
  return {
    async consume(topics, consumer) {
      if (retryAfter === undefined) await channel.assertQueue(name);
      else await declareWithRetries(channel, name, retryAfter);
      for (const topic of topics) await channel.bindQueue(name, 'amq.topic', topic);
      await channel.consume(name, (message) => {
        if (message === null) return;
        // After its last try, a rejection would only send it round again.
        if (consumer(message.content.toString()) || retriesOf(message) >= MOST_RETRIES) channel.ack(message);
        else channel.reject(message, false);
      });
    },
    async publish(topic, payload) {
      channel.publish('amq.topic', topic, Buffer.from(payload));
      await channel.waitForConfirms();
    },
    close: () =>
      channel
        .waitForConfirms()
        .finally(() => connection.close())
        .catch(() => 'it was closed already'),
  };
}

/** Kafka says that it lacks a topic while it creates it, and kafkajs does not ask again when it subscribes. */
async function onceCreated(subscribe: () => Promise<void>, triesLeft = 200): Promise<void> {
  try {
    await subscribe();
  } catch (error) {
    if ((error as KafkaJSProtocolError).type !== 'UNKNOWN_TOPIC_OR_PARTITION' || triesLeft === 0) throw error;
    await sleep(50);
    await onceCreated(subscribe, triesLeft - 1);
  }
}

async function connectKafka(url: string, name: string): Promise<Connection> {
  const { Kafka, logLevel, Partitioners } = (await import('kafkajs')).default;
  // A new topic has no leader for a moment, and kafkajs would wait 300 ms to ask again.
  const retry = { initialRetryTime: 20, retries: 10 };
  const kafka = new Kafka({
    clientId: name,
    brokers: [new URL(url).host],
    logLevel: logLevel.NOTHING,
    retry,
  });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  // It cannot leave while a fetch is waiting.
  const member = kafka.consumer({ groupId: name, maxWaitTimeInMs: 100, heartbeatInterval: 200, retry });
  await producer.connect();
  let sending: Promise<unknown> = Promise.resolve();
  return {
    async consume(topics, consumer) {
      if (topics.length === 0) return;
      await onceCreated(() => member.subscribe({ topics, fromBeginning: true }));
      await member.run({
        async eachMessage({ message }) {
          consumer(String(message.value));
          await sending;
        },
      });
    },
    publish(topic, value) {
      const sent = sending.then(() => producer.send({ topic, messages: [{ value }] }));
      sending = sent.catch(() => 'its publisher is told');
      return sent;
    },
    close: () => Promise.all([member.disconnect(), sending.then(() => producer.disconnect())]),
  };
}

/**
 * An ordinary MQTT, AMQP or Kafka client, whichever the URL asks for.
 * @param retryAfter With AMQP, how many ms after a failure an event comes again. The others cannot reject one.
 */
export function connectBroker(url: string, name: string, retryAfter?: number): Promise<Connection> {
  if (url.startsWith('kafka')) return connectKafka(url, name);
  return url.startsWith('amqp') ? connectAmqp(url, name, retryAfter) : connectMqtt(url, name);
}
