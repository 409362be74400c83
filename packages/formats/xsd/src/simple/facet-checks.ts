import { isDeepStrictEqual } from 'node:util';
import { formatValue, nearName, plural } from '@rehearsal/support';
import type { Bound, Facets } from '../schema/components';
import { countDigits } from './number-primitives';
import type { Primitive } from './primitive';

/** Gives what is wrong with a value, whose text is at hand too. */
export type FacetCheck = (value: unknown, text: string) => string | undefined;

const MOST_LISTED = 12;

export function sameValue(left: unknown, right: unknown, primitive: Primitive | undefined): boolean {
  return left === right || primitive?.compare?.(left, right) === 0 || isDeepStrictEqual(left, right);
}

function sizeOf(value: unknown): [number, string] {
  if (typeof value !== 'string') return [(value as unknown[]).length, Array.isArray(value) ? 'item' : 'byte'];
  return [value.length - (value.match(/[\uDC00-\uDFFF]/g)?.length ?? 0), 'character'];
}

function lengthCheck({ minLength = 0, maxLength = Infinity }: Facets): FacetCheck {
  return (value) => {
    const [size, unit] = sizeOf(value);
    if (!(size < minLength || size > maxLength)) return undefined;
    const side = minLength === maxLength ? 'exactly' : size < minLength ? 'at least' : 'at most';
    return `must have ${side} ${plural(size < minLength ? minLength : maxLength, unit)}, but has ${size}`;
  };
}

function boundCheck(bound: Bound | undefined, side: 1 | -1, primitive: Primitive | undefined): FacetCheck[] {
  // An integer's bound is sometimes written "0.0".
  const limit =
    bound &&
    (primitive?.parse(bound.text, undefined) ?? primitive?.parse(bound.text.replace(/\.0*$/, ''), undefined));
  if (bound === undefined || limit === undefined || primitive?.compare === undefined) return [];
  const [inclusive, exclusive] = side === 1 ? ['at least', 'more than'] : ['at most', 'less than'];
  const demand = `must be ${bound.excluded ? exclusive : inclusive} ${bound.text}`;
  return [
    (value) => {
      const margin = side * (primitive.compare?.(value, limit) ?? NaN);
      return margin > 0 || (margin === 0 && !bound.excluded)
        ? undefined
        : `${demand}, but got ${formatValue(value)}`;
    },
  ];
}

function digitCheck(part: 'total' | 'fraction', most: number | undefined): FacetCheck[] {
  if (most === undefined) return [];
  const demand = `must have at most ${plural(most, 'digit')}${part === 'fraction' ? ' after the point' : ''}`;
  return [
    (value, text) =>
      countDigits(text)[part] > most ? `${demand}, but got ${formatValue(value)}` : undefined,
  ];
}

function enumerationCheck(allowed: readonly unknown[], primitive: Primitive | undefined): FacetCheck {
  const exact = new Set(allowed);
  return (value) => {
    if (exact.has(value) || allowed.some((entry) => sameValue(entry, value, primitive))) return undefined;
    const listed = allowed.slice(0, MOST_LISTED).map((entry) => formatValue(entry));
    const more = allowed.length > MOST_LISTED ? ` and ${allowed.length - MOST_LISTED} more` : '';
    const near =
      typeof value === 'string' &&
      nearName(
        value,
        allowed.filter((entry) => typeof entry === 'string'),
      );
    return `must be one of ${listed.join(', ')}${more}, but got ${formatValue(value)}${near ? `. Did you mean "${near}"?` : ''}`;
  };
}

/** @param allowed The values of the enumeration, if there is one. */
export function facetChecks(
  facets: Facets,
  allowed: readonly unknown[] | undefined,
  primitive: Primitive | undefined,
): FacetCheck[] {
  const hasLength = facets.minLength !== undefined || facets.maxLength !== undefined;
  return [
    ...(allowed ? [enumerationCheck(allowed, primitive)] : []),
    ...(hasLength ? [lengthCheck(facets)] : []),
    ...boundCheck(facets.lower, 1, primitive),
    ...boundCheck(facets.upper, -1, primitive),
    ...digitCheck('total', facets.totalDigits),
    ...digitCheck('fraction', facets.fractionDigits),
    ...facets.patterns.map(
      ({ written, expression }): FacetCheck =>
        (_, text) =>
          expression.test(text)
            ? undefined
            : `must match the pattern ${written}, but got ${formatValue(text)}`,
    ),
  ];
}
