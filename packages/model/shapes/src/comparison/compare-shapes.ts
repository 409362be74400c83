import { formatValue } from '@rehearsal/support';
import { fits } from '../checking/fits';
import { describeConstraints, describeKind, enumerationOf, listValues, optionsOf } from '../describe-shape';
import type { ArrayShape, BinaryShape, Shape } from '../shape';
import { below, countGaps, gap, type Gap, type Notation } from './gap';
import { fewNumbersOf, numberGaps } from './number-gaps';
import { objectGaps } from './object-gaps';
import { patternGaps, stringGaps } from './string-gaps';
import { asElementWithText, describeVariant, hasText, mayBeSameVariant } from './variants';
import { findWitness } from './witness';

/** A type that is used in many places has its gaps in each; past this many, the rest would only be noise. */
const MOST_GAPS = 100;
const WITNESS_TRIES = 24;

function lengthsOf({ minLength = 0, maxLength = Infinity }: ArrayShape | BinaryShape): [number, number] {
  return [minLength, maxLength];
}

function isScalar({ kind }: Shape): boolean {
  return kind === 'string' || kind === 'number' || kind === 'boolean' || kind === 'binary';
}

function listedValues(shape: Shape): readonly unknown[] | undefined {
  if (shape.values) return shape.values;
  if (shape.kind === 'null') return [null];
  return shape.kind === 'boolean' ? [false, true] : undefined;
}

class Comparison {
  readonly #results = new Map<Shape, Map<Shape, readonly Gap[]>>();

  constructor(readonly notation: Notation) {}

  readonly compare = (narrow: Shape, wide: Shape): readonly Gap[] => {
    const results = this.#results.get(narrow) ?? new Map<Shape, readonly Gap[]>();
    this.#results.set(narrow, results);
    if (!results.has(wide) && narrow !== wide) {
      // A pair that turns up inside itself adds nothing to what its outer comparison finds.
      results.set(wide, []);
      const gaps = this.#gaps(narrow, wide);
      results.set(wide, (gaps.length > 0 ? gaps : this.#unstatedGaps(narrow, wide)).slice(0, MOST_GAPS));
    }
    return results.get(wide) ?? [];
  };

  #gaps(narrow: Shape, wide: Shape): readonly Gap[] {
    if (wide.kind === 'any' && !wide.values) return [];
    if (this.notation === 'xml' && isScalar(narrow) && hasText(wide))
      return this.compare(asElementWithText(narrow), wide);
    if (this.notation === 'xml' && hasText(narrow) && isScalar(wide))
      return this.compare(narrow, asElementWithText(wide));
    const isListed = optionsOf(wide).some((option) => option.values) || wide.values;
    const values =
      listedValues(narrow) ?? (isListed && narrow.kind === 'number' ? fewNumbersOf(narrow) : undefined);
    if (values) return this.#valueGaps(narrow, values, wide);
    if (narrow.kind === 'union') {
      // An option alone allows more than it does within its union, so only the whole is tried on a union's `accepts`.
      const gaps = optionsOf(narrow).flatMap((option) =>
        wide.kind === 'union' ? this.#gaps(option, wide) : this.compare(option, wide),
      );
      return [...new Map(gaps.map((one) => [JSON.stringify(one), one])).values()];
    }
    if (wide.values) return [gap('other values', `allows only ${listValues(wide.values)}`)];
    return wide.kind === 'union' ? this.#closestOption(narrow, wide) : this.#kindGaps(narrow, wide);
  }

  #valueGaps(narrow: Shape, values: readonly unknown[], wide: Shape): Gap[] {
    const refused = values.filter(
      (value) => fits(narrow, value) && !this.#readingsOf(value).some((one) => fits(wide, one)),
    );
    if (refused.length === 0) return [];
    const allowed = enumerationOf(wide);
    if (allowed) return [gap(listValues(refused), `allows only ${listValues(allowed)}`)];
    return [
      gap(listValues(refused), `requires ${[describeKind(wide), ...describeConstraints(wide)].join(', ')}`),
    ];
  }

