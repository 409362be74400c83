import { isIPv6 } from 'node:net';
import { formatValue } from '@rehearsal/support';
import { ANY_PORT, plainHost, type Place } from './table';

const AUTHORITY = /^([^\s:/@[\]?#\\]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;

/** Reads `host` or `host:port`. */
export function readPlace(authority: string, defaultPort = ANY_PORT): Place | undefined {
  const [, host, digits] = AUTHORITY.exec(authority) ?? [];
  const port = Number(digits ?? defaultPort);
  return host === undefined || port > 65535 ? undefined : { host: host.replace(/^\[|\]$/g, ''), port };
}

export function readAllowList(list: unknown, complain: (problem: string) => Error): Place[] {
  if (!Array.isArray(list)) throw complain(`expected a list of hosts, not ${formatValue(list)}.`);
  return list.map((entry: unknown) => {
    const text = typeof entry === 'string' ? entry.trim() : '';
    const authority = isIPv6(text) ? `[${text}]` : text;
    const place = readPlace(authority);
    const host = URL.parse(`http://${authority}`)?.hostname ?? '';
    if (place && /^([\w-]+(\.[\w-]+)*\.?|\[.+\])$/.test(host) && !/:0+$/.test(authority))
      return { host: plainHost(host), port: place.port };
    throw complain(
      `expected a host, or a host and a port such as repo.example:443, with no scheme, path or wildcard, not ${formatValue(entry)}.`,
    );
  });
}
