import buildBeforeTests from '../../../../scripts/build-before-tests.cjs';
import { STARTED } from '../../real-brokers/setup/stop-brokers';
import { java } from './installation';
import { startKafka } from './start-kafka';

/** Starts one cluster for the whole suite, unless KAFKA_CLUSTER has the JSON of a `KafkaCluster` that is running. */
export default async function setUp(): Promise<void> {
  buildBeforeTests();
  java('Driver');
  if (process.env.KAFKA_CLUSTER) return;
  const kafka = await startKafka({ brokers: 2, secure: true });
  STARTED.push(kafka);
  process.env.KAFKA_CLUSTER = JSON.stringify(kafka);
}
