import type { Headers } from '@rehearsal/core';

export interface OutgoingRequest {
  readonly method: string;
  /** The whole request target. */
  readonly path: string;
  readonly headers: Headers;
  readonly body: Uint8Array;
}

/** Hears of one reply, up to its end or an error. Interim (1xx) replies are left out. */
export interface ReplyListener {
  onHead(status: number, headers: Headers): void;
  onData(chunk: Buffer): void;
  onEnd(): void;
  /** @param isAdmitted Whether the server is known to have wanted no other client certificate. */
  onError(error: unknown, isAdmitted?: boolean): void;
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

/** The kept-alive connections to one origin. Idle ones never keep the process alive. */
export interface Connections {
  send(request: OutgoingRequest, listener: ReplyListener): Flight;
  /** Fails the requests that are in flight. */
  close(): Promise<void>;
}
