import { randomBytes } from 'node:crypto';
import type { KafkaCluster } from './start-kafka';

if (!process.env.KAFKA_CLUSTER)
  throw new Error('Kafka is not running. Run these tests with: npm run test:kafka');

/** The real Kafka that all the suite's files share. */
export const KAFKA = JSON.parse(process.env.KAFKA_CLUSTER) as KafkaCluster;

/** A name for a topic, a group or a transactional id that nobody else has on the cluster. */
export function unique(name: string): string {
  return `${name}-${randomBytes(4).toString('hex')}`;
}
