import type { Headers } from '@rehearsal/core';

/** One whole message of a stream. */
export interface Frame {
  /** Uncompressed, and without what the framing puts around it. */
  readonly payload: Buffer;
  readonly isBinary: boolean;
  readonly headers?: Headers | undefined;
  /** Whether the payload is only the beginning of one that was too large to keep. */
  readonly isPartial?: boolean | undefined;
  /** Whether it travels compressed, in a framing that says so for each. */
  readonly isCompressed?: boolean | undefined;
  /** Why the payload is as it came, and cannot be read. */
  readonly problem?: string | undefined;
  /** The headers whose bytes were not UTF-8. */
  readonly garbledHeaders?: readonly string[] | undefined;
}

/** A run of a stream's bytes. Together, the pieces are the stream as it came. */
export interface Piece {
  readonly bytes: Buffer;
  /**
   * A frame is any number of `part`s and then a `last`. An `aside` is of no frame, like a ping, and may come between
   * them. A `farewell` is an aside after which the receiver takes no more frames.
   */
  readonly role: 'part' | 'last' | 'aside' | 'farewell';
  /** What a `last` piece completes, unless that is no message, like a comment. */
  readonly frame?: Frame | undefined;
  /** Where `bytes` refer to earlier frames, as compressed ones do: the same in a form that needs none. */
  readonly standalone?: { readonly size: number; write(): Buffer } | undefined;
  /** Why the stream cannot be read from here on. The rest comes as asides. */
  readonly problem?: string | undefined;
}

/** How one direction of one stream carries its frames. It is all that a new kind of stream has to supply. */
export interface Framing {
  /** Takes the next bytes, which may stop anywhere. It keeps a bounded amount, and bad bytes never make it throw. */
  split(chunk: Buffer): Iterable<Piece> | AsyncIterable<Piece>;
  /** Whether the bytes so far stop inside a frame. */
  readonly isInsideFrame?: boolean | undefined;
  /** The stream is over. Gives the bytes that no piece has had yet. */
  finish(): Buffer;
  /** Throws `UsageError` for a frame that it cannot carry. */
  write(frame: Frame): Buffer;
}

/** How many bytes a framing may put around a payload of the greatest size. */
export const FRAMING_ALLOWANCE = 64 * 1024;
