import type { ClientRequest, OutgoingMessage, ServerResponse } from 'node:http';
import type { ReplyHead, RequestHead } from './call';
import { indexOfHeader, mapHeaders, withoutHeaders, type RawHeaders } from './raw-headers';

// Node's public ways to write a head regroup its headers or add to them, and none can say HTTP/1.0 or send any 1xx.
// This file alone reaches past them, to three members that have been the same since Node 0.x.
interface NodeInternals {
  _header: string;
  _sent100: boolean;
  _storeHeader(firstLine: string, fields: string[]): void;
}

function internalsOf(message: OutgoingMessage): NodeInternals {
  return message as unknown as NodeInternals;
}

/** Node takes the bytes of a Content-Disposition that follows a length for UTF-8, so it is given just that. */
function shielded(name: string, value: string): string {
  return name === 'content-disposition' ? (Buffer.from(value) as unknown as string) : value;
}

/** Headers in a form that Node writes byte for byte. It refuses to announce trailers where none can follow. */
export function http1Fields(raw: RawHeaders, isChunked: boolean): string[] {
  const fields = isChunked || indexOfHeader(raw, 'trailer') < 0 ? raw : withoutHeaders(raw, 'trailer');
  return indexOfHeader(fields, 'content-disposition') < 0
    ? (fields as string[])
    : mapHeaders(fields, shielded);
}

/** What an HTTP/2 request needs in HTTP/1.1: its cookies in one header, and framing. */
function fromHttp2({ headers, rawHeaders, hasBody }: RequestHead): RawHeaders {
  const { cookie } = headers;
  const raw =
    typeof cookie === 'string' ? [...withoutHeaders(rawHeaders, 'cookie'), 'cookie', cookie] : rawHeaders;
  return hasBody && indexOfHeader(raw, 'content-length') < 0 ? [...raw, 'transfer-encoding', 'chunked'] : raw;
}

export function storeRequestHead(request: ClientRequest, head: RequestHead): void {
  const { method, url, version } = head;
  const raw = version === '2' ? fromHttp2(head) : head.rawHeaders;
  const fields = http1Fields(raw, indexOfHeader(raw, 'transfer-encoding') >= 0);
  internalsOf(request)._storeHeader(`${method} ${url} HTTP/${version === '1.0' ? '1.0' : '1.1'}\r\n`, fields);
}

export function storeReplyHead(reply: ServerResponse, head: ReplyHead): void {
  const { status, reason, version, rawHeaders, endsWith } = head;
  const isChunked = indexOfHeader(rawHeaders, 'transfer-encoding') >= 0 && status !== 204 && status !== 304;
  reply.sendDate = false;
  // Whether a connection outlasts a refused `Expect` is for the service to say.
  noteContinued(reply);
  reply.removeHeader('connection');
  if (endsWith === 'connection') reply.removeHeader('transfer-encoding');
  if (version === '1.0') reply.shouldKeepAlive = false;
  reply.writeHead(status, reason, http1Fields(rawHeaders, isChunked));
  const internals = internalsOf(reply);
  if (version === '1.0') internals._header = internals._header.replace('HTTP/1.1', 'HTTP/1.0');
}

/** Node keeps a connection only if it knows that a caller who asked was told to go on. */
export function noteContinued(reply: ServerResponse): void {
  internalsOf(reply)._sent100 = true;
}

/** False if they have bytes that Node will not write. */
export function addTrailers(message: OutgoingMessage, trailers: RawHeaders | undefined): boolean {
  if (trailers === undefined || trailers.length === 0) return true;
  const pairs: [string, string][] = [];
  for (let index = 0; index < trailers.length; index += 2)
    pairs.push([trailers[index] as string, trailers[index + 1] as string]);
  try {
    message.addTrailers(pairs);
    return true;
  } catch {
    return false;
  }
}
