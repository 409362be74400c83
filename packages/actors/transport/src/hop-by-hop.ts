import type { Headers } from '@rehearsal/core';
import { headerOf } from '@rehearsal/http';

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
