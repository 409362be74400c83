/** One way in which a narrow shape is not within a wide one: the first `allows` something, `but` the second objects. */
export interface Gap {
  /** With `[]` for any entry of an array, and `*` for any unnamed field. */
  readonly path: string;
  /** Such as `it to be absent`. */
  readonly allows: string;
  /** Such as `requires it`. */
  readonly but: string;
}

/** How values travel. In `xml` and `text` a number is also a string; in `xml`, order and namespaces count. */
export type Notation = 'json' | 'text' | 'xml';

export function gap(allows: string, but = 'does not'): Gap {
  return { path: '', allows, but };
}

export function below(step: string, gaps: readonly Gap[]): Gap[] {
  return gaps.map((inner) => ({
    ...inner,
    path: `${step}${/^(\[|$)/.test(inner.path) ? '' : '.'}${inner.path}`,
  }));
}

/** Compares two ranges of counts, of `unit` (in the plural). */
export function countGaps(
  narrow: readonly [number, number],
  wide: readonly [number, number],
  unit: string,
): Gap[] {
  const count = (amount: number): string =>
    `${amount} ${amount === 1 ? unit.replace(/ies$/, 'ys').slice(0, -1) : unit}`;
  const most = narrow[1] === Infinity ? `any number of ${unit}` : count(narrow[1]);
  return [
    ...(narrow[0] < wide[0] ? [gap(count(narrow[0]), `requires at least ${wide[0]}`)] : []),
    ...(narrow[1] > wide[1] ? [gap(most, `allows at most ${wide[1]}`)] : []),
  ];
}
