import type http from 'node:http';
import type { IncomingMessage } from 'node:http';
import type { WireResponse } from '@rehearsal/http';
import type { BodyEnd } from './read-body';

/**
 * Gathers a message's body, keeping at most `maxBytes`. It always reads to the end, so that the sender can finish.
 * @param tellsEarly Calls `done` as soon as the body is known to be too large.
 */
export function readPieces(
  incoming: IncomingMessage,
  maxBytes: number,
  done: (pieces: Buffer[], end: BodyEnd) => void,
  tellsEarly = false,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  let isOver = false;
  const finish = (end: BodyEnd): void => {
    if (isOver) return;
    isOver = true;
    done(chunks, end);
  };
  incoming.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= maxBytes && !isOver) chunks.push(chunk);
    else if (tellsEarly) finish('too-large');
  });
  const ended = (): void => finish(!incoming.complete ? 'cut-off' : size > maxBytes ? 'too-large' : 'whole');
  incoming.on('end', ended);
  incoming.on('error', ended);
  if (tellsEarly && Number(incoming.headers['content-length']) > maxBytes) finish('too-large');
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
