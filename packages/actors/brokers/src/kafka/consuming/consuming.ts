import type { Inbox } from '../../recording/inbox';
import type { Estate } from '../estate/estate';
import type { KafkaContext } from '../kafka-context';
import type { KafkaEvent } from '../kafka-event';
import type { Producing } from '../producing/producing';
import type { Follower } from '../tap/follower';

/** A record's way out of Kafka. */
export class Consuming {
  readonly followers: Follower[] = [];

  constructor(
    readonly context: KafkaContext,
    readonly producing: Pick<Producing, 'send'>,
    readonly estate: Pick<Estate, 'isLeftOver'>,
  ) {}

  route(_event: KafkaEvent): Inbox[] {
    return [];
  }

  inboxes(): Inbox[] {
    return [];
  }

  subscriptions(): string[] {
    return [];
  }

  endPeriod(): void {}
}
