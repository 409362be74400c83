import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { hostToDial, printableUrl, type ClientTls } from '@rehearsal/http';
import { checkChoice, formatValue, UsageError } from '@rehearsal/support';
import type { Adapter, AdapterHost, AdapterSettings } from './adapter';
import { AmqpAdapter } from './amqp/amqp-adapter';
import { BootstrapUrl, hostsOf } from './bootstrap-url';
import type { BrokerEvent } from './broker-event';
import { startEmbeddedKafka } from './kafka/embedded/embedded-kafka';
import { KafkaAdapter } from './kafka/kafka-adapter';
import { startEmbeddedBroker, type EmbeddedBroker } from './mqtt/embedded-broker';
import { MqttAdapter } from './mqtt/mqtt-adapter';

export interface Protocol {
  readonly name: string;
  readonly port: number;
  readonly tlsPort: number;
  readonly Adapter: new (host: AdapterHost<BrokerEvent>, settings: AdapterSettings) => Adapter;
  readonly startEmbedded?: (
    noteProblem: (problem: string) => void,
    settings: AdapterSettings,
  ) => Promise<EmbeddedBroker>;
}

const PROTOCOLS: readonly Protocol[] = [
  { name: 'mqtt', port: 1883, tlsPort: 8883, Adapter: MqttAdapter, startEmbedded: startEmbeddedBroker },
  { name: 'amqp', port: 5672, tlsPort: 5671, Adapter: AmqpAdapter },
  { name: 'kafka', port: 9092, tlsPort: 9093, Adapter: KafkaAdapter, startEmbedded: startEmbeddedKafka },
];

interface Scheme {
  readonly protocol: Protocol;
  readonly port: number;
  readonly usesTls: boolean;
}

/** Every kind of broker, by the scheme of its URL. */
const SCHEMES = new Map<string, Scheme>(
  PROTOCOLS.flatMap((protocol): [string, Scheme][] => [
    [`${protocol.name}:`, { protocol, port: protocol.port, usesTls: false }],
    [`${protocol.name}s:`, { protocol, port: protocol.tlsPort, usesTls: true }],
  ]),
);

export function parseBrokerUrl(text: string): URL {
  const url = BootstrapUrl.read(text) ?? (URL.canParse(text) ? new URL(text) : undefined);
  if (url?.hostname && !url.hostname.includes(',') && SCHEMES.has(url.protocol)) return url;
  const known = [...SCHEMES.keys()].map((scheme) => `${scheme}//`);
  throw new UsageError(
    `A broker's URL starts with ${known.slice(0, -1).join(', ')} or ${known.at(-1)} and a host, unlike "${printableUrl(text)}". Leave it out to get the embedded broker.`,
  );
}

/** @param url One that `parseBrokerUrl` took. */
function schemeOf(url: URL): Scheme {
  return SCHEMES.get(url.protocol) as Scheme;
}

/** @param url Undefined for the embedded broker. */
export function chooseProtocol(url: URL | undefined, stated: string | undefined): Protocol {
  if (url === undefined) {
    const embedded = PROTOCOLS.filter(({ startEmbedded }) => startEmbedded).map(({ name }) => name);
    if (stated === 'amqp')
      throw new UsageError('There is no embedded AMQP broker. Give Broker the URL of your own.');
    return SCHEMES.get(`${checkChoice('protocol', stated ?? 'mqtt', embedded)}:`)?.protocol as Protocol;
  }
  const { protocol } = schemeOf(url);
  if (stated === undefined || stated === protocol.name) return protocol;
  throw new UsageError(
    `The protocol ${formatValue(stated)} disagrees with the URL "${printableUrl(url)}". Leave "protocol" out, or leave the URL out to get the embedded broker.`,
  );
}

/** Each of the broker's hosts with its port and virtual host, without the ways in which a URL may spell them. */
export function linesAt(url: URL): string[] {
  const virtualHost = url.pathname.replace(/^\/(%2f)?$/i, '');
  return hostsOf(url)
    .map(
      ({ hostname, port }) =>
        `${hostname.toLowerCase().replace(/^localhost$/, '127.0.0.1')}:${port || schemeOf(url).port}${virtualHost}`,
    )
    .sort();
}

export function dial(broker: URL, tls: ClientTls | undefined): Socket {
  const { port, usesTls } = schemeOf(broker);
  const address = { host: hostToDial(broker), port: Number(broker.port || port) };
  if (!usesTls) return connect(address);
  return connectTls({ ...address, servername: isIP(address.host) ? undefined : address.host, ...tls });
}
