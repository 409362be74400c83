import type { EventOptions } from '../../broker-event';
import type { KafkaContext } from '../kafka-context';
import type { KafkaEvent } from '../kafka-event';
import type { Follower } from '../tap/follower';

/** A record's way into Kafka. */
export class Producing {
  readonly followers: Follower[] = [];

  constructor(readonly context: KafkaContext) {}

  compose(_topic: string, _payload: Buffer, _options: EventOptions): KafkaEvent {
    throw new Error('Publishing on Kafka is not built yet.');
  }

  /** Appends on our own connection, and enters the offset in the log book. */
  send(_event: KafkaEvent, _onlyFor?: object): Promise<void> {
    throw new Error('Publishing on Kafka is not built yet.');
  }
}
