import { Redactor } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/** @param what Names the setting in the error, such as `endpoint`. */
export function parseHttpUrl(text: string, what: string): URL {
  if (typeof text === 'string' && isHttpUrl(text) && URL.canParse(text)) return new URL(text);
  if ((text as unknown) instanceof URL)
    throw new UsageError(`${what} must be a string; give the URL's href.`);
  throw new UsageError(`${what} must be an http:// or https:// URL, not "${printableUrl(String(text))}".`);
}

/** The names under which a URL reaches this machine's usual loopback addresses. */
export const LOOPBACK_NAMES: readonly string[] = ['localhost', '127.0.0.1', '[::1]'];

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}

/** An IPv6 address stands in brackets there. */
export function hostInUrl(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

/** As a socket takes it, with no brackets. */
export function hostToDial({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Without its password and secret query parameters. */
export function printableUrl(url: URL | string): string {
  return new Redactor().text(String(url));
}

/** The request target for `below`, a `WireRequest.url`, at `endpoint`. */
export function targetAt(endpoint: URL, below: string): string {
  if (below === '') return endpoint.pathname + endpoint.search;
  const base = below.startsWith('/') ? endpoint.pathname.replace(/\/$/, '') : endpoint.pathname;
  if (endpoint.search === '') return base + below;
  return `${base}${below}${below.includes('?') ? '&' : '?'}${endpoint.search.slice(1)}`;
}

/** The part of a request target that lies below `base`; undefined if it is elsewhere. */
export function targetBelow(base: string, target: string): string | undefined {
  const prefix = base.endsWith('/') ? base.slice(0, -1) : base;
  if (!target.startsWith(prefix)) return undefined;
  const rest = target.slice(prefix.length);
  return rest === '' || rest[0] === '/' || rest[0] === '?' ? rest : undefined;
}
