import { Kafka, logLevel, type Consumer } from 'kafkajs';

/** Creates a topic, and keeps what an ordinary client reads there. */
export class KafkaReader {
  readonly records: unknown[] = [];

  private constructor(private readonly consumer: Consumer) {}

  static async start(url: string, topic: string, numPartitions: number): Promise<KafkaReader> {
    const kafka = new Kafka({ brokers: [new URL(url).host], logLevel: logLevel.NOTHING });
    const admin = kafka.admin();
    await admin.createTopics({ topics: [{ topic, numPartitions }] }).finally(() => admin.disconnect());
    const reader = new KafkaReader(kafka.consumer({ groupId: 'reader', maxWaitTimeInMs: 20 }));
    await reader.consumer.subscribe({ topic, fromBeginning: true });
    await reader.consumer.run({
      eachMessage({ partition, message: { key, value } }) {
        reader.records.push({ key: key?.toString(), partition, value: JSON.parse(String(value)) });
        return Promise.resolve();
      },
    });
    return reader;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.consumer.disconnect();
  }
}
