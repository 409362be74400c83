import type { Agent } from 'node:http';
import type { ProxyServer } from 'http-proxy-3';
import { lazy, loadOutsideSandbox } from '@rehearsal/support';
import type { RequestHead } from '../call';
import type { Http1ServedCall } from '../server/http1-served-call';

/** Loaded when an interceptor starts, and so never in the middle of a call. */
export const httpProxy = lazy((): ProxyServer => {
  const { createProxyServer } = loadOutsideSandbox<typeof import('http-proxy-3')>('http-proxy-3');
  // Its own way of writing a reply regroups the headers, and loses the framing and the trailers.
  const options = { selfHandleResponse: true, toProxy: true, prependPath: false };
  // It spreads each call's options over these, which V8 does far faster when the keys exist.
  const perCall: object = { target: undefined, agent: undefined, headers: undefined };
  // Each upstream request has a listener of its own.
  return createProxyServer({ ...options, ...perCall }).on('error', () => undefined);
});

/** http-proxy drops the first, and Node spoils bytes outside ASCII in the second and writes the third's head too soon. */
const TROUBLESOME = ['trailer', 'content-disposition', 'expect'];

/** A longer body costs a tenth more CPU through http-proxy's pipe, which ends it with a write of its own. */
const ONE_READ = 64 * 1024;

/**
 * The headers that http-proxy must be told of for `head` to arrive as it is, or undefined if it would change something.
 * It copies the caller's own from an object, which has them in lower case, without repeats, and with numbers first.
 */
export function overridesFor(head: RequestHead, call: Http1ServedCall): Record<string, string> | undefined {
  const { method, url, version, rawHeaders } = head;
  const { headers, url: ownUrl } = call.body;
  if (version !== '1.1' || url !== ownUrl || url === '*' || url.endsWith('?') || !headers.host)
    return undefined;
  if (Number(headers['content-length']) > ONE_READ) return undefined;
  // It gives these a length of its own.
  if ((method === 'DELETE' || method === 'OPTIONS') && !headers['content-length']) return undefined;
  const overrides: Record<string, string> = {};
  let index = 0;
  for (const name in headers) {
    const spelt = rawHeaders[index++];
    const value = rawHeaders[index++] as string;
    if (spelt?.toLowerCase() !== name || TROUBLESOME.includes(name)) return undefined;
    if (spelt !== name || value !== headers[name]) overrides[spelt] = value;
  }
  return index === rawHeaders.length ? overrides : undefined;
}

/** Has http-proxy send the caller's request on, and pipe its body after it. */
export function proxyCall(
  call: Http1ServedCall,
  target: URL,
  agent: Agent,
  headers: Record<string, string>,
): void {
  httpProxy().web(call.body, call.outgoing, { target, agent, headers });
}
