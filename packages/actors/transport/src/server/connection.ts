import type { ServerResponse } from 'node:http';
import type { Http2Session } from 'node:http2';
import type { Socket } from 'node:net';
import { breakOf, breakOffWhenSent, breakOff, type Break } from '../breaks';
import type { CallerConnection } from '../call';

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
    if (this.session && how === 'reset') breakOff(this.socket, how);
    else if (this.session) this.session.close();
    else if (this.latestReply?.writableEnded) breakOffWhenSent(this.socket, how);
  }

  onClose(listener: (how: Break) => void): void {
    this.socket.once('close', () => listener(breakOf(this.socket)));
  }
}
