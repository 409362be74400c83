import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { hasMetadata, isGrpc, type WireResponse } from '@rehearsal/http';
import { ProtocolError } from '@rehearsal/support';
import type { Break } from '../breaks';
import type { CallerConnection, ReplyHead, RequestHead, ServedCall } from '../call';
import { Http2End } from '../http2-end';
import { pseudoLength, receivedFields, sendFields } from '../http2-fields';
import { rawHeadersOf, type RawHeaders } from '../raw-headers';
import { pathAndQuery } from './request-target';
import { wholeReplyHeaders } from './whole-reply';

export class Http2ServedCall extends Http2End implements ServedCall {
  readonly head: RequestHead;
  readonly isHalfClosed = false;
  readonly #stream: ServerHttp2Stream;
  #declinesBody = false;

  constructor(
    stream: ServerHttp2Stream,
    headers: IncomingHttpHeaders,
    rawHeaders: RawHeaders,
    readonly connection: CallerConnection,
  ) {
    super(stream);
    this.#stream = stream;
    const fields = receivedFields(headers, rawHeaders);
    this.head = {
      method: headers[':method'] ?? 'GET',
      url: pathAndQuery(headers[':path'] ?? ''),
      headers: fields.headers,
      rawHeaders: fields.rawHeaders,
      pseudoHeaders: rawHeaders.slice(0, pseudoLength(rawHeaders)),
      version: '2',
      hasBody: !stream.endAfterHeaders,
    };
  }

  get hasResponded(): boolean {
    return this.#stream.headersSent;
  }

  get isAborted(): boolean {
    return this.#isClosed && (this.#stream.aborted || !this.hasResponded);
  }

  onAbort(listener: (how: Break) => void): void {
    this.body.once('close', () => this.isAborted && listener(this.body.rstCode));
  }

  onHalfClose(): void {
    // To end its side of a stream is how every HTTP/2 caller ends its request.
  }

  inform({ status, rawHeaders }: ReplyHead): void {
    if (this.#isClosed) return;
    this.sendOrAbort(rawHeaders, (fields) =>
      this.#stream.additionalHeaders({ ...fields, ':status': status }),
    );
  }

  respond({ status, rawHeaders, endsWith }: ReplyHead): void {
    if (this.#isClosed) return;
    const endStream = endsWith === 'head' || this.head.method === 'HEAD' || [204, 205, 304].includes(status);
    const options = { endStream, waitForTrailers: !endStream, sendDate: false };
    if (!endStream) this.sendTrailersWhenWanted();
    sendFields(rawHeaders, (fields) => this.#stream.respond({ ...fields, ':status': status }, options));
    if (this.#declinesBody) this.closeWhenEnded();
  }

  reply(response: WireResponse): void {
    if (this.#isClosed) return;
    const { status, body } = response;
    if (response.trailers && isGrpc(response.headers)) return this.#replyInGrpc(response);
    sendFields(wholeReplyHeaders(this.head.method, response), (fields) =>
      this.#stream.respond({ ...fields, ':status': status }, { endStream: body.length === 0 }),
    );
    this.end(body);
  }

  declineBody(): void {
    this.#declinesBody = true;
    if (this.hasResponded) this.closeWhenEnded();
  }

  upgrade(): Socket {
    throw new ProtocolError('An HTTP/2 stream cannot be upgraded.');
  }

  /** A status alone goes in the head, since only then may a client try the call again. */
  #replyInGrpc({ status, headers, body, trailers = {} }: WireResponse): void {
    const isBare = body.length === 0 && (headers['grpc-status'] !== undefined || !hasMetadata(headers));
    if (isBare)
      return this.respond({
        status,
        rawHeaders: rawHeadersOf({ ...headers, ...trailers }),
        endsWith: 'head',
      });
    this.respond({ status, rawHeaders: rawHeadersOf(headers) });
    this.end(body, rawHeadersOf(trailers));
  }

  get #isClosed(): boolean {
    return this.#stream.closed || this.#stream.destroyed;
  }
}
