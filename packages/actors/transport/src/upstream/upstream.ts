import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { ClientTls } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { Break } from '../breaks';
import type { CallerConnection, ServedCall } from '../call';
import { foreignProtocol } from '../protocol-name';
import { Dialer } from './dialer';
import { httpProxy } from './http-proxy';
import { Http1Line } from './http1-line';
import { Http2Line } from './http2-line';
import type { Line } from './line';

/** Where a service is now. A connection to an earlier `life` of it is closed, or would reach what has been stopped. */
export interface Destination {
  readonly endpoint: URL;
  readonly life: unknown;
}

interface Counterpart extends Destination {
  line: Line | Promise<Line>;
}

const GREETING_WAIT = 1000;

function retire(line: Line | Promise<Line> | undefined, how?: Break): void {
  if (line instanceof Promise) line.then((opened) => opened.retire(how)).catch(() => undefined);
  else line?.retire(how);
}

function established(socket: Socket, event: string): Promise<Socket> {
  return new Promise((resolve, reject) => {
    socket.once(event, () => resolve(socket)).once('error', reject);
    socket.once('close', () => reject(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' })));
  });
}

/** Whether the server answers the preface of HTTP/2 with its settings. */
function isGreeted({ session }: Http2Line): Promise<boolean> {
  return new Promise((resolve) =>
    session.once('remoteSettings', () => resolve(true)).once('close', () => resolve(false)),
  );
}

/** The connections to one service: for each of a caller's, a counterpart that lives as long. */
export class Upstream {
  readonly #dialer: Dialer;
  readonly #counterparts = new WeakMap<CallerConnection, Counterpart>();
  /** A service in clear that was asked, and does not speak HTTP/2. */
  #http1Only: string | undefined;

  constructor(tls: ClientTls | undefined) {
    this.#dialer = new Dialer(tls);
    httpProxy();
  }

  get isClosed(): boolean {
    return this.#dialer.isClosed;
  }

  /** The counterpart of a call's connection. */
  lineFor(call: ServedCall, { endpoint, life }: Destination): Line | Promise<Line> {
    const { connection } = call;
    const known = this.#counterparts.get(connection);
    const isSpent = known?.line instanceof Http2Line && !known.line.isOpen;
    if (known && !isSpent && known.life === life && known.endpoint.href === endpoint.href) return known.line;
    if (known) retire(known.line);
    else connection.onClose((how) => retire(this.#counterparts.get(connection)?.line, how));
    const counterpart = {
      endpoint,
      life,
      line: this.#open(call, endpoint, (how) => connection.dismiss(how)),
    };
    this.#counterparts.set(connection, counterpart);
    if (counterpart.line instanceof Promise) {
      counterpart.line.then(
        (line) => (counterpart.line = line),
        // No life is this one, so the next call tries again.
        () => (counterpart.life = counterpart),
      );
    }
    return counterpart.line;
  }

  /** A line that no caller's connection is tied to. Retire it after use. */
  spareLine(call: ServedCall, { endpoint }: Destination): Line | Promise<Line> {
    return this.#open(call, endpoint, () => undefined);
  }

  /** Connects and says nothing. `listener` hears if the service greets in anything but HTTP. The result gives up. */
  awaitGreeting({ endpoint }: Destination, listener: (protocol: string, bytes: Buffer) => void): () => void {
    const socket = this.#dialer.dial(endpoint, ['http/1.1']);
    const giveUp = (): void => void socket.destroy();
    socket.once('close', clock.after(GREETING_WAIT, giveUp, { keepAlive: false }));
    socket.once('data', (bytes: Buffer) => {
      const name = foreignProtocol(bytes);
      giveUp();
      if (name !== undefined) listener(name, bytes);
    });
    return giveUp;
  }

  close(): void {
    this.#dialer.close();
  }

  #open({ head, connection }: ServedCall, endpoint: URL, onLost: (how: Break) => void): Line | Promise<Line> {
    if (head.version !== '2') return new Http1Line(endpoint, this.#dialer, { onLost });
    return this.#negotiate(endpoint, connection.isSecure).then((line) => {
      if (line instanceof Http2Line) line.onLost(onLost);
      return line;
    });
  }

  /** @param wasOffered Whether the caller took HTTP/2 only because we offered it, and so knows nothing of the service. */
  async #negotiate(endpoint: URL, wasOffered: boolean): Promise<Line> {
    const dialer = this.#dialer;
    const isSecure = endpoint.protocol === 'https:';
    if (wasOffered && this.#http1Only === endpoint.origin) return new Http1Line(endpoint, dialer);
    const socket = await established(
      dialer.dial(endpoint, ['h2', 'http/1.1']),
      isSecure ? 'secureConnect' : 'connect',
    );
    if (isSecure && (socket as TLSSocket).alpnProtocol !== 'h2')
      return new Http1Line(endpoint, dialer, { first: socket });
    const line = new Http2Line(endpoint, socket);
    if (isSecure || (await isGreeted(line))) return line;
    if (!wasOffered) throw new Error('it does not speak HTTP/2 in clear, as its caller does.');
    this.#http1Only = endpoint.origin;
    return new Http1Line(endpoint, dialer);
  }
}
