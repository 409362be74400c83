import type { WireEvent } from '@rehearsal/contract';
import { isUndeclaredField, type Violation } from '@rehearsal/core';
import type { PayloadMessage } from '@rehearsal/protobuf';
import type { Shape } from '@rehearsal/shapes';
import type { AvroType } from '../avro/avro-type';

export type WirePayload = Pick<WireEvent, 'payload' | 'value' | 'problem'>;

export interface ReadPayload {
  readonly value: unknown;
  readonly isDecoded: boolean;
  readonly violations: readonly Violation[];
}

/** What a message's payload may hold, and how that becomes bytes. */
export interface Payload {
  /** Such as `JSON`. Two that differ cannot read each other's bytes. */
  readonly encoding: string;
  /** Set if its schema is in a language that we do not read. */
  readonly refusal?: () => Error;
  /** That schema, as it was written. */
  readonly unreadSchema?: unknown;
  readonly avro?: { readonly type: AvroType; readonly isBinary: boolean } | undefined;
  readonly protobuf?: PayloadMessage | undefined;
  /** Undefined if the message has no schema. */
  shape(): Shape | undefined;
  /** For comparison, where a reader takes more than may be written. */
  readerShape?(): Shape | undefined;
  /** What an event's `body` may be, with only the fields that are declared. It catches slips in patterns. */
  bodyShapes(): Shape[];
  validate(value: unknown): readonly Violation[];
  /** A valid value as decoding would give it, where that adds defaults. */
  complete?(value: unknown): unknown;
  /** Never throws. */
  read(event: WirePayload): ReadPayload;
  /** Checks only what the encoding itself needs. */
  write(value: unknown, original?: Buffer): Buffer;
  /** For an encoding whose bytes mean nothing without the writer's schema: whether `reader` can read them as they are. */
  isReadBy?(reader: Payload): boolean;
}

export function unreadable(value: unknown, message: string): ReadPayload {
  return { value, isDecoded: false, violations: [{ path: '', message }] };
}

/** For a value that its writer's schema has read. Readers of Avro and Protobuf pass over the fields that they lack. */
export function validateDecoded(payload: Payload, value: unknown): readonly Violation[] {
  const violations = payload.validate(value);
  return (payload.avro ?? payload.protobuf)
    ? violations.filter((one) => !isUndeclaredField(one))
    : violations;
}
