import { TOMBSTONE, type Headers } from '@rehearsal/core';
import type { BrokerEvent } from '../broker-event';
import type { Transaction } from './producing/transaction';
import type { KafkaRecord, RecordHeader } from './wire/batches';

export interface KafkaEvent extends BrokerEvent {
  /** For an event of ours, it is chosen once the topic's partitions are known. */
  partition?: number | undefined;
  /** That in which it was produced. The host's copies keep it, so it is known of a record that a fault has held. */
  transaction?: Transaction | undefined;
  readonly timestamp: number;
  /** As they are on the wire, where they may repeat, and be bytes or null. */
  readonly recordHeaders: readonly RecordHeader[];
}

const NO_HEADERS: Headers = Object.freeze({});

/** Of those with one name, clients read the last. */
export function headersOf(headers: readonly RecordHeader[]): Headers {
  if (headers.length === 0) return NO_HEADERS;
  return Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value?.toString() ?? '']));
}

export function kafkaEvent(
  topic: string,
  partition: number,
  record: KafkaRecord,
  baseTimestamp: number,
): KafkaEvent {
  const { key, value, headers, timestampDelta } = record;
  return {
    topic,
    partition,
    key: key ?? undefined,
    payload: value ?? TOMBSTONE,
    timestamp: baseTimestamp + timestampDelta,
    headers: headersOf(headers),
    recordHeaders: headers,
    transaction: undefined,
  };
}

export function recordOf(event: KafkaEvent, offsetDelta: number, baseTimestamp: number): KafkaRecord {
  const { key = null, payload, timestamp, recordHeaders: headers } = event;
  const value = payload === TOMBSTONE ? null : payload;
  return { timestampDelta: timestamp - baseTimestamp, offsetDelta, key, value, headers };
}
