import { types } from 'node:util';
import { END_GROUP, FIXED_64, SIZED, START_GROUP, VARINT, type Writing } from './wire';

/** For a name that is no field. Protobuf lets no type declare this number. */
export const STRAY_NUMBER = 19_999;

function isInteger64(value: unknown): value is number | bigint {
  return (
    Number.isSafeInteger(value) || (typeof value === 'bigint' && value >= -(2n ** 63n) && value < 2n ** 64n)
  );
}

/**
 * Writes a value that does not fit its field in the wire type of its own kind, and what has none as an empty group.
 * Left out, it would turn a message that was meant to be wrong into a valid one.
 */
export function writeMisfit(number: number, value: unknown, { writer }: Writing): void {
  const tagged = (wireType: number): Writing['writer'] => writer.uint32(number * 8 + wireType);
  if (typeof value === 'string') tagged(SIZED).string(value);
  else if (types.isUint8Array(value)) tagged(SIZED).bytes(value);
  else if (typeof value === 'boolean') tagged(VARINT).bool(value);
  else if (isInteger64(value)) tagged(VARINT).uint64(BigInt.asUintN(64, BigInt(value)));
  else if (typeof value === 'number') tagged(FIXED_64).double(value);
  else tagged(START_GROUP).uint32(number * 8 + END_GROUP);
}
