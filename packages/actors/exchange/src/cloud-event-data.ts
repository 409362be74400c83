import { isUtf8 } from 'node:buffer';
import type { Content, Limits } from '@rehearsal/core';
import { compressionIn, parseMediaType, withCloudEventData, type CloudEvent } from '@rehearsal/http';
import { parseJson, writeJson } from '@rehearsal/json-schema';

// SDKs put any data that they are given as bytes in `data_base64`, also when it is JSON.

function jsonIn(bytes: Buffer, limits: Limits | undefined): unknown {
  try {
    return isUtf8(bytes) ? parseJson(bytes.toString(), limits) : undefined;
  } catch {
    return undefined;
  }
}

/** The event with the JSON in its `data_base64` read. Other bytes stay bytes. */
export function withJsonData(event: CloudEvent, limits?: Limits): CloudEvent {
  const { bytes, attributes } = event;
  if (bytes === undefined) return event;
  const stated = typeof attributes.datacontenttype === 'string' ? attributes.datacontenttype : undefined;
  if (stated !== undefined && !/[/+]json$/.test(parseMediaType(stated).type)) return event;
  const data = jsonIn(bytes, limits);
  // A few bytes may spell a number by chance.
  return (stated === undefined ? typeof data === 'object' : data !== undefined) ? { ...event, data } : event;
}

/** The payload `whole` with other data, which goes in base64 if the event's did. */
export function withData(event: CloudEvent, whole: unknown, data: unknown): unknown {
  const wasJson = event.bytes !== undefined && event.data !== event.bytes;
  const isEncoded = wasJson && data !== undefined && !ArrayBuffer.isView(data);
  const content = isEncoded ? Buffer.from(writeJson(data, event.bytes?.toString())) : data;
  return withCloudEventData(event, whole, content);
}

/** What redaction must know of an envelope whose `data` is not written out in it. */
export function searchableEnvelope(
  event: CloudEvent,
  whole: unknown,
  data = event.data,
): Pick<Content, 'text' | 'isOpaque' | 'unread' | 'problem'> {
  const text = writeJson(withCloudEventData(event, whole, data));
  if (!Buffer.isBuffer(data) || compressionIn(data) === undefined) return { text };
  return { text, isOpaque: true, unread: 'body', problem: 'Its data_base64 is compressed.' };
}
