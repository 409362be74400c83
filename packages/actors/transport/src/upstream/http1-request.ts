import http, { type Agent, type ClientRequest } from 'node:http';
import type { RequestHead } from '../call';
import { http1Fields } from '../http1-fields';
import { indexOfHeader, withoutHeaders, type RawHeaders } from '../raw-headers';

/** What an HTTP/2 request needs in HTTP/1.1: its cookies in one header, and framing. */
function fromHttp2({ headers, rawHeaders, hasBody }: RequestHead): RawHeaders {
  const { cookie } = headers;
  const raw = typeof cookie === 'string' ? [...withoutHeaders(rawHeaders, 'cookie'), 'cookie', cookie] : rawHeaders;
  return hasBody && indexOfHeader(raw, 'content-length') < 0 ? [...raw, 'transfer-encoding', 'chunked'] : raw;
}

/** A request whose head is exactly this one. */
export function exactRequest(head: RequestHead, agent: Agent, protocol: string): ClientRequest {
  const { method, url, version } = head;
  const raw = version === '2' ? fromHttp2(head) : head.rawHeaders;
  const request = http.request({ agent, protocol, method, setHost: false });
  const fields = http1Fields(raw, indexOfHeader(raw, 'transfer-encoding') >= 0);
  // Node's public ways either regroup the headers or add some, and none can say HTTP/1.0.
  (request as ClientRequest & { _storeHeader(line: string, fields: string[]): void })._storeHeader(
    `${method} ${url} HTTP/${version === '1.0' ? '1.0' : '1.1'}\r\n`,
    fields,
  );
  return request;
}
