import http, { type Agent, type IncomingMessage, type OutgoingMessage, type ServerResponse } from 'node:http';
import { describeConnectionFailure, isEventStream, MAX_HEADER_BYTES } from '@rehearsal/http';
import { codeOf } from '@rehearsal/support';
import {
  addTrailers,
  headText,
  hopByHopNames,
  http1Fields,
  mapHeaders,
  passBreak,
} from '@rehearsal/transport';
import type { PooledNode } from './node-pool';

/** Node frames a request with any other method, and would choose chunks for it. */
const USUALLY_BARE = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE'];

/** Node reads these, but refuses to write them. */
const NOT_IN_A_REASON = /[^\t -~\x80-\xff]/g;

/** The host and the length stay, so that a node describes itself by the balancer's address. */
function endToEnd({ headers, rawHeaders }: IncomingMessage, isChunked: boolean): string[] {
  const local = hopByHopNames(headers);
  const passes = (name: string): boolean =>
    !local.has(name) || (isChunked && (name === 'transfer-encoding' || name === 'trailer'));
  return http1Fields(
    mapHeaders(rawHeaders, (name, value) => (passes(name) ? value : undefined)),
    isChunked,
  );
}

function passBody(from: IncomingMessage, to: OutgoingMessage): void {
  from.on('data', (chunk) => to.destroyed || to.write(chunk) || from.pause());
  from.on('end', () => (addTrailers(to, from.rawTrailers) ? to.end() : to.destroy()));
  from.on('error', () => to.destroy());
  for (const event of ['drain', 'close']) to.on(event, () => from.resume());
}

function sendOn(request: IncomingMessage, agent: Agent): http.ClientRequest {
  const { method = 'GET', url: path } = request;
  const isChunked = 'transfer-encoding' in request.headers;
  const isFramed = isChunked || 'content-length' in request.headers || USUALLY_BARE.includes(method);
  const headers = [...endToEnd(request, isChunked), ...(isFramed ? [] : ['Content-Length', '0'])];
  const onward = http.request({ agent, method, path, headers, maxHeaderSize: MAX_HEADER_BYTES });
  onward.maxHeadersCount = 0;
  passBody(request, onward);
  return onward;
}

/** Streams one request to a node and its reply back. `onStream` hears if the reply is an event stream. */
export function relay(
  { origin, agent }: PooledNode,
  request: IncomingMessage,
  response: ServerResponse,
  onStream: () => void,
): void {
  const onward = sendOn(request, agent);
  const isHttp11 = request.httpVersionMinor === 1;
  onward.on('error', (error) => {
    if (response.headersSent) return;
    // A node that hangs up has not answered, and the trace must not say that it has.
    if (codeOf(error) === 'ECONNRESET' && onward.socket) return passBreak(onward.socket, request.socket);
    response
      .writeHead(502, { 'content-type': 'text/plain' })
      .end(`The node ${origin} ${describeConnectionFailure(error)}`);
  });
  response.on('close', () => response.writableEnded || onward.destroy());
  onward.on('information', ({ statusCode, statusMessage, rawHeaders }) => {
    if (isHttp11) response.socket?.write(headText(`HTTP/1.1 ${statusCode} ${statusMessage}`, rawHeaders));
  });
  onward.on('response', (reply) => {
    const { statusCode: status = 0, headers } = reply;
    if (status < 100) return void onward.destroy(new Error(`${status} is no status`));
    const hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304;
    response.writeHead(
      status,
      reply.statusMessage?.replace(NOT_IN_A_REASON, ''),
      endToEnd(reply, isHttp11 && hasBody && 'transfer-encoding' in headers),
    );
    passBody(reply, response);
    if (!isEventStream({ status, headers })) return;
    response.flushHeaders();
    onStream();
  });
}
