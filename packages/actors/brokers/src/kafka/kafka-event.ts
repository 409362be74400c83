import { textOrBytes, TOMBSTONE, type Headers } from '@rehearsal/core';
import type { BrokerEvent } from '../broker-event';
import type { RecordedEvent } from '../recording/recorded-event';
import { addCommonNames } from './reply-headers';
import type { KafkaRecord, RecordHeader } from './wire/batches';

/** What a record knows of its transaction. */
export interface TransactionFate {
  readonly state: 'open' | 'committed' | 'aborted';
  /** For a record that a fault has kept out of its batch. */
  afterEnd(recorded: RecordedEvent, goOn: () => void): void;
}

export interface KafkaEvent extends BrokerEvent {
  /** For an event of ours, it is chosen once the topic's partitions are known. */
  partition?: number | undefined;
  /** That in which it was produced. The host's copies keep it, so it is known of a record that a fault has held. */
  transaction?: TransactionFate | undefined;
  readonly timestamp: number;
  /** As they are on the wire, where they may repeat, and be bytes or null. */
  readonly recordHeaders: readonly RecordHeader[];
}

const NO_HEADERS: Headers = Object.freeze({});

/** A name that repeats has a list, and a value that is no text is in hexadecimal. */
export function headersOf(headers: readonly RecordHeader[]): Headers {
  if (headers.length === 0) return NO_HEADERS;
  const byName = new Map<string, string | string[]>();
  for (const [written, bytes] of headers) {
    const name = written.toLowerCase();
    const value = bytes ? textOrBytes(bytes) : '';
    const text = typeof value === 'string' ? value : value.toString('hex');
    const earlier = byName.get(name);
    if (Array.isArray(earlier)) earlier.push(text);
    else byName.set(name, earlier === undefined ? text : [earlier, text]);
  }
  addCommonNames(byName);
  return Object.fromEntries(byName);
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
