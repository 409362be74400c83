import { printableUrl } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';

const DEFAULT_PORTS: Readonly<Record<string, number>> = {
  'mqtt:': 1883,
  'mqtts:': 8883,
  'amqp:': 5672,
  'amqps:': 5671,
};

export function parseBrokerUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && url.protocol in DEFAULT_PORTS) return url;
  const schemes = 'mqtt://, mqtts://, amqp:// or amqps://';
  throw new UsageError(
    `A broker's URL starts with ${schemes} and a host, unlike "${printableUrl(text)}". Leave it out to get the embedded broker.`,
  );
}

export function usesTls(url: URL): boolean {
  return url.protocol.endsWith('s:');
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function portOf(url: URL): number {
  return Number(url.port || DEFAULT_PORTS[url.protocol]);
}
