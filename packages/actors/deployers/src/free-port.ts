import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { createServer } from 'node:net';
import { clock, codeOf, ConnectionError } from '@rehearsal/support';
import { LOOPBACKS } from './loopback';

// Below the range from which Linux, macOS and Windows take the ports of outgoing connections and of listen(0).
const FIRST_PORT = 20_000;
const PORT_COUNT = 6000;
const TRIES = 200;
const HOLD = 120_000;

export interface PortReservation {
  readonly port: number;
  release(): void;
}

/** The lock on a TCP port is a UDP port: every process sees it, and it goes when its owner dies. */
export function lockByUdp(udpPort: number): Promise<(() => void) | undefined> {
  const socket = createSocket('udp4').unref();
  let isHeld = true;
  const unlock = (): void => {
    if (isHeld) socket.close();
    isHeld = false;
  };
  return new Promise((resolve) => {
    socket.once('error', () => {
      unlock();
      resolve(undefined);
    });
    socket.bind({ port: udpPort, address: '127.0.0.1', exclusive: true }, () => resolve(unlock));
  });
}

/** Resolves to the error's code if it cannot. */
function tryToListen(port: number, host: string): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy());
  return new Promise((resolve) => {
    server.once('error', (error) => resolve(codeOf(error) ?? 'unknown'));
    server.listen({ port, host, exclusive: true }, () => server.close(() => resolve(undefined)));
  });
}

/** The loopback addresses at which a program has this port. Nothing is sent to it. */
export async function takenLoopbacks(port: number): Promise<string[]> {
  const taken: string[] = [];
  for (const host of LOOPBACKS) if ((await tryToListen(port, host)) === 'EADDRINUSE') taken.push(host);
  return taken;
}

/** A stranger on ::1 would be taken for the service. A machine with no IPv6 has none. */
async function canListen(port: number): Promise<boolean> {
  if ((await tryToListen(port, '127.0.0.1')) !== undefined) return false;
  return (await tryToListen(port, '::1')) !== 'EADDRINUSE';
}

/** A free port that no other test process is given until it is released, even while nothing listens on it. */
export async function reservePort(): Promise<PortReservation> {
  for (let tried = 0; tried < TRIES; tried++) {
    const port = FIRST_PORT + randomInt(PORT_COUNT);
    const release = await lockByUdp(port + PORT_COUNT);
    if (release && (await canListen(port))) return { port, release };
    release?.();
  }
  throw new ConnectionError(
    `No free port was found from ${FIRST_PORT} to ${FIRST_PORT + PORT_COUNT - 1}. Is something being started and never stopped?`,
  );
}

/** A free port, which is kept from other test processes for two minutes. */
export async function freePort(): Promise<number> {
  const reservation = await reservePort();
  clock.after(HOLD, () => reservation.release(), { keepAlive: false });
  return reservation.port;
}

/** The ports of one owner, which gives them all back at once. */
export class ReservedPorts {
  readonly #reservations: PortReservation[] = [];

  async take(): Promise<number> {
    const reservation = await reservePort();
    this.#reservations.push(reservation);
    return reservation.port;
  }

  release(): void {
    for (const reservation of this.#reservations.splice(0)) reservation.release();
  }
}
