import { clock, formatValue, UsageError } from '@rehearsal/support';
import type { EventOptions } from '../../broker-event';
import { headersOf, type KafkaEvent } from '../kafka-event';
import { askingHeaders } from '../reply-headers';
import type { RecordHeader } from '../wire/batches';
import { isTopicName } from '../wire/topic-name';

export function checkTopic(topic: string): void {
  if (isTopicName(topic)) return;
  throw new UsageError(
    `A Kafka topic's name is 1 to 249 letters, digits, dots, dashes and underscores, unlike ${formatValue(topic)}.`,
  );
}

function recordHeadersOf(options: EventOptions): RecordHeader[] {
  const { correlationId, replyTo, contentType } = options;
  const headers = { ...askingHeaders(options), ...options.owedHeaders, ...options.headers };
  const named = { 'correlation-id': correlationId, 'reply-to': replyTo, 'content-type': contentType };
  const stated = Object.entries(named).filter(([, value]) => value !== undefined);
  const others = Object.entries(headers).filter(
    ([name]) => !stated.some(([one]) => one === name.toLowerCase()),
  );
  return [...others, ...stated].flatMap(([name, value]: [string, unknown]) => {
    if (value === undefined) return [];
    if (typeof value === 'string' || value instanceof Uint8Array)
      return [[name, Buffer.from(value)] as const];
    throw new UsageError(`A Kafka header is text or bytes, but "${name}" is ${formatValue(value)}.`);
  });
}

/** A record of the test's or a mock's. */
export function compose(topic: string, payload: Buffer, options: EventOptions): KafkaEvent {
  checkTopic(topic);
  const recordHeaders = recordHeadersOf(options);
  return {
    topic,
    partition: options.partition,
    key: options.key as Buffer | undefined,
    payload,
    timestamp: Math.floor(clock.now()),
    headers: headersOf(recordHeaders),
    recordHeaders,
  };
}
