import type { Duplex } from 'node:stream';

/** Where the bytes of a stream go. */
export interface Outlet {
  /** False asks the writer to wait for `onDrain`. */
  write(chunk: Buffer): boolean;
  /** `listener` hears once. */
  onDrain(listener: () => void): void;
  readonly isAborted: boolean;
  /** Whether the receiver has ended its side. That is all that shows of one that has gone, until it is written to. */
  readonly isHalfClosed?: boolean | undefined;
  onAbort(listener: () => void): void;
}

export function outletOf(stream: Duplex): Outlet {
  return {
    write: (chunk) => stream.write(chunk),
    onDrain: (listener) => void stream.once('drain', listener),
    get isAborted() {
      return stream.destroyed;
    },
    get isHalfClosed() {
      return stream.readableEnded;
    },
    onAbort: (listener) => void stream.once('close', listener),
  };
}
