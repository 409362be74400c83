import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { codeOf } from '@rehearsal/support';

/** How a call was broken off: its connection was closed or reset, or its HTTP/2 stream was ended with this code. */
export type Break = 'close' | 'reset' | number;

/** Only TCP can reset, so each TLS socket is known with the one beneath it. */
const carriers = new WeakMap<Duplex, Duplex>();

export function noteCarrier(secure: Duplex, carrier: Duplex): void {
  carriers.set(secure, carrier);
}

const refusedWrites = new WeakSet<Duplex>();

function isReset(error: unknown): boolean {
  return /^(ECONNRESET|EPIPE)$/.test(codeOf(error) ?? '');
}

/**
 * A server may answer an upload early and close. Node would give the socket up at the next write, with that answer
 * unread, so writes are let fail in silence and it is left to the reading side to end the connection.
 */
export function readPastRefusedWrites(socket: Socket): void {
  type Done = (error?: Error | null) => void;
  const forgiving =
    (done: Done): Done =>
    (error) => {
      if (!error || !isReset(error)) return done(error);
      refusedWrites.add(socket);
      done();
    };
  const [write, writev] = [socket._write.bind(socket), socket._writev?.bind(socket)];
  socket._write = (chunk, encoding, done) => write(chunk, encoding, forgiving(done));
  if (writev) socket._writev = (chunks, done) => writev(chunks, forgiving(done));
}

/** How a socket's peer ended it. */
export function breakOf(socket: Duplex): Break {
  return isReset(socket.errored) || refusedWrites.has(socket) ? 'reset' : 'close';
}

/** Ends a connection at once. */
export function breakOff(socket: Duplex, how: Break): void {
  const carrier = carriers.get(socket) ?? socket;
  // After our own FIN, the system refuses a reset.
  const canReset = carrier instanceof Socket && !carrier.connecting && !carrier.destroyed;
  if (how === 'reset' && canReset && !socket.writableEnded) carrier.resetAndDestroy();
  else socket.destroy();
}

/** Ends a connection once what was written to it has gone out. */
export function breakOffWhenSent(socket: Duplex, how: Break): void {
  if (socket.writable) socket.write('', () => breakOff(socket, how));
  else socket.destroy();
}

/** Ends `to` as the peer of `from` ended that: a reset stays a reset. */
export function passBreak(from: Duplex, to: Duplex): void {
  breakOffWhenSent(to, breakOf(from));
}

/** Once `from` has closed. After an orderly end, what `to` still holds is sent first. */
export function passClose(from: Socket, to: Socket): void {
  if (from.readableEnded && !from.errored) to.end();
  else passBreak(from, to);
}
