import type { EventPlace, WireEvent } from '@rehearsal/contract';
import { CLOUD_EVENT_HEADERS, Item, type Limits, type Message } from '@rehearsal/core';
import { withJsonData } from '@rehearsal/exchange';
import { readCloudEvent, type CloudEvent } from '@rehearsal/http';
import { messageOf, valueAt } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import type { Dialect } from '../contracts/dialect';
import { decodeFramed, wireKey } from '../registry/decode-framed';
import type { Registry } from '../registry/registry';
import { searchFor } from './byte-search';
import { codingsOf, uncompressed } from './compression';
import { decodePayload, type DecodedPayload } from './decode-payload';

export interface OpeningRules {
  readonly limits: Limits;
  readonly operationField: string | undefined;
  readonly dialect: Dialect;
  readonly registry: Registry | undefined;
}

/** All that can be made of an event without a contract. */
export interface OpenedEvent {
  readonly decoded: DecodedPayload;
  readonly cloudEvent: CloudEvent | undefined;
  readonly wire: WireEvent;
}

const findVersionField = searchFor('"specversion"');
const VERSION_HEADERS = new Set(CLOUD_EVENT_HEADERS.map(({ version }) => version));

export function eventOf({ url: topic = '', raw: payload, headers, rawKey: key }: Message): BrokerEvent {
  return { topic, payload, headers, key };
}

function exchangeOf({ headers: { exchange } }: BrokerEvent, dialect: Dialect): string | undefined {
  return dialect.hasExchanges && typeof exchange === 'string' ? exchange : undefined;
}

export function placeOf(event: BrokerEvent, dialect: Dialect): EventPlace {
  return { topic: event.topic, exchange: exchangeOf(event, dialect) };
}

/** Its topic or routing key, and where that is empty, its exchange. */
export function placeNameOf(event: BrokerEvent, dialect: Dialect): string {
  return event.topic || (exchangeOf(event, dialect) ?? '');
}

/** Far cheaper than reading it, and never wrongly false. */
export function mayBeCloudEvent({ payload, headers }: BrokerEvent): boolean {
  for (const name in headers) {
    if (VERSION_HEADERS.has(name) && headers[name] !== undefined) return true;
    if (name === 'content-type' && /cloudevents/i.test(String(headers[name]))) return true;
  }
  const isWide = payload[1] === 0 || payload[2] === 0 || payload[3] === 0;
  return isWide || findVersionField(payload) >= 0 || codingsOf(payload, headers).length > 0;
}

function decode(event: BrokerEvent, limits: Limits): [bytes: Buffer, decoded: DecodedPayload] {
  let bytes: Buffer;
  try {
    bytes = uncompressed(event, limits.maxBodyBytes);
  } catch (error) {
    const body = Item.fromValue(Buffer.from(event.payload));
    return [event.payload, { body, problem: messageOf(error), unread: true, isOpaque: true }];
  }
  return [bytes, decodePayload(bytes, event.headers, limits)];
}

/** Never throws. */
export function openEvent(
  event: BrokerEvent,
  { limits, operationField, dialect, registry }: OpeningRules,
): OpenedEvent {
  const { topic, headers } = event;
  const framed = dialect.hasPartitions ? decodeFramed(event, registry) : undefined;
  const [payload, decoded] = framed ? [event.payload, framed] : decode(event, limits);
  const { body, problem } = decoded;
  const value = body?.value;
  const found = readCloudEvent(headers, value);
  // The JSON format is the only one whose envelope we can write again.
  const cloudEvent =
    found?.mode === 'structured' && body?.element ? undefined : found && withJsonData(found, limits);
  const named =
    operationField === undefined
      ? undefined
      : (valueAt(value, operationField) ?? valueAt(cloudEvent?.data, operationField));
  const exchange = exchangeOf(event, dialect);
  const name =
    typeof named === 'string' ? named : (cloudEvent?.type ?? (topic === '' ? exchange : undefined));
  const { carriesHeaders } = dialect;
  const key = dialect.hasPartitions ? wireKey(event, registry) : undefined;
  const isRegistered = decoded.registered !== undefined;
  return {
    decoded,
    cloudEvent,
    wire: { topic, exchange, headers, payload, value, problem, name, carriesHeaders, isRegistered, key },
  };
}
