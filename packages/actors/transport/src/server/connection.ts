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

export class Connection implements CallerConnection {
  readonly watchers = new Set<ConnectionWatcher>();
  /** Set if it carries HTTP/2. */
  session: Http2Session | undefined;
  /** Of HTTP/1.1, once there has been a request. */
  latestReply: ServerResponse | undefined;
  isRefused = false;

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
    if (this.session === undefined) {
      if (this.latestReply?.writableEnded) breakOffWhenSent(this.socket, how);
    } else if (how === NO_ERROR) this.session.close();
    else if (typeof how === 'number') this.session.destroy(undefined, how);
    // A session writes at the end of the turn.
    else void clock.nextTurn().then(() => breakOff(this.socket, how));
  }

  onClose(listener: (how: Break) => void): void {
    this.socket.once('close', () => listener(breakOf(this.socket)));
  }
}
