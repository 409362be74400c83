import { compareDecimals } from '@rehearsal/support';
import { numberAt, numberGrid } from '../generation/number-grid';
import { isMultipleOf, parseScaled } from '../scaled-decimal';
import type { NumberShape } from '../shape';
import { gap, type Gap } from './gap';

interface Bound {
  readonly value: string;
  readonly excluded: boolean;
}

function fractionDigitsOf(shape: NumberShape): number {
  if (shape.integer) return 0;
  return Math.min(
    shape.fractionDigits ?? Infinity,
    shape.totalDigits ?? Infinity,
    parseScaled(shape.multipleOf)?.scale ?? Infinity,
  );
}

function statedBound(shape: NumberShape, side: 'minimum' | 'maximum'): Bound | undefined {
  const value = shape[side];
  return parseScaled(value) && { value: value as string, excluded: shape[`${side}Excluded`] ?? false };
}

/** The bound that holds in effect: an integer above 0 is at least 1, and three digits are at most 999. */
function boundOf(shape: NumberShape, side: 'minimum' | 'maximum'): Bound | undefined {
  const stated = statedBound(shape, side);
  const scale = fractionDigitsOf(shape);
  if (scale === Infinity) return stated;
  const { totalDigits, ...unlimited } = shape;
  const grid = numberGrid(unlimited, Math.min(scale, 400));
  const index = side === 'minimum' ? grid?.first : grid?.last;
  const reached =
    grid && index !== undefined ? String(numberAt({ ...shape, precision: 'exact' }, grid, index)) : undefined;
  const nines =
    totalDigits === undefined
      ? undefined
      : `${side === 'minimum' ? '-' : ''}${'9'.repeat(Math.min(totalDigits, 400))}`;
  const ascending = [reached, nines].filter((value) => value !== undefined).sort(compareDecimals);
  const value = side === 'minimum' ? ascending.at(-1) : ascending[0];
  return value === undefined ? undefined : { value, excluded: false };
}

function boundGaps(narrow: NumberShape, wide: NumberShape, side: 'minimum' | 'maximum'): Gap[] {
  const [reached, limit] = [boundOf(narrow, side), statedBound(wide, side)];
  if (limit === undefined) return [];
  const order = reached ? compareDecimals(reached.value, limit.value) * (side === 'minimum' ? -1 : 1) : 1;
  if (order < 0 || (order === 0 && (reached?.excluded || !limit.excluded))) return [];
  const [towards, within, strictly, any] =
    side === 'minimum'
      ? ['down to', 'at least', 'more than', 'low']
      : ['up to', 'at most', 'less than', 'high'];
  const allows = reached ? `numbers ${towards} ${reached.value}` : `numbers however ${any}`;
  return [gap(allows, `requires ${limit.excluded ? strictly : within} ${limit.value}`)];
}

function totalDigitsOf(shape: NumberShape): number {
  const wholeDigits = [boundOf(shape, 'minimum'), boundOf(shape, 'maximum')].map((bound) => {
    const decimal = parseScaled(bound?.value);
    return decimal ? Math.max(0, String(decimal.units).replace('-', '').length - decimal.scale) : Infinity;
  });
  return Math.min(shape.totalDigits ?? Infinity, Math.max(...wholeDigits) + fractionDigitsOf(shape));
}

function digitGaps(digits: number, most: number | undefined, unit: string): Gap[] {
  if (most === undefined || digits <= most) return [];
  return [gap(`${digits === Infinity ? 'any number of' : digits} ${unit}`, `allows at most ${most}`)];
}

/** Every number of an integer shape with few of them; undefined for any other. */
export function fewNumbersOf(shape: NumberShape): unknown[] | undefined {
  const grid = shape.integer ? numberGrid(shape, 0) : undefined;
  const { first, last } = grid ?? {};
  if (!grid || first === undefined || last === undefined || last - first > 100n) return undefined;
  return Array.from({ length: Number(last - first) + 1 }, (_, offset) =>
    numberAt(shape, grid, first + BigInt(offset)),
  );
}

export function numberGaps(narrow: NumberShape, wide: NumberShape): Gap[] {
  const scale = fractionDigitsOf(narrow);
  if (wide.integer && scale > 0) return [gap('a fraction', 'requires an integer')];
  const isFloating = ({ precision }: NumberShape): boolean => precision === 'float' || precision === 'double';
  if (isFloating(narrow) && !isFloating(wide))
    return [gap(`a ${narrow.precision}, such as 1E3`, 'requires a decimal')];
  if (narrow.precision === 'double' && wide.precision === 'float')
    return [gap('a double', 'holds only a float')];

  const step = narrow.multipleOf ?? (scale === Infinity ? undefined : `1e-${scale}`);
  const isOffStep =
    wide.multipleOf !== undefined && !(step !== undefined && isMultipleOf(step, wide.multipleOf));
  return [
    ...boundGaps(narrow, wide, 'minimum'),
    ...boundGaps(narrow, wide, 'maximum'),
    ...digitGaps(totalDigitsOf(narrow), wide.totalDigits, 'digits'),
    ...digitGaps(scale, wide.fractionDigits, 'digits after the point'),
    ...(isOffStep ? [gap('other numbers', `requires a multiple of ${wide.multipleOf}`)] : []),
  ];
}
