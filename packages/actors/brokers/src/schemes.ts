import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { hostToDial, printableUrl, type ClientTls } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings } from './adapter';
import { AmqpAdapter } from './amqp/amqp-adapter';
import type { BrokerEvent } from './broker-event';
import { KafkaAdapter } from './kafka/kafka-adapter';
import { MqttAdapter } from './mqtt/mqtt-adapter';

interface Scheme {
  readonly port: number;
  readonly usesTls: boolean;
  readonly Adapter: new (host: AdapterHost<BrokerEvent>, settings: AdapterSettings) => Adapter;
}

/** Every kind of broker, by the scheme of its URL. */
const SCHEMES = new Map<string, Scheme>([
  ['mqtt:', { port: 1883, usesTls: false, Adapter: MqttAdapter }],
  ['mqtts:', { port: 8883, usesTls: true, Adapter: MqttAdapter }],
  ['amqp:', { port: 5672, usesTls: false, Adapter: AmqpAdapter }],
  ['amqps:', { port: 5671, usesTls: true, Adapter: AmqpAdapter }],
  ['kafka:', { port: 9092, usesTls: false, Adapter: KafkaAdapter }],
  ['kafkas:', { port: 9093, usesTls: true, Adapter: KafkaAdapter }],
]);

export function parseBrokerUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && SCHEMES.has(url.protocol)) return url;
  const known = [...SCHEMES.keys()].map((scheme) => `${scheme}//`);
  throw new UsageError(
    `A broker's URL starts with ${known.slice(0, -1).join(', ')} or ${known.at(-1)} and a host, unlike "${printableUrl(text)}". Leave it out to get the embedded broker.`,
  );
}

/** @param url One that `parseBrokerUrl` took; undefined for the embedded broker. */
export function schemeOf(url: URL | undefined): Scheme {
  return SCHEMES.get(url?.protocol ?? 'mqtt:') as Scheme;
}

/** The broker's host, port and virtual host, without the ways in which a URL may spell them. */
export function lineAt(url: URL): string {
  const virtualHost = url.pathname.replace(/^\/(%2f)?$/i, '');
  return `${url.hostname.replace(/^localhost$/, '127.0.0.1')}:${url.port || schemeOf(url).port}${virtualHost}`;
}

export function dial(broker: URL, tls: ClientTls | undefined): Socket {
  const { port, usesTls } = schemeOf(broker);
  const address = { host: hostToDial(broker), port: Number(broker.port || port) };
  if (!usesTls) return connect(address);
  return connectTls({ ...address, servername: isIP(address.host) ? undefined : address.host, ...tls });
}
