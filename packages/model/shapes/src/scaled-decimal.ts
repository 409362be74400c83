/** The number `units` / 10^`scale`, for exact arithmetic on bounds. */
export interface ScaledDecimal {
  readonly units: bigint;
  readonly scale: number;
}

/** Past the range of a double, so that a hostile exponent cannot cost memory. */
const LARGEST_EXPONENT = 400;

export function powerOfTen(exponent: number): bigint {
  return 10n ** BigInt(exponent);
}

/** Undefined for what is not a finite decimal, such as `INF`. The scale is the smallest that holds it. */
export function parseScaled(text: string | undefined): ScaledDecimal | undefined {
  const [, sign = '', whole = '', fraction = '', power = '0'] =
    /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(text ?? '') ?? [];
  if (whole + fraction === '') return undefined;
  let units = BigInt(sign + whole + fraction);
  let scale = fraction.length - Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, Number(power)));
  if (scale < 0) return { units: units * powerOfTen(-scale), scale: 0 };
  for (; scale > 0 && units % 10n === 0n; scale--) units /= 10n;
  return { units, scale };
}

export function formatScaled({ units, scale }: ScaledDecimal): string {
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  const fraction = digits.slice(digits.length - scale).replace(/0+$/, '');
  return `${units < 0n ? '-' : ''}${digits.slice(0, digits.length - scale)}${fraction && `.${fraction}`}`;
}

/** How many whole `step`s fit in `value`, rounded down, and whether nothing is left over. */
export function divideScaled(value: ScaledDecimal, step: ScaledDecimal): { floor: bigint; exact: boolean } {
  const dividend = value.units * powerOfTen(step.scale);
  const divisor = step.units * powerOfTen(value.scale);
  const rest = dividend % divisor;
  return { floor: dividend / divisor - (rest < 0n ? 1n : 0n), exact: rest === 0n };
}

export function isMultipleOf(value: string, step: string): boolean {
  const [dividend, divisor] = [parseScaled(value), parseScaled(step)];
  return !!dividend && !!divisor && divisor.units !== 0n && divideScaled(dividend, divisor).exact;
}
