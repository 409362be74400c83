import type { ServerResponse } from 'node:http';
import type { Http2Session } from 'node:http2';
import type { Socket } from 'node:net';
import { clock } from '@rehearsal/support';
import { breakOf, breakOffWhenSent, breakOff, type Break } from '../breaks';
import type { CallerConnection } from '../call';
import { NO_ERROR } from '../http2-end';

/** What a call that is under way on an HTTP/1.1 connection needs to hear of it. */
export interface ConnectionWatcher {
  noteHalfClose(): void;
  noteClose(how: Break): void;
}

function goAway(session: Http2Session, code: number): void {
  session.destroy(new Error('The service ended its session.'), code);
}

function ping(session: Http2Session | undefined): Promise<void> {
  if (session === undefined || session.destroyed) return Promise.resolve();
  return new Promise((resolve) => void session.ping(() => resolve()));
}

export class Connection implements CallerConnection {
  readonly watchers = new Set<ConnectionWatcher>();
  /** Set if it carries HTTP/2. */
  session: Http2Session | undefined;
  /** Of HTTP/1.1, once there has been a request. */
  latestReply: ServerResponse | undefined;
  isRefused = false;
  /** Whether it has opened as HTTP/2 does, and has carried no call but gRPC's. */
  mayBeOfGrpc: boolean | undefined;
  #lastPing = Promise.resolve();
  #nextPing: Promise<void> | undefined;

  constructor(
    readonly socket: Socket,
    readonly isSecure: boolean,
  ) {
    socket.once('end', () => this.watchers.forEach((watcher) => watcher.noteHalfClose()));
    this.onClose((how) => this.watchers.forEach((watcher) => watcher.noteClose(how)));
  }

  get remotePort(): number | undefined {
    return this.socket.remotePort;
  }

  dismiss(how: Break): void {
    const { session, socket } = this;
    if (session === undefined)
      return this.latestReply?.writableEnded ? breakOffWhenSent(socket, how) : undefined;
    if (how === NO_ERROR) return session.close();
    // A session writes at the end of the turn.
    void clock
      .nextTurn()
      .then(() => (typeof how === 'number' ? goAway(session, how) : breakOff(socket, how)));
  }

  catchUp(): Promise<void> {
    // One ping at a time serves all who ask before it leaves.
    return (this.#nextPing ??= this.#lastPing =
      this.#lastPing.then(() => {
        this.#nextPing = undefined;
        return ping(this.session);
      }));
  }

  onClose(listener: (how: Break) => void): void {
    this.socket.once('close', () => listener(breakOf(this.socket)));
  }
}
