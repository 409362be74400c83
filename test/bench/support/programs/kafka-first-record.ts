import { createRequire } from 'node:module';
import { Kafka, logLevel, Partitioners } from 'kafkajs';

/** A new group's first record, from a producer that makes the topic. Resolves to when it came. */
async function firstRecordAt(address: string): Promise<number> {
  const kafka = new Kafka({
    brokers: [address],
    logLevel: logLevel.NOTHING,
    retry: { initialRetryTime: 20, retries: 12 },
  });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  await producer.send({ topic: 'first', messages: [{ value: 'hello' }] });
  const consumer = kafka.consumer({ groupId: 'first' });
  await consumer.subscribe({ topic: 'first', fromBeginning: true });
  return new Promise((resolve) => void consumer.run({ eachMessage: async () => resolve(performance.now()) }));
}

// With no address, loading Rehearsal and starting the embedded broker count too.
async function main(address: string | undefined): Promise<void> {
  const start = performance.now();
  let startUp = 0;
  if (address === undefined) {
    const { Broker } = createRequire(__filename)('choreo-rehearsal') as typeof import('choreo-rehearsal');
    const loaded = performance.now();
    const broker = await new Broker({ protocol: 'kafka' }).start();
    startUp = performance.now() - loaded;
    address = new URL(await broker.urlFor('shop')).host;
  }
  console.log((await firstRecordAt(address)) - start, startUp);
  process.exit();
}

void main(process.argv[2]);