  /** What a value could be taken for by a reader that expects another type. */
  #readingsOf(value: unknown): unknown[] {
    if (this.notation === 'json') return [value];
    if (typeof value === 'number' || typeof value === 'boolean') return [value, String(value)];
    if (value === 'true' || value === 'false') return [value, value === 'true'];
    return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? [value, Number(value)] : [value];
  }

  #closestOption(narrow: Shape, wide: Shape): readonly Gap[] {
    const options = optionsOf(wide);
    const ofKind = options.filter(({ kind }) => kind === narrow.kind);
    const alike = ofKind.length === 1 ? ofKind : ofKind.filter((option) => mayBeSameVariant(narrow, option));
    let closest: readonly Gap[] | undefined;
    for (const option of alike.toSorted(
      (a, b) => Number(b.name === narrow.name) - Number(a.name === narrow.name),
    )) {
      const gaps = this.compare(narrow, option);
      if (gaps.length === 0) return gaps;
      const isNamesake = narrow.name !== undefined && alike.some(({ name }) => name === narrow.name);
      if (closest === undefined || (!isNamesake && gaps.length < closest.length)) closest = gaps;
    }
    if (options.some((option) => option.kind !== narrow.kind && this.compare(narrow, option).length === 0))
      return [];
    return (
      closest ?? [
        gap(describeVariant(narrow), ofKind.length > 0 ? 'does not' : `requires ${describeKind(wide)}`),
      ]
    );
  }

  #kindGaps(narrow: Shape, wide: Shape): readonly Gap[] {
    if (narrow.kind === 'object' && wide.kind === 'object')
      return objectGaps(narrow, wide, this.notation, this.compare);
    if (narrow.kind === 'array' && wide.kind === 'array') return this.#arrayGaps(narrow, wide);
    if (narrow.kind === 'string' && wide.kind === 'string') return stringGaps(narrow, wide);
    if (narrow.kind === 'number' && wide.kind === 'number')
      return [...numberGaps(narrow, wide), ...patternGaps(narrow, wide)];
    if (narrow.kind === 'binary' && wide.kind === 'binary')
      return countGaps(lengthsOf(narrow), lengthsOf(wide), 'bytes');
    const readsAsText = this.notation !== 'json' && isScalar(narrow) && wide.kind === 'string';
    if (readsAsText && stringGaps({ kind: 'string', minLength: 1 }, wide).length === 0) return [];
    return [gap(describeKind(narrow), `requires ${describeKind(wide)}`)];
  }

  #arrayGaps(narrow: ArrayShape, wide: ArrayShape): Gap[] {
    const most = narrow.maxLength ?? Infinity;
    const positions = Math.min(most, Math.max(narrow.prefix?.length ?? 0, wide.prefix?.length ?? 0));
    const entryGaps = (index: number): readonly Gap[] =>
      this.compare(narrow.prefix?.[index] ?? narrow.items, wide.prefix?.[index] ?? wide.items);
    return [
      ...countGaps(lengthsOf(narrow), lengthsOf(wide), 'entries'),
      ...(wide.unique && !narrow.unique && most > 1
        ? [gap('equal entries', 'requires them all to differ')]
        : []),
      ...Array.from({ length: positions }, (_, index) => below(`[${index}]`, entryGaps(index))).flat(),
      ...(most > positions ? below('[]', entryGaps(positions)) : []),
    ];
  }

  /** What only `accepts` knows cannot be compared, so values are tried on it. */
  #unstatedGaps(narrow: Shape, wide: Shape): Gap[] {
    const { accepts } = wide;
    if (accepts === undefined || (narrow.kind !== wide.kind && wide.kind !== 'union')) return [];
    const witness = findWitness(narrow, (value) => !this.#readingsOf(value).some(accepts), WITNESS_TRIES);
    return witness ? [gap(formatValue(witness.value, 80))] : [];
  }
}

/** Each way in which `narrow` allows a value that `wide` does not. */
export function compareShapes(narrow: Shape, wide: Shape, notation: Notation = 'json'): readonly Gap[] {
  return new Comparison(notation).compare(narrow, wide);
}
