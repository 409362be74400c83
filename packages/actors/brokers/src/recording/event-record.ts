import {
  DEFAULT_CONVERSATION,
  type ContentReader,
  type Headers,
  type Message,
  type MessageRecord,
} from '@rehearsal/core';
import type { BrokerEvent, Party } from '../broker-event';
import type { Payloads } from './payloads';

const TRACEPARENT_FIELD = /"traceparent"\s*:\s*"([\da-f-]{55})"/;

/** MQTT 3.1.1 has no headers, so services put the trace context in the payload, as CloudEvents does. */
function headersOf({ headers, payload }: BrokerEvent): Headers {
  const start = headers.traceparent === undefined ? payload.indexOf('"traceparent"') : -1;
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
  const record: MessageRecord = {
    kind: 'event',
    from: sender.role,
    fromService: sender.service,
    mocked: sender.mocked,
    operation: payloads.plainNameOf(event),
    url: event.topic,
    headers: headersOf(event),
    raw: event.payload,
    outcome: 'pending',
    content: cause ? inConversation(payloads.read, cause.conversation) : payloads.read,
  };
  if (!payloads.dialect.hasPartitions) return record;
  const { key: rawKey, partition, offset } = event;
  const mayHaveKeySchema = payloads.contracts.documents !== undefined;
  return Object.assign(record, { rawKey, mayHaveKeySchema, partition, offset });
}
