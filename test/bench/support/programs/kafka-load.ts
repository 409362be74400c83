import { writeFileSync } from 'node:fs';
import { Kafka, logLevel, Partitioners } from 'kafkajs';

// As Load.java. kafkajs does not batch by itself, so each call sends as many records as the Java client's batches hold.
const BATCH = 500;
const [topic, total, file, ...addresses] = process.argv.slice(2) as [string, string, string, ...string[]];
const count = Number(total);
const [shop, till, bank] = addresses.map((one) => new Kafka({ brokers: [one], logLevel: logLevel.NOTHING }));

async function produce(kafka: Kafka, first: number): Promise<void> {
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await producer.connect();
  for (let id = first; id < count;) {
    const messages = [];
    for (; id < count && messages.length < BATCH; id += 2)
      messages.push({ key: String(id), value: `{"id":${id},"item":"green tea","quantity":2,"total":12.5}` });
    await producer.send({ topic, messages });
  }
  await producer.disconnect();
}

async function main(): Promise<void> {
  const places = Buffer.alloc(count * 8);
  const consumer = bank!.consumer({ groupId: topic, maxWaitTimeInMs: 100 });
  let seen = 0;
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({
    async eachBatch({ batch }) {
      for (const { key, offset } of batch.messages) {
        places.writeInt32BE(batch.partition, Number(key) * 8);
        places.writeInt32BE(Number(offset), Number(key) * 8 + 4);
      }
      seen += batch.messages.length;
    },
  });
  const done = new Promise<void>((resolve) => {
    consumer.on(consumer.events.COMMIT_OFFSETS, () => seen >= count && resolve());
  });

  const start = performance.now();
  await Promise.all([produce(shop!, 0), produce(till!, 1), done]);
  console.log(performance.now() - start);
  await consumer.disconnect();
  writeFileSync(file, places);
}

void main();
