import { exactNumber } from '@rehearsal/support';
import { divideScaled, formatScaled, parseScaled, powerOfTen, type ScaledDecimal } from '../scaled-decimal';
import type { NumberShape } from '../shape';
import type { Site } from './style';
import { textMatching } from './text-matching';

/** The valid multiples of a step, from `first` to `last` times the step; undefined where there is no bound. */
export interface NumberGrid {
  readonly step: ScaledDecimal;
  readonly first: bigint | undefined;
  readonly last: bigint | undefined;
}

function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : greatestCommonDivisor(b, a % b);
}

function stepOf(shape: NumberShape, scale: number): ScaledDecimal {
  const multiple = parseScaled(shape.multipleOf);
  if (multiple === undefined || multiple.units <= 0n) return { units: 1n, scale };
  if (!shape.integer) return multiple;
  return {
    units: multiple.units / greatestCommonDivisor(multiple.units, powerOfTen(multiple.scale)),
    scale: 0,
  };
}

function gridAt(shape: NumberShape, scale: number): NumberGrid {
  const step = stepOf(shape, scale);
  const [minimum, maximum] = [shape.minimum, shape.maximum].map((bound) => {
    const value = parseScaled(bound);
    return value && divideScaled(value, step);
  });
  let first = minimum && minimum.floor + (minimum.exact && !shape.minimumExcluded ? 0n : 1n);
  let last = maximum && maximum.floor - (maximum.exact && shape.maximumExcluded ? 1n : 0n);
  if (shape.totalDigits !== undefined) {
    const widest = (powerOfTen(Math.min(shape.totalDigits, 400)) - 1n) / step.units;
    if (first === undefined || first < -widest) first = -widest;
    if (last === undefined || last > widest) last = widest;
  }
  return { step, first, last };
}

/** The grid with `scale` digits after the point, or else the nearest that has a valid number. */
export function numberGrid(shape: NumberShape, scale: number): NumberGrid | undefined {
  const finestBound = Math.max(
    parseScaled(shape.minimum)?.scale ?? 0,
    parseScaled(shape.maximum)?.scale ?? 0,
  );
  const finest = shape.integer
    ? 0
    : Math.min(shape.fractionDigits ?? Infinity, shape.totalDigits ?? Infinity);
  return [scale, 0, finestBound, finestBound + 1]
    .map((digits) => gridAt(shape, Math.min(digits, finest)))
    .find(({ first, last }) => first === undefined || last === undefined || first <= last);
}

export function clampToGrid({ first, last }: NumberGrid, index: bigint): bigint {
  if (first !== undefined && index < first) return first;
  return last !== undefined && index > last ? last : index;
}

function decoded(shape: NumberShape, value: ScaledDecimal): number | string {
  return shape.precision === 'exact' ? exactNumber(formatScaled(value)) : Number(formatScaled(value));
}

export function numberAt(shape: NumberShape, grid: NumberGrid, index: bigint): number | string {
  return decoded(shape, { units: clampToGrid(grid, index) * grid.step.units, scale: grid.step.scale });
}

/** A number read from text that matches the shape's pattern, on every other attempt; the grid gets the rest. */
export function numberFromPattern(
  shape: NumberShape,
  { choices, attempt }: Site,
): number | string | undefined {
  if (!shape.patterns?.length || attempt % 2 === 0) return undefined;
  const text = textMatching(
    choices.pick(shape.patterns),
    { lengths: [1, 40], varied: false, repeats: [0, 4] },
    choices,
  );
  const value = parseScaled(text);
  return value && decoded(shape, value);
}
