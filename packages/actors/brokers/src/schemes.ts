import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { hostToDial, printableUrl, type ClientTls } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { BootstrapUrl, hostsOf } from './bootstrap-url';

const PORTS = [
  { name: 'mqtt', port: 1883, tlsPort: 8883 },
  { name: 'amqp', port: 5672, tlsPort: 5671 },
  { name: 'kafka', port: 9092, tlsPort: 9093 },
] as const;

export type ProtocolName = (typeof PORTS)[number]['name'];

interface Scheme {
  readonly protocol: ProtocolName;
  readonly port: number;
  readonly usesTls: boolean;
}

/** Every kind of broker, by the scheme of its URL. */
const SCHEMES = new Map<string, Scheme>(
  PORTS.flatMap(({ name, port, tlsPort }): [string, Scheme][] => [
    [`${name}:`, { protocol: name, port, usesTls: false }],
    [`${name}s:`, { protocol: name, port: tlsPort, usesTls: true }],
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
export function schemeOf(url: URL): Scheme {
  return SCHEMES.get(url.protocol) as Scheme;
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
