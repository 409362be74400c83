import type { DeclaredKey, WireKey } from '@rehearsal/contract';
import { textOrBytes, type Violation } from '@rehearsal/core';
import { sampleShape } from '@rehearsal/shapes';
import { validateDecoded, type Payload } from './payload';
import type { TextSchema } from './text-schema';

/** The schema that a message's Kafka binding gives its key. */
export interface RecordKey extends DeclaredKey {
  violationsOf(key: WireKey): readonly Violation[];
}

const MISSING = [{ path: '', message: 'is required' }];

/** Kafka's own serializers write a whole number in four or eight bytes. */
function asText(bytes: Buffer, isNumber: boolean): string | undefined {
  const text = textOrBytes(bytes);
  if (typeof text === 'string') return text;
  if (isNumber && bytes.length === 4) return String(bytes.readInt32BE());
  return isNumber && bytes.length === 8 ? String(bytes.readBigInt64BE()) : undefined;
}

export function textKey(schema: TextSchema): RecordKey {
  return {
    sample: () => sampleShape(schema.shape(), { seed: 1 }),
    write: (value) => Buffer.from(schema.write(value)),
    violationsOf({ bytes, decoded }) {
      if (bytes === undefined) return schema.validate(null).length === 0 ? [] : MISSING;
      if (decoded !== undefined) return schema.validate(decoded);
      const { types, isBinary } = schema.outline;
      if (isBinary) return [];
      const text = asText(bytes, types.has('integer') || types.has('number'));
      if (text !== undefined) return schema.read(text).violations;
      const advice = bytes[0] === 0 ? ' If they have a schema id, give the broker its "registry"' : '';
      return types.size === 0 ? [] : [{ path: '', message: `expected text, received bytes.${advice}` }];
    },
  };
}

export function encodedKey(payload: Payload): RecordKey {
  return {
    sample: () => sampleShape(payload.shape() ?? { kind: 'any' }, { seed: 1 }),
    write: (value) => payload.write(value),
    decode(bytes) {
      const { value, isDecoded } = payload.read({ payload: bytes, value: bytes });
      return isDecoded ? value : undefined;
    },
    violationsOf({ bytes, decoded }) {
      if (bytes === undefined) return payload.validate(null).length === 0 ? [] : MISSING;
      if (decoded !== undefined) return validateDecoded(payload, decoded);
      return payload.read({ payload: bytes, value: bytes }).violations;
    },
  };
}
