import type { Violation } from '@rehearsal/core';
import { writeJson } from '@rehearsal/json-schema';
import type { PayloadMessage } from '@rehearsal/protobuf';
import type { Shape } from '@rehearsal/shapes';
import { unreadable, type Payload, type ReadPayload, type WirePayload } from '../payloads/payload';
import { readIndexes, writeIndexes } from './message-indexes';

export const NO_INDEXES = 'The payload has no message indexes after its schema id.';

/** A payload that a Protobuf message describes. It is `indexed` where it follows a registry's schema id. */
export class ProtobufPayload implements Payload {
  readonly encoding: string;

  constructor(
    readonly protobuf: PayloadMessage,
    private readonly form: 'bare' | 'indexed' | 'JSON',
  ) {
    this.encoding = form === 'JSON' ? form : 'Protobuf';
  }

  shape(): Shape {
    return this.protobuf.type.shape;
  }

  bodyShapes(): Shape[] {
    return [this.shape()];
  }

  validate(value: unknown): readonly Violation[] {
    const violations: Violation[] = [];
    this.protobuf.type.encode(value, violations);
    return violations;
  }

  complete(value: unknown): unknown {
    const { type } = this.protobuf;
    return type.decode(type.encode(value, [])).value;
  }

  read({ payload, value: undecoded, problem: notJson }: WirePayload): ReadPayload {
    if (this.form === 'JSON') {
      if (notJson !== undefined) return unreadable(undecoded, notJson);
      return { value: undecoded, isDecoded: false, violations: this.validate(undecoded) };
    }
    const start = this.form === 'indexed' ? readIndexes(payload)?.length : 0;
    if (start === undefined) return unreadable(undecoded, NO_INDEXES);
    const { value, violations, problem } = this.protobuf.type.decode(payload.subarray(start));
    return problem === undefined ? { value, isDecoded: true, violations } : unreadable(undecoded, problem);
  }

  write(value: unknown, original?: Buffer): Buffer {
    if (this.form === 'JSON') return Buffer.from(writeJson(value));
    const bytes = this.protobuf.type.encode(value, []);
    if (this.form === 'bare') return bytes;
    const { indexes } = (original && readIndexes(original)) ?? this.protobuf;
    return Buffer.concat([writeIndexes(indexes), bytes]);
  }
}
