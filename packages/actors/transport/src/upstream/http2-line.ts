import type { ClientHttp2Session, ClientHttp2Stream, IncomingHttpHeaders } from 'node:http2';
import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES } from '@rehearsal/http';
import { breakOf, breakOff, type Break } from '../breaks';
import type { ReceivedHead, RequestHead } from '../call';
import { CANCEL, Http2End, NO_ERROR } from '../http2-end';
import { HTTP2_LIMITS, loadHttp2, receivedFields, sendFields } from '../http2-fields';
import {
  headersOf,
  indexOfHeader,
  NO_HEADERS,
  sizeOfHeaders,
  withoutHeaders,
  type RawHeaders,
} from '../raw-headers';
import type { Line, UpstreamCall, UpstreamListener } from './line';

const END_STREAM = 1;

function headOf(fields: IncomingHttpHeaders, flags: number, raw: RawHeaders): ReceivedHead {
  const endsWith = flags & END_STREAM ? 'head' : undefined;
  return { status: Number(fields[':status']), ...receivedFields(fields, raw), endsWith };
}

function errorWith(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

class Http2UpstreamCall extends Http2End implements UpstreamCall {
  constructor(
    stream: ClientHttp2Stream,
    private readonly socket: Socket,
    listener: UpstreamListener,
  ) {
    super(stream);
    let isAnswered = false;
    this.sendTrailersWhenWanted();
    stream.once('finish', () => stream.aborted || listener.sent());
    stream.on('headers', (fields, flags, raw = NO_HEADERS) => listener.informed(headOf(fields, flags, raw)));
    stream.once('response', (fields, flags, raw = NO_HEADERS) => {
      isAnswered = true;
      if (sizeOfHeaders(raw) <= MAX_HEADER_BYTES) return listener.replied(headOf(fields, flags, raw));
      stream.close(CANCEL);
      listener.failed(errorWith('HPE_HEADER_OVERFLOW', 'Header overflow'), undefined);
    });
    stream.once('close', () => {
      if (isAnswered) return void (stream.aborted && stream.rstCode === NO_ERROR && listener.declined());
      const error = socket.destroyed
        ? errorWith('ECONNRESET', 'socket hang up')
        : new Error(`it ended the stream with HTTP/2 error code ${stream.rstCode}.`);
      listener.failed(error, this.break);
    });
  }

  get break(): Break {
    return this.socket.destroyed ? breakOf(this.socket) : this.body.rstCode;
  }

  override abort(how: Break): void {
    super.abort(typeof how === 'number' ? how : CANCEL);
  }

  halfClose(): void {
    // The end of the request has done that.
  }
}

/** One HTTP/2 session, for a caller that has one. */
export class Http2Line implements Line {
  readonly session: ClientHttp2Session;
  #isRetired = false;

  /** @param socket Connected, with its handshake done. */
  constructor(
    private readonly endpoint: URL,
    private readonly socket: Socket,
  ) {
    this.session = loadHttp2().connect(endpoint.origin, { ...HTTP2_LIMITS, createConnection: () => socket });
    // Each stream hears of it.
    this.session.on('error', () => undefined);
  }

  get isOpen(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  /** `listener` hears when the service ends the session, or says that it will. */
  onLost(listener: (how: Break) => void): void {
    const lost = (how: Break): void => {
      if (!this.#isRetired) listener(how);
      this.#isRetired = true;
    };
    this.session.once('goaway', lost);
    this.socket.prependOnceListener('close', () => lost(breakOf(this.socket)));
  }

  send(head: RequestHead, listener: UpstreamListener): UpstreamCall {
    const { url, rawHeaders, pseudoHeaders = NO_HEADERS, hasBody } = head;
    const pseudo = headersOf(pseudoHeaders);
    Object.assign(pseudo, { ':path': url, ':scheme': this.endpoint.protocol.slice(0, -1) });
    const hasAuthority = ':authority' in pseudo;
    if (hasAuthority) pseudo[':authority'] = rawHeaders[indexOfHeader(rawHeaders, 'host') + 1] as string;
    const stream = sendFields(hasAuthority ? withoutHeaders(rawHeaders, 'host') : rawHeaders, (fields) =>
      this.session.request({ ...pseudo, ...fields }, { endStream: !hasBody, waitForTrailers: hasBody }),
    );
    listener.connected?.(this.socket.localPort);
    return new Http2UpstreamCall(stream, this.socket, listener);
  }

  retire(how: Break = 'close'): void {
    this.#isRetired = true;
    if (how === 'reset') breakOff(this.socket, how);
    else this.session.close();
  }
}
