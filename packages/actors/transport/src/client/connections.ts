import type { Headers } from '@rehearsal/core';

export interface OutgoingRequest {
  readonly method: string;
  /** The whole request target. */
  readonly path: string;
  readonly headers: Headers;
  readonly body: Uint8Array;
}

/** With no body, the caller writes that as it goes. */
export type DuplexRequest = Omit<OutgoingRequest, 'body'> & { readonly body?: Uint8Array | undefined };

/** Hears of one reply, up to its end or an error. Interim (1xx) replies are left out. */
export interface ReplyListener {
  onHead(status: number, headers: Headers): void;
  onData(chunk: Buffer): void;
  /** @param trailers Those of HTTP/2, if it had any. */
  onEnd(trailers?: Headers): void;
  /** @param isAdmitted Whether the server is known to have wanted no other client certificate. */
  onError(error: unknown, isAdmitted?: boolean): void;
}

export interface DuplexListener extends ReplyListener {
  /** The request is on a connection that stands. It may hear this before it has the flight, and again after a retry. */
  onOpen?(): void;
  /** In place of `onError`, if the server ended this stream alone, with HTTP/2's `code`. */
  onReset?(code: number): void;
}

/** A request whose reply has not ended. */
export interface Flight {
  /** Hangs up. Its listener may still hear of an error. */
  abandon(): void;
  /** Stops reading the reply's body, or goes on. */
  setPaused(isPaused: boolean): void;
  /** Lets the process exit while the reply is open. */
  unref(): void;
}

/** An HTTP/2 request whose body may go on while its reply comes. */
export interface DuplexFlight extends Flight {
  /** False asks the writer to wait for `onDrain`. What is written after the flight's end is dropped. */
  write(chunk: Buffer): boolean;
  /** `listener` hears once, also if the flight ends. */
  onDrain(listener: () => void): void;
  end(): void;
  /** Like `abandon`, for a caller that has no reason to doubt the connection. The body is not marked as complete. */
  cancel(): void;
}

/** The kept-alive connections to one origin. Idle ones never keep the process alive. */
export interface Connections {
  send(request: OutgoingRequest, listener: ReplyListener): Flight;
  /** Fails the requests that are in flight. */
  close(): Promise<void>;
}
