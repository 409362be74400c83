import { formatScaled, parseScaled, powerOfTen } from '@rehearsal/shapes';
import { exactNumber } from '@rehearsal/support';
import type { AvroType } from './avro-type';

export interface Decimal {
  readonly precision: number;
  readonly scale: number;
  /** Of the `fixed` that holds it. */
  readonly size: number | undefined;
}

/** Avro says to ignore a logical type that is not valid. */
export function decimalOf(type: AvroType): Decimal | undefined {
  if (type.logical?.logicalType !== 'decimal' || (type.kind !== 'bytes' && type.kind !== 'fixed'))
    return undefined;
  const { precision, scale = 0 } = type.logical;
  if (!Number.isInteger(precision) || !Number.isInteger(scale)) return undefined;
  const decimal = {
    precision: Number(precision),
    scale: Number(scale),
    size: type.kind === 'fixed' ? type.size : undefined,
  };
  const most = decimal.size === undefined ? 1000 : Math.floor((8 * decimal.size - 1) * Math.log10(2));
  const isValid =
    decimal.precision > 0 &&
    decimal.precision <= most &&
    decimal.scale >= 0 &&
    decimal.scale <= decimal.precision;
  return isValid ? decimal : undefined;
}

export function largestOf({ precision, scale }: Decimal): string {
  return formatScaled({ units: powerOfTen(precision) - 1n, scale });
}

/** Big-endian two's complement. Undefined if the text is no decimal, or has too many digits. */
export function decimalBytes(text: string, { precision, scale, size }: Decimal): Buffer | undefined {
  const parsed = /^-?[\d.]+(e[+-]?\d{1,3})?$/i.test(text) ? parseScaled(text) : undefined;
  if (parsed === undefined || parsed.scale > scale) return undefined;
  const units = parsed.units * powerOfTen(scale - parsed.scale);
  if ((units < 0n ? -units : units) >= powerOfTen(precision)) return undefined;
  const length = size ?? Math.floor((units < 0n ? -units - 1n : units).toString(2).length / 8) + 1;
  return Buffer.from(
    BigInt.asUintN(8 * length, units)
      .toString(16)
      .padStart(2 * length, '0'),
    'hex',
  );
}

export function decimalValue(bytes: Buffer, { scale }: Decimal): number | string {
  const units = BigInt.asIntN(8 * bytes.length, BigInt(`0x0${bytes.toString('hex')}`));
  return exactNumber(formatScaled({ units, scale }));
}
