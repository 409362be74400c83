import { formatScaled, parseScaled, powerOfTen, type ScaledDecimal } from '@rehearsal/shapes';
import { checkOptionNames, exactNumber, formatValue, isPlainObject, UsageError } from '@rehearsal/support';

/** How far apart two numbers may be: an absolute amount, or the sum of one and a share of the larger number. */
export type Tolerance =
  number | { readonly absolute?: number | undefined; readonly relative?: number | undefined };

export function checkTolerance(tolerance: Tolerance | undefined): Tolerance | undefined {
  if (isPlainObject(tolerance)) checkOptionNames('tolerance', tolerance, ['absolute', 'relative']);
  const parts: unknown[] = isPlainObject(tolerance) ? Object.values(tolerance) : [tolerance];
  if (parts.every((part) => part === undefined || (Number.isFinite(part) && Number(part) >= 0)))
    return tolerance;
  throw new UsageError(
    `tolerance is a number, 0 or more, or { absolute, relative }, not ${formatValue(tolerance)}.`,
  );
}

/** An exact decimal, so that 0.1 and 0.2 make 0.3, and a long keeps its last digit. */
export class Quantity {
  private constructor(private readonly decimal: ScaledDecimal) {}

  /** Undefined for what is not a finite number or the text of one. */
  static of(value: unknown): Quantity | undefined {
    const isNumeric = typeof value === 'number' || typeof value === 'bigint' || typeof value === 'string';
    const decimal = isNumeric ? parseScaled(String(value)) : undefined;
    return decimal && new Quantity(decimal);
  }

  static sum(parts: readonly Quantity[]): Quantity {
    const scale = parts.reduce((most, { decimal }) => Math.max(most, decimal.scale), 0);
    const units = parts.reduce(
      (total, { decimal }) => total + decimal.units * powerOfTen(scale - decimal.scale),
      0n,
    );
    return new Quantity({ units, scale });
  }

  get sign(): number {
    return Math.sign(Number(this.decimal.units));
  }

  /** As a message holds it: a number, or the decimal text if no number is exact. */
  get value(): number | string {
    return exactNumber(this.toString());
  }

  /** In the type of the input that it replaces. What could be a long is never rounded, so it may become text. */
  inPlaceOf(old: unknown): number | bigint | string {
    const text = this.toString();
    if (typeof old === 'string') return text;
    if (typeof old === 'bigint' && /^-?\d+$/.test(text)) return BigInt(text);
    const isLong = Number.isInteger(old) && Math.abs(Number(old)) <= 2 ** 64 && !text.includes('.');
    return isLong ? this.value : Number(text);
  }

  minus({ decimal }: Quantity): Quantity {
    return Quantity.sum([this, new Quantity({ ...decimal, units: -decimal.units })]);
  }

  times({ decimal }: Quantity): Quantity {
    return new Quantity({
      units: this.decimal.units * decimal.units,
      scale: this.decimal.scale + decimal.scale,
    });
  }

  /** A part of it with no more decimal places, chosen by a share from 0 to 1. Undefined if it has only one unit. */
  part(share: number): Quantity | undefined {
    const { units, scale } = this.decimal;
    if (units < 2n) return undefined;
    return new Quantity({
      units: 1n + ((units - 1n) * BigInt(Math.floor(share * 2 ** 32))) / 2n ** 32n,
      scale,
    });
  }

  isNear(other: Quantity, tolerance: Tolerance = 0): boolean {
    const { absolute = 0, relative = 0 } =
      typeof tolerance === 'number' ? { absolute: tolerance } : tolerance;
    const gap = this.minus(other);
    if (gap.sign === 0 || absolute + relative === 0) return gap.sign === 0;
    const size = (quantity: Quantity): number => Math.abs(Number(quantity.toString()));
    return size(gap) <= absolute + relative * Math.max(size(this), size(other));
  }

  toString(): string {
    return formatScaled(this.decimal);
  }
}
