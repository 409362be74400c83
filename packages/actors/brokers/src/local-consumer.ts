import type { Message } from '@rehearsal/core';
import type { BrokerEvent, Party } from './broker-event';

/** Where the real service would get its events from. What is left out is not known. Only AMQP has these. */
export interface EventSource {
  readonly queue?: string | undefined;
  readonly exchange?: string | undefined;
  /** The binding key, which may have wildcards. */
  readonly key?: string | undefined;
}

/** Whether the event at hand comes to the subscription `name`, which fits it by name. */
export type Reach = (name: string, source: EventSource) => boolean;

/** A consumer in this process. It gets a copy of each event, so it takes nothing from real ones. */
export interface LocalConsumer {
  readonly party: Party;
  /** Those that its subscriptions name. */
  queues(): string[];
  takes(message: Message, event: BrokerEvent, reaches: Reach): boolean;
  /** Resolves to whether it acknowledges the event, and never rejects. */
  consume(message: Message, event: BrokerEvent, reaches: Reach): Promise<boolean>;
  /** At a reset or a stop: what it was going to do is no longer wanted. */
  abandon(): void;
}
