import type { Violation } from '@rehearsal/core';
import type { Shape } from '@rehearsal/shapes';

export interface Decoded {
  /** Undefined with a `problem`. */
  readonly value: unknown;
  readonly violations: readonly Violation[];
  /** Why the bytes are no message of this type at all. It is among the violations too. */
  readonly problem?: string | undefined;
  /** The `LimitError` behind `problem`, if that is the cause. */
  readonly limitError?: Error | undefined;
}

/** One protobuf message type, in plain values. */
export interface MessageType {
  /** With its package. */
  readonly name: string;
  readonly shape: Shape;
  /** Never throws. */
  decode(bytes: Buffer): Decoded;
  /** Adds to `violations`, and writes whatever can be written all the same. */
  encode(value: unknown, violations: Violation[]): Buffer;
}
