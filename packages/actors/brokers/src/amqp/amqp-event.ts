import { isPlainObject } from '@rehearsal/support';
import type { BrokerEvent, Death } from '../broker-event';
import type { Inbox } from '../recording/inbox';
import type { Properties } from './wire/properties';

export interface AmqpEvent extends BrokerEvent {
  readonly exchange: string;
  readonly properties: Properties;
  /** In a transaction: where the broker has routed it, by the bindings of that moment. */
  readonly routed?: { readonly topic: string; readonly inboxes: Inbox[] } | undefined;
}

function deathsIn(history: unknown): Death[] | undefined {
  if (!Array.isArray(history)) return undefined;
  return history.filter(isPlainObject).flatMap((death) => {
    const [queue, reason, exchange] = [String(death.queue), String(death.reason), String(death.exchange)];
    const listed: unknown[] = Array.isArray(death['routing-keys']) ? death['routing-keys'] : [];
    // RabbitMQ 4 leaves out a key that BCC has too.
    const keys = new Set([...listed.map(String), ...(exchange === '' || listed.length === 0 ? [queue] : [])]);
    return [...keys].map((topic) => ({ queue, reason, exchange, topic }));
  });
}

/** The routing keys of an event: its own, and those of RabbitMQ's `CC` and `BCC` headers. */
export function keysOf({ topic, properties: { headers } }: AmqpEvent): string[] {
  if (headers?.CC === undefined && headers?.BCC === undefined) return [topic];
  const others = [headers.CC, headers.BCC].flatMap((keys): unknown[] => (Array.isArray(keys) ? keys : []));
  return [...new Set([topic, ...others.filter((key) => typeof key === 'string')])];
}

function headerText(value: unknown): string {
  return typeof value === 'string' || Buffer.isBuffer(value) ? value.toString() : JSON.stringify(value);
}

export function amqpEvent(
  exchange: string,
  topic: string,
  payload: Buffer,
  properties: Properties,
): AmqpEvent {
  const { headers: table = {}, ...others } = properties;
  const entries: [string, unknown][] = [
    ...Object.entries(table),
    ...Object.entries(others).map(([name, value]): [string, unknown] => [
      name.replace(/[A-Z]/, '-$&'),
      value,
    ]),
    ['exchange', exchange],
  ];
  const headers = Object.fromEntries(
    entries
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.toLowerCase(), headerText(value)]),
  );
  return { topic, payload, headers, exchange, properties, deaths: deathsIn(table['x-death']) };
}
