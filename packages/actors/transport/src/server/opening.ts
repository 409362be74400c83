import { AsyncResource } from 'node:async_hooks';
import type { Socket } from 'node:net';
import { NO_BODY } from '@rehearsal/http';

const HTTP2_PREFACE = Buffer.from('PRI * HTTP/2.0');

export function opensHttp2(opening: Buffer): boolean {
  return HTTP2_PREFACE.equals(opening.subarray(0, HTTP2_PREFACE.length));
}

/** Looks at enough of a connection to tell its protocol. The socket is then paused, with those bytes put back. */
export function peekOpening(socket: Socket, opened: (opening: Buffer) => void): void {
  // A socket's events have no context, and the server's says which of several concurrent tests a message is from.
  const context = new AsyncResource('Opening');
  let opening = NO_BODY;
  const close = (): void => void socket.destroy();
  const look = (chunk: Buffer): void => {
    opening = opening.length === 0 ? chunk : Buffer.concat([opening, chunk]);
    const isShort = opening.length < HTTP2_PREFACE.length;
    if (isShort && opening.equals(HTTP2_PREFACE.subarray(0, opening.length))) return;
    socket.off('data', look).off('end', close).pause().unshift(opening);
    context.runInAsyncScope(opened, undefined, opening);
  };
  socket.on('data', look).on('end', close).on('error', close);
}
