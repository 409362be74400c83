import { compareDecimals, exactNumber } from '@rehearsal/support';
import type { Primitive } from './primitive';

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
const FLOATING = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const SPECIAL = new Map([
  ['INF', Infinity],
  ['-INF', -Infinity],
  ['NaN', NaN],
]);

/** `xs:decimal` has no exponent, which JavaScript uses from 1e21 and below 1e-6. */
function withoutExponent(text: string): string {
  const [, sign, first = '', rest = '', power] = /^(-?)(\d)(?:\.(\d+))?e([+-]\d{1,3})$/.exec(text) ?? [];
  if (sign === undefined) return text;
  const digits = first + rest;
  const point = Number(power) + 1;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  return (
    sign +
    (point >= digits.length ? digits.padEnd(point, '0') : `${digits.slice(0, point)}.${digits.slice(point)}`)
  );
}

function parseExact(text: string): number | string {
  const value = exactNumber(text);
  if (typeof value === 'number') return value === 0 ? 0 : value;
  return value
    .replace(/^(?:\+|(-))?0*(?=\d)|^\+/, '$1')
    .replace(/^(-?)\./, '$10.')
    .replace(/\.$/, '');
}

function compare(left: unknown, right: unknown): number {
  if (typeof left === 'number' && typeof right === 'number') return left === right ? 0 : left - right;
  return compareDecimals(String(left), String(right));
}

function respell(text: string): string[] {
  const [, sign, whole, fraction = ''] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole === undefined) return [];
  const spellings: string[] = [];
  for (let leading = 0; leading <= 20; leading++) {
    for (let trailing = 0; trailing <= 10; trailing++) {
      const decimals = fraction + '0'.repeat(trailing);
      const digits = `${'0'.repeat(leading)}${whole}${decimals === '' ? '' : `.${decimals}`}`;
      spellings.push(...(sign === '' ? [digits, `+${digits}`] : [`-${digits}`]));
    }
  }
  return spellings;
}

function exact(expected: string, form: RegExp, takesText: boolean): Primitive {
  return {
    expected,
    parse: (text) => (form.test(text) ? parseExact(text) : undefined),
    print(value) {
      if (typeof value === 'bigint' || Number.isSafeInteger(value)) return String(value);
      const isNumeric = typeof value === 'number' || (takesText && typeof value === 'string');
      return isNumeric ? withoutExponent(String(value)) : undefined;
    },
    compare,
    canonical: (value) => withoutExponent(String(value)).replace(/(\.\d*[1-9])0+$|\.0+$/, '$1'),
    respell,
  };
}

const floating: Primitive = {
  expected: 'a number',
  parse: (text) => (FLOATING.test(text) ? Number(text) : SPECIAL.get(text)),
  print(value) {
    if (typeof value !== 'number') return typeof value === 'bigint' ? String(value) : undefined;
    return Object.is(value, -0) ? '-0' : String(value).replace('Infinity', 'INF');
  },
  compare,
  respell,
};

export const SMALL_INTEGERS = ['int', 'short', 'byte', 'unsignedInt', 'unsignedShort', 'unsignedByte'];
const LARGE_INTEGERS = [
  'integer',
  'long',
  'unsignedLong',
  'positiveInteger',
  'negativeInteger',
  'nonPositiveInteger',
  'nonNegativeInteger',
];

export const NUMBER_PRIMITIVES: Readonly<Record<string, Primitive>> = {
  ...Object.fromEntries(SMALL_INTEGERS.map((name) => [name, exact('an integer', INTEGER, false)])),
  ...Object.fromEntries(LARGE_INTEGERS.map((name) => [name, exact('an integer', INTEGER, true)])),
  decimal: exact('a decimal number', DECIMAL, true),
  float: floating,
  double: floating,
};

/** How many digits a decimal has, in all and after the point, not counting zeros that change nothing. */
export function countDigits(text: string): { total: number; fraction: number } {
  const [whole = '', decimals = ''] = text.replace(/^[+-]?0*/, '').split('.');
  let fraction = decimals.length;
  while (decimals[fraction - 1] === '0') fraction--;
  return { total: whole.length + fraction, fraction };
}
