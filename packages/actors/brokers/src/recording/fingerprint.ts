import { hash } from 'node:crypto';
import { traceIdOf, type Headers } from '@rehearsal/core';
import type { Address, BrokerEvent } from '../broker-event';

/**
 * Ties a delivery to its publish. We add no mark to an event, as MQTT 3.1.1 has no place for one, so an event is known
 * by what it says. Events that are alike in all this are taken to arrive in the order in which they were sent.
 */
export interface Fingerprint {
  /** The address and the payload. */
  readonly content: string;
  /** The ids in its headers. Empty if it has none, or if the consumer's protocol version has lost them. */
  readonly ids: string;
  /** Decide only between events that are alike in the rest, since a broker may change them. */
  readonly headers: Headers;
}

function contentOf(payloadHash: string, { exchange = '', topic }: Address): string {
  return `${payloadHash}${exchange}\n${topic}`;
}

export function fingerprintOf(
  event: BrokerEvent,
  payloadHash = hash('sha1', event.payload, 'base64'),
): Fingerprint {
  const { headers } = event;
  const ids = [traceIdOf(headers), headers['correlation-id'], headers['message-id']];
  return {
    content: contentOf(payloadHash, event),
    ids: ids.some((id) => id !== undefined) ? ids.join('\n') : '',
    headers,
  };
}

/** Those that its publish may have had. A dead letter was published to one of its earlier addresses. */
export function fingerprintsOf(event: BrokerEvent): Fingerprint[] {
  const payloadHash = hash('sha1', event.payload, 'base64');
  const own = fingerprintOf(event, payloadHash);
  if (event.deaths === undefined) return [own];
  return [own, ...event.deaths.map((death) => ({ ...own, content: contentOf(payloadHash, death) }))];
}

const CHANGED_BY_BROKERS = /^(x-.*|exchange|expiration|b?cc)$/;

/** Whether a delivery has all the headers and properties that a publish gave. */
export function keepsHeaders(published: Fingerprint, { headers }: Fingerprint): boolean {
  return Object.entries(published.headers).every(
    ([name, value]) => String(value) === String(headers[name]) || CHANGED_BY_BROKERS.test(name),
  );
}
