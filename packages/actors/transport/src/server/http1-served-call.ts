import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { WireResponse } from '@rehearsal/http';
import { breakOf, breakOffWhenSent, type Break } from '../breaks';
import type { ReplyHead, RequestHead, ServedCall } from '../call';
import { addTrailers, http1Fields, noteContinued, storeReplyHead } from '../http1-heads';
import { headText, type RawHeaders } from '../raw-headers';
import type { Connection, ConnectionWatcher } from './connection';
import { pathAndQuery } from './request-target';
import { wholeReplyHeaders } from './whole-reply';

function replyHeadText({
  status,
  reason = STATUS_CODES[status] ?? '',
  version,
  rawHeaders,
}: ReplyHead): string {
  return headText(`HTTP/${version ?? '1.1'} ${status} ${reason}`, rawHeaders);
}

export class Http1ServedCall implements ServedCall, ConnectionWatcher {
  readonly head: RequestHead;
  #hasWritten = false;
  #wasBrokenOff = false;
  #abortListeners: ((how: Break) => void)[] | undefined;
  #halfCloseListener: (() => void) | undefined;

  constructor(
    readonly body: IncomingMessage,
    readonly outgoing: ServerResponse,
    readonly connection: Connection,
  ) {
    const { method = 'GET', url = '/', headers, rawHeaders } = body;
    const version = body.httpVersionMinor === 1 ? '1.1' : '1.0';
    const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0;
    this.head = { method, url: pathAndQuery(url), headers, rawHeaders, version, hasBody };
  }

  get isWhole(): boolean {
    return this.body.complete && this.body.readableEnded;
  }

  get trailers(): RawHeaders {
    return this.body.rawTrailers;
  }

  get hasResponded(): boolean {
    return this.outgoing.headersSent;
  }

  get isAborted(): boolean {
    return this.#wasBrokenOff || (this.connection.socket.destroyed && !this.outgoing.writableEnded);
  }

  get isHalfClosed(): boolean {
    return this.connection.socket.readableEnded;
  }

  inform(head: ReplyHead): void {
    if (head.status === 100) noteContinued(this.outgoing);
    this.#inTurn((socket) => socket.write(replyHeadText(head), 'latin1'));
  }

  respond(head: ReplyHead): void {
    const { outgoing } = this;
    if (this.isHalfClosed && this.connection.latestReply === outgoing) outgoing.shouldKeepAlive = false;
    storeReplyHead(outgoing, head);
    // A body that is at hand shares the head's system call.
    void Promise.resolve().then(() => this.#hasWritten || outgoing.flushHeaders());
  }

  write(chunk: Buffer): boolean {
    this.#hasWritten = true;
    return this.isAborted || this.outgoing.write(chunk);
  }

  onDrain(listener: () => void): void {
    this.outgoing.once('drain', listener);
  }

  end(lastChunk?: Buffer, trailers?: RawHeaders): void {
    if (this.isAborted) return;
    if (!addTrailers(this.outgoing, trailers)) return this.abort();
    this.#hasWritten = true;
    this.outgoing.end(lastChunk);
    if (this.body.complete) return;
    // Once a request has been answered, Node no longer tells it that its connection has gone.
    const { socket } = this.connection;
    const cutOff = (): void => void this.body.destroy();
    socket.once('close', cutOff);
    this.body.once('end', () => socket.off('close', cutOff));
  }

  reply(response: WireResponse): void {
    if (this.isAborted) return;
    const fields = http1Fields(wholeReplyHeaders(this.head.method, response), false);
    // A head that Node refused has left its reason behind.
    this.outgoing
      .writeHead(response.status, STATUS_CODES[response.status] ?? 'unknown', fields)
      .end(response.body);
  }

  abort(how: Break = 'close'): void {
    if (this.#wasBrokenOff) return;
    this.#wasBrokenOff = true;
    if (this.hasResponded && !this.#hasWritten) this.outgoing.flushHeaders();
    this.#inTurn((socket) => breakOffWhenSent(socket, how));
  }

  declineBody(): void {
    // HTTP/1.1 has no way to say that but to close the connection.
  }

  upgrade(head?: ReplyHead): Socket {
    const { socket, watchers } = this.connection;
    watchers.delete(this);
    // Node's parser lets go of a socket when somebody else asks for its data.
    socket.on('data', () => undefined).pause();
    socket.removeAllListeners('data').removeAllListeners('end');
    socket.setDefaultEncoding('utf8');
    if (this.outgoing.socket) this.outgoing.detachSocket(socket);
    if (head) socket.write(replyHeadText(head), 'latin1');
    // Neither flowing nor paused by hand, so that a listener for data starts it, as on a new socket.
    return Object.assign(socket, { readableFlowing: null });
  }

  onAbort(listener: (how: Break) => void): void {
    this.#watch().push(listener);
  }

  onHalfClose(listener: () => void): void {
    this.#watch();
    this.#halfCloseListener = listener;
  }

  noteHalfClose(): void {
    if (!this.outgoing.writableEnded) this.#halfCloseListener?.();
  }

  noteClose(how: Break): void {
    this.connection.watchers.delete(this);
    if (this.isAborted) for (const listener of this.#abortListeners?.splice(0) ?? []) listener(how);
  }

  #watch(): ((how: Break) => void)[] {
    if (this.#abortListeners) return this.#abortListeners;
    // A pipelined call that waits for its turn hears of the close only from the connection.
    this.connection.watchers.add(this);
    this.outgoing.on('close', () => this.noteClose(breakOf(this.connection.socket)));
    return (this.#abortListeners = []);
  }

  /** Once the replies to the calls before it on the connection have gone. */
  #inTurn(act: (socket: Socket) => void): void {
    const { socket, writableFinished } = this.outgoing;
    if (socket || writableFinished) act(this.connection.socket);
    else this.outgoing.once('socket', act);
  }
}
