import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Headers } from '@rehearsal/core';
import type { WireResponse } from '@rehearsal/http';
import type { Break } from './breaks';
import type { RawHeaders } from './raw-headers';

export type HttpVersion = '1.0' | '1.1' | '2';

export interface RequestHead {
  readonly method: string;
  /** The path and query. */
  readonly url: string;
  /** In both versions of HTTP, `host` is among them and pseudo-headers are not. */
  readonly headers: Headers;
  readonly rawHeaders: RawHeaders;
  /** Those of HTTP/2, as they came. */
  readonly pseudoHeaders?: RawHeaders | undefined;
  readonly version: HttpVersion;
  /** False if the request ended with its head. */
  readonly hasBody: boolean;
}

export interface ReplyHead {
  readonly status: number;
  readonly reason?: string | undefined;
  /** Set if the service answered in HTTP/1.0. */
  readonly version?: '1.0' | undefined;
  readonly rawHeaders: RawHeaders;
  /** What ends the reply, if its framing does not: the head itself, as in a gRPC error, or the connection's close. */
  readonly endsWith?: 'head' | 'connection' | undefined;
}

export interface ReceivedHead extends ReplyHead {
  readonly headers: Headers;
}

/** What the peer sends after its head. */
export interface Inflow {
  readonly body: Readable;
  /** Once `body` has ended or closed: whether all of it came. */
  readonly isWhole: boolean;
  /** Once `body` has ended. */
  readonly trailers: RawHeaders;
}

/** What we send after our head. */
export interface Outflow {
  /** False asks the writer to wait for `onDrain`. */
  write(chunk: Buffer): boolean;
  onDrain(listener: () => void): void;
  end(lastChunk?: Buffer, trailers?: RawHeaders): void;
}

/** One end of an exchange: after the heads, a body and trailers flow each way, until both end or one side aborts. */
export interface Call extends Inflow, Outflow {
  /** Breaks off the connection, or in HTTP/2 only this stream. */
  abort(how?: Break): void;
  readonly isAborted: boolean;
  /** `listener` hears once, if either side breaks the call off before the reply is complete. */
  onAbort(listener: (how: Break) => void): void;
}

/** A connection that a caller made to a server of ours. */
export interface CallerConnection {
  readonly socket: Socket;
  readonly remotePort: number | undefined;
  readonly isSecure: boolean;
  /** Whether it has turned to garbage, and been told so. */
  readonly isRefused: boolean;
  /** Ends it as its counterpart was ended, unless an HTTP/1.1 call is under way. A code is that of HTTP/2's GOAWAY. */
  dismiss(how: Break): void;
  onClose(listener: (how: Break) => void): void;
  /** In HTTP/2, resolves once all that the caller has sent so far has come, or the connection has ended. */
  catchUp(): Promise<void>;
}

/** A call as its server has it. */
export interface ServedCall extends Call {
  readonly head: RequestHead;
  readonly connection: CallerConnection;
  readonly hasResponded: boolean;
  /** Whether the caller has closed its side. It may have gone, or may still wait for the reply. */
  readonly isHalfClosed: boolean;
  /** Only a server that relays keeps such a connection; for any other, this is an abort. */
  onHalfClose(listener: () => void): void;
  /** Sends a 1xx reply. */
  inform(head: ReplyHead): void;
  /** Sends the head of a reply as it is given. `write` and `end` follow. */
  respond(head: ReplyHead): void;
  /** Sends a whole reply, with its length. */
  reply(response: WireResponse): void;
  /** Tells an HTTP/2 caller, once the reply has gone, to send no more of its request. */
  declineBody(): void;
  /** Hands an HTTP/1.1 connection over, paused, after sending `head` if there is one. */
  upgrade(head?: ReplyHead): Socket;
}
