import { isUtf8 } from 'node:buffer';
import { types } from 'node:util';
import type { ScalarType } from '@bufbuild/protobuf';
import { DOUBLE, FLOAT, INTEGERS } from './numbers';
import type { ScalarCodec } from './value-codec';
import { SIZED, VARINT } from './wire';

const LONE_SURROGATE = /\p{Surrogate}/u;

const BOOL: ScalarCodec<boolean> = {
  kind: 'scalar',
  wireType: VARINT,
  zero: false,
  shape: { kind: 'boolean', examples: [true] },
  read: ({ reader }) => reader.bool(),
  check: (value, output) => (typeof value === 'boolean' ? value : output.mismatch('a boolean', value)),
  write: (value, { writer }) => writer.bool(value),
};

export const STRING: ScalarCodec<string> = {
  kind: 'scalar',
  wireType: SIZED,
  zero: '',
  shape: { kind: 'string' },
  read(input) {
    const { reader, bytes } = input;
    const end = input.sized();
    const text = bytes.toString('utf8', reader.pos, end);
    if (text.includes('\ufffd') && !isUtf8(bytes.subarray(reader.pos, end)))
      input.report('is not valid UTF-8');
    reader.pos = end;
    return text;
  },
  check(value, output) {
    if (typeof value !== 'string') return output.mismatch('a string', value);
    if (LONE_SURROGATE.test(value)) output.report('has half of a surrogate pair, which UTF-8 cannot hold');
    return value;
  },
  write: (value, { writer }) => writer.string(value),
};

function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return text === bytes.toString('base64') ? bytes : undefined;
}

export const BYTES: ScalarCodec<Uint8Array> = {
  kind: 'scalar',
  wireType: SIZED,
  zero: Buffer.alloc(0),
  shape: { kind: 'binary' },
  read(input) {
    const end = input.sized();
    // A copy, so that a handler which changes it leaves the recorded bytes alone.
    const bytes = Buffer.from(input.bytes.subarray(input.reader.pos, end));
    input.reader.pos = end;
    return bytes;
  },
  check(value, output) {
    if (types.isUint8Array(value)) return value;
    const bytes = typeof value === 'string' ? fromBase64(value) : undefined;
    return bytes ?? output.mismatch('a Buffer, or text in base64', value);
  },
  write: (value, { writer }) => writer.bytes(value),
};

/** By the numbers that descriptors give the types. */
export const SCALARS: Readonly<Record<ScalarType, ScalarCodec>> = {
  1: DOUBLE,
  2: FLOAT,
  3: INTEGERS.int64,
  4: INTEGERS.uint64,
  5: INTEGERS.int32,
  6: INTEGERS.fixed64,
  7: INTEGERS.fixed32,
  8: BOOL,
  9: STRING,
  12: BYTES,
  13: INTEGERS.uint32,
  15: INTEGERS.sfixed32,
  16: INTEGERS.sfixed64,
  17: INTEGERS.sint32,
  18: INTEGERS.sint64,
};
