import { Kafka, logLevel, Partitioners, type Message as KafkaMessage } from 'kafkajs';
import { Broker, type BrokerOptions, type Message } from 'choreo-rehearsal';

export function startKafka(options: BrokerOptions = {}): Promise<Broker> {
  return new Broker({ protocol: 'kafka', ...options }).start();
}

export async function kafkaFor(broker: Broker, role: string): Promise<Kafka> {
  return new Kafka({ brokers: [new URL(await broker.urlFor(role)).host], logLevel: logLevel.NOTHING });
}

/** As a service, whose records nothing checks beforehand. */
export async function produce(
  broker: Broker,
  topic: string,
  ...messages: KafkaMessage[]
): Promise<Message[]> {
  const producer = (await kafkaFor(broker, 'shop')).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  await producer.send({ topic, messages }).finally(() => producer.disconnect());
  await broker.trace.settled({ quietFor: 0 });
  return broker.trace.filter({ from: 'shop' }).messages.slice(-messages.length);
}
