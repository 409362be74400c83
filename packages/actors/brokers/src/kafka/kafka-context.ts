import type { AdapterHost, AdapterSettings } from '../adapter';
import type { KafkaEvent } from './kafka-event';
import type { LogBook } from './log-book';
import type { Cluster } from './own/cluster';

/** What the parts of the adapter share. */
export interface KafkaContext {
  readonly host: AdapterHost<KafkaEvent>;
  readonly settings: AdapterSettings;
  readonly log: LogBook;
  readonly cluster: Cluster;
}
