import type { Writable } from 'node:stream';

/** Where the bytes of a stream go. */
export interface Outlet {
  /** False asks the writer to wait for `onDrain`. */
  write(chunk: Buffer): boolean;
  /** `listener` hears once. */
  onDrain(listener: () => void): void;
  readonly isAborted: boolean;
  onAbort(listener: () => void): void;
}

export function outletOf(stream: Writable): Outlet {
  return {
    write: (chunk) => stream.write(chunk),
    onDrain: (listener) => void stream.once('drain', listener),
    get isAborted() {
      return stream.destroyed;
    },
    onAbort: (listener) => void stream.once('close', listener),
  };
}
