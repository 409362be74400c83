import type { Headers, MessageRecord } from '@rehearsal/core';

/** Where an event is sent. */
export interface Address {
  /** Or the routing key. */
  readonly topic: string;
  readonly exchange?: string | undefined;
}

/** A queue gave the event up, which had come to it by this address. */
export interface Death extends Address {
  readonly queue: string;
  readonly reason: string;
}

/** One event. An adapter adds what its protocol needs to send it. */
export interface BrokerEvent extends Address {
  /** Of a Kafka record whose value is null, it is the very object `TOMBSTONE`, so do not copy an empty one. */
  readonly payload: Buffer;
  /** These four are Kafka's. */
  readonly key?: Buffer | undefined;
  readonly partition?: number | undefined;
  readonly offset?: number | undefined;
  readonly transaction?: MessageRecord['transaction'];
  /** With `correlation-id`, `reply-to` and `content-type`, whatever the protocol calls them. */
  readonly headers: Headers;
  /** Of a dead letter, the latest first. */
  readonly deaths?: readonly Death[] | undefined;
  /** Our own name for its `reply-to`, where the broker tells each consumer another. */
  readonly answerAt?: string | undefined;
}

/** Who is at the end of a connection. */
export interface Party {
  readonly role: string | undefined;
  readonly service: string | undefined;
  readonly mocked?: boolean | undefined;
  /** Of one that consumes from Kafka. */
  readonly group?: string | undefined;
}

/** How to send an event. What the protocol has no place for is refused. */
export interface EventOptions {
  /** AMQP or Kafka headers, or MQTT 5 user properties. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly correlationId?: string | undefined;
  /** The queue or topic for an answer. */
  readonly replyTo?: string | undefined;
  readonly contentType?: string | undefined;
  /** MQTT only. Default: 1. */
  readonly qos?: 0 | 1 | 2 | undefined;
  /** MQTT only. */
  readonly retain?: boolean | undefined;
  /** AMQP only. Default: the broker's `exchange` option. With `''`, the topic is a queue's name. */
  readonly exchange?: string | undefined;
  /** Kafka only. Bytes and text are sent as they are, and other values as JSON, unless the key has a schema. */
  readonly key?: unknown;
  /** Kafka only. Default: the one that the key picks. */
  readonly partition?: number | undefined;
  /** @internal MQTT's correlation id as it came, since it need not be text. */
  readonly correlationData?: Buffer | undefined;
  /** @internal The Kafka headers that an answer owes to its request. */
  readonly owedHeaders?: Readonly<Record<string, Buffer | undefined>> | undefined;
}

/** An event on its way to the broker. */
export interface Passage {
  readonly hasReachedMock: boolean;
  /** The broker did not take it. */
  fail(reason: string): void;
}

/** The event on its way to `topic`, if one is given. The partition that it had need not be there. */
export function misrouted(event: BrokerEvent, topic = event.topic): BrokerEvent {
  return topic === event.topic ? event : { ...event, topic, partition: undefined };
}
