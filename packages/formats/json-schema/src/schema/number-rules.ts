import { compareDecimals } from '@rehearsal/support';
import { textIn } from '../references/nodes';
import type { Schema } from './schema';

export interface Bound {
  readonly value: string;
  readonly isExcluded: boolean;
}

/** As decimal strings, so that they can be applied exactly. */
export interface NumberRules {
  readonly minimum: Bound | undefined;
  readonly maximum: Bound | undefined;
  readonly multiplesOf: readonly string[];
}

const FORMAT_RANGES = new Map<unknown, readonly string[]>(
  [8n, 16n, 32n, 64n].flatMap((bits) => [
    [`int${bits}`, [-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n].map(String)],
    [`uint${bits}`, ['0', String(2n ** bits - 1n)]],
  ]),
);

/** Beyond this, a hostile exponent would cost more than the check is worth. */
const LARGEST_SHIFT = 2000;

function decimalsIn(node: unknown): string[] {
  const text = textIn(node);
  return text !== undefined && compareDecimals(text, text) === 0 ? [text] : [];
}

/** The tightest bound. `exclusiveMinimum` is a flag in draft 4, and a bound of its own since. */
function boundOf(schema: Schema, inclusive: string, exclusive: string, inwards: 1 | -1): Bound | undefined {
  const bounds = schema.parts.flatMap((part) => [
    ...decimalsIn(part[inclusive]).map((value) => ({ value, isExcluded: part[exclusive] === true })),
    ...decimalsIn(part[exclusive]).map((value) => ({ value, isExcluded: true })),
    ...decimalsIn(FORMAT_RANGES.get(part.format)?.[inwards === 1 ? 0 : 1]).map((value) => ({
      value,
      isExcluded: false,
    })),
  ]);
  return bounds.sort(
    (left, right) =>
      inwards * compareDecimals(right.value, left.value) || +right.isExcluded - +left.isExcluded,
  )[0];
}

export function numberRulesOf(schema: Schema): NumberRules {
  return {
    minimum: boundOf(schema, 'minimum', 'exclusiveMinimum', 1),
    maximum: boundOf(schema, 'maximum', 'exclusiveMaximum', -1),
    multiplesOf: schema
      .all('multipleOf')
      .flatMap(decimalsIn)
      .filter((step) => Number(step) > 0),
  };
}

function scaled(text: string): { digits: bigint; exponent: number } {
  const [mantissa = '', power = '0'] = text.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** In decimal arithmetic, where 19.99 is a multiple of 0.01. */
export function isMultiple(text: string, step: string): boolean {
  const value = scaled(text);
  const unit = scaled(step);
  const shift = value.exponent - unit.exponent;
  const factor = 10n ** BigInt(Math.min(Math.abs(shift), LARGEST_SHIFT));
  return (shift >= 0 ? (value.digits * factor) % unit.digits : value.digits % (unit.digits * factor)) === 0n;
}

function breaks(text: string, bound: Bound, outwards: 1 | -1): boolean {
  const apart = Number(text) - Number(bound.value) || compareDecimals(text, bound.value);
  return apart * outwards > 0 || (apart === 0 && bound.isExcluded);
}

/** What the number should have been, for each rule that it breaks. */
export function brokenNumberRules(text: string, { minimum, maximum, multiplesOf }: NumberRules): string[] {
  const broken = multiplesOf.filter((step) => !isMultiple(text, step)).map((step) => `a multiple of ${step}`);
  if (minimum && breaks(text, minimum, -1))
    broken.push(`${minimum.isExcluded ? 'more than' : 'at least'} ${minimum.value}`);
  if (maximum && breaks(text, maximum, 1))
    broken.push(`${maximum.isExcluded ? 'less than' : 'at most'} ${maximum.value}`);
  return broken;
}
