import type { Reading, RequestReading } from '@rehearsal/contract';
import { Item, type Headers, type Limits, type Message } from '@rehearsal/core';
import {
  isStructuredCloudEvent,
  readCloudEvent,
  type CloudEvent,
  type WireMessage,
  type WireRequest,
} from '@rehearsal/http';
import { searchableEnvelope, withData, withJsonData } from './cloud-event-data';

function eventIn({ body }: Reading, headers: Headers): CloudEvent | undefined {
  const event = readCloudEvent(headers, body?.value);
  // The JSON format is the only one whose envelope we can write again.
  return event?.mode === 'structured' && body?.element ? undefined : event;
}

function opened<Read extends Reading>(reading: Read, found: CloudEvent, limits: Limits): Read {
  if (found.mode === 'binary' || reading.body === undefined) return reading;
  const event = withJsonData(found, limits);
  const body = event.data === undefined ? undefined : Item.fromValue(event.data);
  const searchable = event.bytes && searchableEnvelope(event, reading.body.value);
  return { ...reading, ...searchable, body, envelope: { whole: reading.body } };
}

/** Whether it is worth reading a request to find out. */
export function mayBeCloudEvent({ headers, body }: WireMessage): boolean {
  const isMarked = (headers['ce-specversion'] ?? headers['content-encoding']) !== undefined;
  return isMarked || isStructuredCloudEvent(headers) || body.includes('"specversion"');
}

/**
 * A request that is a CloudEvent goes by its type, and still answers to the names of the call that carries it.
 * @param request Its `url` is below the service's own path.
 */
export function asCloudEvent(
  reading: RequestReading,
  { method, url, headers }: WireRequest,
  limits: Limits,
): RequestReading {
  const { operation: call, matched } = reading;
  const event = matched && !matched.wire.framed && call !== undefined ? eventIn(reading, headers) : undefined;
  if (event === undefined || call === undefined) return reading;
  const called = `${method} ${url.replace(/\?.*/s, '') || '/'}`;
  return {
    ...opened(reading, event, limits),
    operation: event.type,
    otherNames: matched?.route === undefined ? [call] : [...new Set([call, called])],
  };
}

/** A reply has its request's names. Only its media type makes it an event, since a service may also return a stored one. */
export function asCloudEventReply(
  reading: Reading,
  { answers, headers }: Message,
  call: string | undefined,
  limits: Limits,
): Reading {
  const event = isStructuredCloudEvent(headers) ? eventIn(reading, headers) : undefined;
  const read = event ? opened(reading, event, limits) : reading;
  const otherNames = answers?.operation === call ? undefined : answers?.otherNames;
  return otherNames?.length ? { ...read, otherNames } : read;
}

/** The body as it travels, with the envelope if it has one. */
export function wholeBodyOf(reading: Reading): Item | undefined {
  return reading.envelope?.whole ?? reading.body;
}

/** The value to send in order that a message has this body. */
export function inEnvelopeOf(message: Message, body: unknown): unknown {
  const { content, headers } = message;
  const whole = content.envelope?.whole.value;
  const event = whole === undefined ? undefined : readCloudEvent(headers, whole);
  return event ? withData(withJsonData(event), whole, body) : body;
}
