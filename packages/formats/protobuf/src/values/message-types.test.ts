import { createRegistry, fromBinary, toBinary } from '@bufbuild/protobuf';
import * as known from '@bufbuild/protobuf/wkt';
import { resolveLimits, type Violation } from '@rehearsal/core';
import { sampleShape } from '@rehearsal/shapes';
import { MessageTypes } from './message-types';

const types = new MessageTypes(createRegistry(), resolveLimits());

test.each([
  known.FileDescriptorProtoSchema,
  known.ApiSchema,
  known.AnySchema,
  known.StructSchema,
  known.ValueSchema,
  known.TimestampSchema,
  known.DurationSchema,
  known.FloatValueSchema,
  known.UInt64ValueSchema,
])('samples of $typeName come back unchanged from another codec', (desc) => {
  const type = types.of(desc);
  for (let seed = 1; seed <= 5; seed++) {
    const value = sampleShape(type.shape, { seed });
    const violations: Violation[] = [];
    const rewritten = toBinary(desc, fromBinary(desc, type.encode(value, violations)));

    expect(violations).toEqual([]);
    expect(type.decode(Buffer.from(rewritten))).toEqual({ value, violations: [] });
  }
});
