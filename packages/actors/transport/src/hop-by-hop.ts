import type { Headers } from '@rehearsal/core';
import { headerOf } from '@rehearsal/http';
import { mapHeaders, type RawHeaders } from './raw-headers';

const HOP_BY_HOP: ReadonlySet<string> = new Set([
  ...['connection', 'keep-alive', 'proxy-connection', 'proxy-authenticate', 'proxy-authorization'],
  ...['te', 'trailer', 'transfer-encoding', 'upgrade', 'expect'],
]);

/** The names of the headers that concern one connection only, and so are not passed on. */
export function hopByHopNames(headers: Headers): ReadonlySet<string> {
  const named = headerOf(headers, 'connection')?.toLowerCase();
  if (named === undefined || named === 'keep-alive' || named === 'close') return HOP_BY_HOP;
  return new Set([...HOP_BY_HOP, ...named.split(',').map((name) => name.trim())]);
}

/** The headers to send a message on with, when it is framed afresh for another host. */
export function endToEndHeaders(headers: Headers): Headers {
  const local = hopByHopNames(headers);
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name]) => !local.has(name) && name !== 'host' && name !== 'content-length',
    ),
  );
}

/** What `Connection` may name and still pass from one connection to its counterpart. */
const CARRIED = ['close', 'keep-alive', 'te', 'upgrade', 'host', 'content-length', 'transfer-encoding'];

function tokensOf(list: string): string[] {
  return list.split(',').map((token) => token.trim());
}

function without(list: string, unwanted: readonly string[]): string | undefined {
  const kept = tokensOf(list).filter((token) => !unwanted.includes(token.toLowerCase()));
  return kept.length === tokensOf(list).length ? list : kept.join(', ') || undefined;
}

/**
 * The headers to pass on where each connection has a counterpart: all, but for those that `Connection` declares
 * private, and for an offer of h2c, which we decline by staying on HTTP/1.1.
 */
export function counterpartHeaders(headers: Headers, raw: RawHeaders): RawHeaders {
  const named = headerOf(headers, 'connection')?.toLowerCase();
  if (named === undefined || named === 'keep-alive' || named === 'close') return raw;
  const upgrades = without(headerOf(headers, 'upgrade') ?? '', ['h2c']);
  const local = tokensOf(named).filter((name) =>
    name === 'upgrade' ? upgrades === undefined : !CARRIED.includes(name),
  );
  if (local.length === 0 && upgrades === (headers.upgrade ?? '')) return raw;
  return mapHeaders(raw, (name, value) => {
    if (name === 'upgrade') return without(value, ['h2c']);
    return name === 'connection' ? without(value, local) : local.includes(name) ? undefined : value;
  });
}
