import {
  DEFAULT_CONVERSATION,
  type ContentReader,
  type Headers,
  type Message,
  type MessageRecord,
} from '@rehearsal/core';
import type { BrokerEvent, Party } from '../broker-event';
import { searchFor } from './byte-search';
import type { Payloads } from './payloads';

const findTraceparent = searchFor('"traceparent"');
const TRACEPARENT_FIELD = /"traceparent"\s*:\s*"([\da-f-]{55})"/;

/** MQTT 3.1.1 has no headers, so services put the trace context in the payload, as CloudEvents does. */
function headersOf({ headers, payload }: BrokerEvent): Headers {
  const start = headers.traceparent === undefined ? findTraceparent(payload) : -1;
  if (start < 0) return headers;
  const traceparent = TRACEPARENT_FIELD.exec(payload.toString('latin1', start, start + 100))?.[1];
  return traceparent === undefined ? headers : { ...headers, traceparent };
}

/** The event may have no place for an id, but we know what a mock was answering. */
function inConversation(read: ContentReader, conversation: string): ContentReader {
  if (conversation === DEFAULT_CONVERSATION) return read;
  return (message) => {
    const content = read(message);
    return { ...content, correlationIds: [...(content.correlationIds ?? []), conversation] };
  };
}

export function eventRecord(
  sender: Party,
  event: BrokerEvent,
  payloads: Payloads,
  cause?: Message,
): MessageRecord {
  const { role: from, service: fromService, mocked } = sender;
  const { topic: url, payload: raw, key: rawKey, partition, offset } = event;
  const [kind, outcome] = ['event', 'pending'] as const;
  const operation = payloads.plainNameOf(event);
  const headers = headersOf(event);
  const content = cause ? inConversation(payloads.read, cause.conversation) : payloads.read;
  const mayHaveKeySchema = payloads.contracts.documents !== undefined;
  // Two literals, since fields that are added later cost time and room.
  return payloads.dialect.hasPartitions
    ? {
        kind,
        from,
        fromService,
        mocked,
        operation,
        url,
        headers,
        raw,
        outcome,
        content,
        rawKey,
        mayHaveKeySchema,
        partition,
        offset,
        transaction: event.transaction,
      }
    : { kind, from, fromService, mocked, operation, url, headers, raw, outcome, content };
}
