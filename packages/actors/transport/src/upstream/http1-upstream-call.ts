import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { codeOf } from '@rehearsal/support';
import { breakOf, breakOff, breakOffWhenSent, type Break } from '../breaks';
import type { ReceivedHead } from '../call';
import { counterpartHeaders } from '../hop-by-hop';
import { addTrailers } from '../http1-heads';
import { NO_HEADERS, type RawHeaders } from '../raw-headers';
import type { Dialer } from './dialer';
import type { UpstreamCall, UpstreamListener } from './line';

function versionOf({ httpVersionMinor }: { readonly httpVersionMinor: number }): '1.0' | undefined {
  return httpVersionMinor === 0 ? '1.0' : undefined;
}

function headOf(reply: IncomingMessage, method: string): ReceivedHead {
  const { statusCode: status = 0, statusMessage: reason, headers } = reply;
  const hasBody = method !== 'HEAD' && status >= 200 && status !== 204 && status !== 304;
  const isFramed = 'content-length' in headers || /chunked\s*$/i.test(headers['transfer-encoding'] ?? '');
  const rawHeaders = counterpartHeaders(headers, reply.rawHeaders);
  return {
    status,
    reason,
    version: versionOf(reply),
    headers,
    rawHeaders,
    endsWith: hasBody && !isFramed ? 'connection' : undefined,
  };
}

export class Http1UpstreamCall implements UpstreamCall {
  #reply: IncomingMessage | undefined;
  #endsWithConnection = false;
  #hasWritten = false;

  constructor(
    private readonly request: ClientRequest,
    listener: UpstreamListener,
    dialer: Dialer,
    /** Whether http-proxy takes the body straight from the caller, and so leaves us only its trailers to write. */
    private readonly isPiped: boolean,
  ) {
    const replied = (reply: IncomingMessage, socket?: Socket): void => {
      const head = headOf(reply, request.method);
      this.#reply = reply;
      this.#endsWithConnection = head.endsWith === 'connection';
      // Node gives the connection up after a reply to HEAD that states no length.
      if (request.method === 'HEAD' && !head.version && !/close/i.test(reply.headers.connection ?? ''))
        request.shouldKeepAlive = true;
      listener.replied(head, socket);
    };
    request.on('response', replied).on('finish', () => listener.sent());
    request.on('upgrade', (reply, socket, early) => {
      if (early.length > 0) socket.unshift(early);
      replied(reply, socket);
    });
    request.on('information', (head) => {
      const { statusCode: status, statusMessage: reason, rawHeaders } = head;
      listener.informed({ status, reason, version: versionOf(head), rawHeaders });
    });
    request.on('error', (error) => {
      const wasBrokenOff = codeOf(error) === 'ECONNRESET' && dialer.hasReached(request.socket);
      if (!this.#reply) listener.failed(error, wasBrokenOff ? this.break : undefined);
    });
    const { connected } = listener;
    if (connected)
      request.once('socket', (socket) => {
        if (socket.connecting) socket.once('connect', () => connected(socket.localPort));
        else connected(socket.localPort);
      });
    // A body that is at hand shares the head's system call.
    void Promise.resolve().then(() => {
      if (!(isPiped ? request.headersSent : this.#hasWritten) && !request.destroyed) request.flushHeaders();
    });
  }

  get body(): Readable {
    return this.#reply as IncomingMessage;
  }

  get isWhole(): boolean {
    if (!this.#reply?.complete || !this.#reply.readableEnded) return false;
    return !this.#endsWithConnection || !this.request.socket?.errored;
  }

  get trailers(): RawHeaders {
    return this.#reply?.rawTrailers ?? NO_HEADERS;
  }

  get break(): Break {
    return this.request.socket ? breakOf(this.request.socket) : 'close';
  }

  write(chunk: Buffer): boolean {
    this.#hasWritten = true;
    return this.isPiped || this.request.destroyed || this.request.write(chunk);
  }

  onDrain(listener: () => void): void {
    const drained = (): void => {
      this.request.off('drain', drained).off('close', drained);
      listener();
    };
    this.request.on('drain', drained).on('close', drained);
  }

  end(lastChunk?: Buffer, trailers?: RawHeaders): void {
    this.#hasWritten = true;
    if (!addTrailers(this.request, trailers)) this.abort('close');
    else if (!this.isPiped && !this.request.destroyed) this.request.end(lastChunk);
  }

  abort(how: Break): void {
    const { request } = this;
    // Its connection may be carrying the next call by now.
    if (request.destroyed) return;
    if (request.socket === null) request.destroy();
    else if (how === 'reset' || this.#reply) breakOff(request.socket, how);
    else breakOffWhenSent(request.socket, how);
  }

  halfClose(): void {
    if (!this.request.destroyed) this.request.socket?.end();
  }
}
