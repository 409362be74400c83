import { hash } from 'node:crypto';
import { traceIdOf } from '@rehearsal/core';
import type { BrokerEvent } from '../broker-event';

/**
 * Ties a delivery to its publish. We add no mark to an event, as MQTT 3.1.1 has no place for one, so an event is known
 * by what it says. Events that are alike in all this are taken to arrive in the order in which they were sent.
 */
export interface Fingerprint {
  /** The topic and the payload. */
  readonly content: string;
  /** The ids in its headers. Empty if it has none, or if the consumer's protocol version has lost them. */
  readonly ids: string;
}

export function fingerprintOf({ topic, payload, headers }: BrokerEvent): Fingerprint {
  const ids = [traceIdOf(headers), headers['correlation-id'], headers['message-id']];
  return {
    content: hash('sha1', payload, 'base64') + topic,
    ids: ids.some((id) => id !== undefined) ? ids.join('\n') : '',
  };
}
