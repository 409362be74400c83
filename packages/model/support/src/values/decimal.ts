const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/** The value 0.`digits` × 10^`exponent`, with no leading or trailing zero in `digits`. */
interface Decimal {
  readonly sign: number;
  readonly digits: string;
  readonly exponent: number;
}

function parseDecimal(text: string): Decimal | undefined {
  const [, sign, whole = '', fraction = '', power = '0'] = DECIMAL.exec(text) ?? [];
  const all = whole + fraction;
  if (all === '') return undefined;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: '', exponent: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const exponent = whole.length - first + Number(power);
  return { sign: sign === '-' ? -1 : 1, digits: all.slice(first, end), exponent };
}

/** Compares exactly: negative, zero or positive, and NaN if either is not a decimal number. */
export function compareDecimals(left: string | number | bigint, right: string | number | bigint): number {
  const a = parseDecimal(String(left));
  const b = parseDecimal(String(right));
  if (a === undefined || b === undefined) return NaN;
  if (a.sign !== b.sign) return a.sign - b.sign;
  if (a.exponent !== b.exponent) return a.sign * (a.exponent - b.exponent);
  if (a.digits === b.digits) return 0;
  return a.digits < b.digits ? -a.sign : a.sign;
}

/** A number if printing it gives the same decimal value, else the text itself. `text` must be a decimal. */
export function exactNumber(text: string): number | string {
  const number = Number(text);
  const alwaysFits = text.length <= 15 && Math.abs(number) >= 1e-300 && Math.abs(number) <= 1e300;
  return alwaysFits || compareDecimals(number, text) === 0 ? number : text;
}

/** Whether `value` is the form that a decimal takes when no number can hold it. */
export function isDecimalString(value: unknown): value is string {
  return (
    typeof value === 'string' &&
    /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(value) &&
    typeof exactNumber(value) === 'string'
  );
}
