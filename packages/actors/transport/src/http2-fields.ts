import type { IncomingHttpHeaders } from 'node:http2';
import type { Headers } from '@rehearsal/core';
import { codeOf, loadOutsideSandbox, setField } from '@rehearsal/support';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import type { RawHeaders } from './raw-headers';

export function loadHttp2(): typeof import('node:http2') {
  return loadOutsideSandbox('node:http2');
}

/** Wide enough that our own limit on headers is met first, and that large bodies never cost a session its streams. */
export const HTTP2_LIMITS = {
  maxHeaderListPairs: MAX_HEADER_BYTES,
  maxSendHeaderBlockLength: 32 * MAX_HEADER_BYTES,
  maxSessionMemory: 4096,
  // Go's gRPC may end a grpc-message with a space. Node 20 drops such a header whatever it is told.
  strictFieldWhitespaceValidation: false,
  settings: { maxHeaderListSize: 32 * MAX_HEADER_BYTES, enablePush: false },
};

const HTTP1_ONLY = new Set([
  ...['connection', 'keep-alive', 'proxy-connection', 'transfer-encoding', 'upgrade', 'http2-settings'],
]);

/**
 * Hands headers to Node's HTTP/2, without those that it forbids.
 * Node will not repeat some names, such as `content-type`: their values then go as one list.
 */
export function sendFields<Result>(
  raw: RawHeaders,
  send: (fields: Record<string, string | string[]>) => Result,
): Result {
  const fields = Object.create(null) as Record<string, string | string[]>;
  for (let index = 0; index < raw.length; index += 2) {
    const name = (raw[index] as string).toLowerCase();
    const value = raw[index + 1] as string;
    if (HTTP1_ONLY.has(name) || (name === 'te' && value !== 'trailers')) continue;
    const known = fields[name];
    if (Array.isArray(known)) known.push(value);
    else fields[name] = known === undefined ? value : [known, value];
  }
  for (;;) {
    try {
      return send(fields);
    } catch (error) {
      const name = /"(.+)"/.exec(String(error))?.[1] ?? '';
      const values = fields[name];
      if (codeOf(error) !== 'ERR_HTTP2_HEADER_SINGLE_VALUE' || !Array.isArray(values)) throw error;
      fields[name] = values.join(', ');
    }
  }
}

/** As HTTP/1.1 would have them: `:authority` is `host`, and the other pseudo-headers are left out. */
export function receivedFields(
  fields: IncomingHttpHeaders,
  raw: RawHeaders,
): { readonly headers: Headers; readonly rawHeaders: RawHeaders } {
  const host = fields.host === undefined ? fields[':authority'] : undefined;
  const named = raw.slice(pseudoLength(raw));
  const headers: Record<string, Headers[string]> = host === undefined ? {} : { host };
  for (let index = 0; index < named.length; index += 2) {
    const name = named[index] as string;
    setField(headers, name, fields[name]);
  }
  return { headers, rawHeaders: host === undefined ? named : ['host', host, ...named] };
}

/** How much of `raw` the pseudo-headers take. HTTP/2 has them first. */
export function pseudoLength(raw: RawHeaders): number {
  let length = 0;
  while (raw[length]?.startsWith(':')) length += 2;
  return length;
}
