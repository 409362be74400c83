import type { BinaryReader } from '@bufbuild/protobuf/wire';
import type { NumberShape } from '@rehearsal/shapes';
import { exactNumber } from '@rehearsal/support';
import type { ScalarCodec } from './value-codec';
import { FIXED_32, FIXED_64, VARINT, type Reading, type Writing } from './wire';

type Integer = number | bigint;
type Bounds = readonly [least: bigint, most: bigint];

export const INT_32: Bounds = [-(2n ** 31n), 2n ** 31n - 1n];
const UINT_32: Bounds = [0n, 2n ** 32n - 1n];
const INT_64: Bounds = [-(2n ** 63n), 2n ** 63n - 1n];
const UINT_64: Bounds = [0n, 2n ** 64n - 1n];
const LARGEST_FLOAT = 3.4028235e38;

export function integerShape([least, most]: Bounds): NumberShape {
  const precision = most > 2n ** 32n ? 'exact' : 'small';
  return { kind: 'number', integer: true, precision, minimum: String(least), maximum: String(most) };
}

function integerOf(value: unknown, takesText: boolean): Integer | undefined {
  if (Number.isSafeInteger(value)) return (value as number) + 0;
  if (typeof value === 'bigint') return value;
  // A large number stands for the digits that it prints, since that is how decoding gives them.
  if (Number.isInteger(value))
    return BigInt(Math.abs(value as number) < 1e21 ? String(value) : (value as number));
  return takesText && typeof value === 'string' && /^(0|-?[1-9]\d{0,40})$/.test(value)
    ? BigInt(value)
    : undefined;
}

/** Gives a number wherever one is exact. */
export function integerCheck([least, most]: Bounds): ScalarCodec<Integer>['check'] {
  const isWide = most > 2n ** 32n;
  const low = Math.max(Number(least), Number.MIN_SAFE_INTEGER);
  const high = Math.min(Number(most), Number.MAX_SAFE_INTEGER);
  return (value, output) => {
    const integer = integerOf(value, isWide);
    if (integer === undefined) return output.mismatch('an integer', value);
    if (integer >= low && integer <= high) return Number(integer);
    if (integer < least) return output.mismatch(`at least ${least}`, value);
    return integer > most ? output.mismatch(`at most ${most}`, value) : integer;
  };
}

function integer(
  bounds: Bounds,
  wireType: number,
  read: ScalarCodec['read'],
  write: (value: Integer, output: Writing) => void,
): ScalarCodec<Integer> {
  const shape = integerShape(bounds);
  return { kind: 'scalar', wireType, zero: 0, shape, read, check: integerCheck(bounds), write };
}

function plain(wide: bigint | string): number | string {
  const number = Number(wide);
  return Number.isSafeInteger(number) ? number : exactNumber(String(wide));
}

/** Whether the next varint has at most 28 bits, and so needs no `bigint`. */
function isShort({ bytes, reader: { pos } }: Reading): boolean {
  for (let index = pos; index < pos + 4; index++) if ((bytes[index] as number) < 0x80) return true;
  return false;
}

function isSmall(value: Integer): value is number {
  return typeof value === 'number' && value >= 0 && value < 2 ** 31;
}

/** The shortest decimal that is this 32-bit float, so that 0.1 comes back as 0.1. */
function shortestFloat(float: number): number {
  const hundredths = Math.round(float * 100) / 100;
  if (!Number.isFinite(float) || (Math.abs(float) < 1e4 && Math.fround(hundredths) === float))
    return hundredths;
  for (let digits = 6; ; digits++) {
    const decimal = Number(float.toPrecision(digits));
    if (Math.fround(decimal) === float) return decimal;
  }
}

function checkDouble(value: unknown, output: Writing): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'bigint' ? Number(value) : output.mismatch('a number', value);
}

/** The reader does not look for the end of the bytes before a value of fixed size. */
function fixed(input: Reading, size: number): BinaryReader {
  input.reader.pos += size;
  input.checkEnd();
  input.reader.pos -= size;
  return input.reader;
}

const asFloat = (value: unknown): unknown =>
  typeof value === 'number' ? shortestFloat(Math.fround(value)) : value;

export const DOUBLE: ScalarCodec<number> = {
  kind: 'scalar',
  wireType: FIXED_64,
  zero: 0,
  shape: { kind: 'number', integer: false, precision: 'double' },
  read: (input) => fixed(input, 8).double(),
  check: checkDouble,
  write: (value, { writer }) => writer.double(value),
};

export const FLOAT: ScalarCodec<number> = {
  kind: 'scalar',
  wireType: FIXED_32,
  zero: 0,
  shape: { kind: 'number', integer: false, precision: 'float', mend: asFloat, asDecoded: asFloat },
  read: (input) => shortestFloat(fixed(input, 4).float()),
  check(value, output) {
    const number = checkDouble(value, output);
    if (number === undefined) return undefined;
    const float = Math.fround(number);
    if (Number.isFinite(float) || !Number.isFinite(number)) return float;
    return output.mismatch(number > 0 ? `at most ${LARGEST_FLOAT}` : `at least ${-LARGEST_FLOAT}`, value);
  },
  write: (value, { writer }) => writer.float(value),
};

export const INTEGERS = {
  int32: integer(
    INT_32,
    VARINT,
    ({ reader }) => reader.int32(),
    (value, { writer }) => writer.int32(value as number),
  ),
  uint32: integer(
    UINT_32,
    VARINT,
    ({ reader }) => reader.uint32(),
    (value, { writer }) => writer.uint32(value as number),
  ),
  sint32: integer(
    INT_32,
    VARINT,
    ({ reader }) => reader.sint32(),
    (value, { writer }) => writer.sint32(value as number),
  ),
  fixed32: integer(
    UINT_32,
    FIXED_32,
    (input) => fixed(input, 4).fixed32(),
    (value, { writer }) => writer.fixed32(value as number),
  ),
  sfixed32: integer(
    INT_32,
    FIXED_32,
    (input) => fixed(input, 4).sfixed32(),
    (value, { writer }) => writer.sfixed32(value as number),
  ),
  int64: integer(
    INT_64,
    VARINT,
    (input) => (isShort(input) ? input.reader.uint32() : plain(input.reader.int64())),
    (value, { writer }) => (isSmall(value) ? writer.uint32(value) : writer.int64(value)),
  ),
  uint64: integer(
    UINT_64,
    VARINT,
    (input) => (isShort(input) ? input.reader.uint32() : plain(input.reader.uint64())),
    (value, { writer }) => (isSmall(value) ? writer.uint32(value) : writer.uint64(value)),
  ),
  sint64: integer(
    INT_64,
    VARINT,
    (input) => (isShort(input) ? input.reader.sint32() : plain(input.reader.sint64())),
    (value, { writer }) => (isSmall(value) ? writer.sint32(value) : writer.sint64(value)),
  ),
  fixed64: integer(
    UINT_64,
    FIXED_64,
    (input) => plain(fixed(input, 8).fixed64()),
    (value, { writer }) => writer.fixed64(value),
  ),
  sfixed64: integer(
    INT_64,
    FIXED_64,
    (input) => plain(fixed(input, 8).sfixed64()),
    (value, { writer }) => writer.sfixed64(value),
  ),
};
