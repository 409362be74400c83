import http from 'node:http';
import type { Duplex } from 'node:stream';
import { checkServerTls, type ServerTls, type WireResponse } from '@rehearsal/http';
import { codeOf, loadOutsideSandbox, messageOf, UsageError } from '@rehearsal/support';

/** Hears of bytes that were not HTTP. */
export type GarbageListener = (bytes: Buffer, problem: string, socket: Duplex) => void;

// A server that closes idle connections races with its callers' next request, and a held call may wait for long.
const PATIENT = { keepAliveTimeout: 0, requestTimeout: 0, headersTimeout: 0, requireHostHeader: false };

function secureServer(tls: ServerTls): http.Server {
  const https = loadOutsideSandbox<typeof import('node:https')>('node:https');
  checkServerTls(tls);
  if (tls.pfx === undefined && (tls.key === undefined || tls.cert === undefined)) {
    throw new UsageError('To serve HTTPS, tls needs a key and a cert, or a pfx.');
  }
  try {
    return https.createServer({ ...PATIENT, ...tls, requestCert: tls.ca !== undefined });
  } catch (error) {
    const problem = `tls must hold the keys and certificates themselves, as PEM: ${messageOf(error)}`;
    throw new UsageError(problem, { cause: error });
  }
}

function refuse(socket: Duplex, problem: string): void {
  const head = `HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: ${Buffer.byteLength(problem)}`;
  socket.end(`${head}\r\ncontent-type: text/plain\r\n\r\n${problem}`);
}

/** An HTTP or HTTPS server that answers garbage and keeps serving. */
export function createHttpServer(tls: ServerTls | undefined, onGarbage: GarbageListener): http.Server {
  const server = tls ? secureServer(tls) : http.createServer(PATIENT);
  server.on('clientError', (error: Error & { rawPacket?: Buffer }, socket) => {
    const code = codeOf(error) ?? '';
    const isGarbage = code.startsWith('HPE_') && code !== 'HPE_INVALID_EOF_STATE';
    if (!isGarbage || !socket.writable) return void socket.destroy();
    const problem = `This is not valid HTTP. ${messageOf(error)}.`;
    onGarbage(Buffer.from(error.rawPacket ?? ''), problem, socket);
    refuse(socket, problem);
  });
  // Node would refuse an unknown `Expect` itself, and so unrecorded.
  server.on('checkExpectation', (incoming, outgoing) => server.emit('request', incoming, outgoing));
  server.on('connect', (request, socket) => {
    const problem = 'This is not a forward proxy: it does not take CONNECT.';
    socket.on('error', () => socket.destroy());
    onGarbage(Buffer.from(`CONNECT ${request.url ?? ''}`), problem, socket);
    refuse(socket, problem);
  });
  return server;
}

export function writeResponse(outgoing: http.ServerResponse, { status, headers, body }: WireResponse): void {
  const hasLength = status !== 204 && status !== 304;
  const head: (string | string[])[] = hasLength ? ['content-length', String(body.length)] : [];
  for (const name in headers) {
    const value = headers[name];
    if (value !== undefined && !(hasLength && name === 'content-length')) head.push(name, value);
  }
  outgoing.writeHead(status, head).end(body);
}
