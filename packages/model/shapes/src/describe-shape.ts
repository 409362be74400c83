import { formatValue } from '@rehearsal/support';
import type { NumberShape, Shape, StringShape } from './shape';

const MOST_VALUES_LISTED = 12;

export function listValues(values: readonly unknown[]): string {
  const listed = values.slice(0, MOST_VALUES_LISTED).map((value) => formatValue(value, 60));
  const more = values.length - listed.length;
  return `${listed.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** The options of a union, through nested ones. Any other shape is its own only option. */
export function optionsOf(shape: Shape, seen = new Set<Shape>()): Shape[] {
  if (seen.has(shape)) return [];
  seen.add(shape);
  if (shape.kind !== 'union') return [shape];
  return shape.options.flatMap((option) => optionsOf(option, seen));
}

/** All the values of an enumeration, or of a union of them. */
export function enumerationOf(shape: Shape): readonly unknown[] | undefined {
  if (shape.values || shape.kind !== 'union') return shape.values;
  const lists = optionsOf(shape).map((option) => (option.kind === 'null' ? [null] : option.values));
  return lists.length > 0 && lists.every((values) => values !== undefined) ? lists.flat() : undefined;
}

/** Such as `an integer`, or `a string or null`. */
export function describeKind(shape: Shape): string {
  switch (shape.kind) {
    case 'union':
      return [...new Set(optionsOf(shape).map(describeKind))].join(' or ') || 'nothing';
    case 'number':
      return shape.integer ? 'an integer' : 'a number';
    default:
      return {
        any: 'anything',
        null: 'null',
        boolean: 'a boolean',
        string: 'a string',
        binary: 'binary data',
        array: 'an array',
        object: 'an object',
      }[shape.kind];
  }
}

const CONSTRAINTS = [
  'format',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'multipleOf',
  'totalDigits',
  'fractionDigits',
] as const;

/** Such as `minimum 1` and `pattern /^\d+$/`. */
export function describeConstraints(shape: Shape): string[] {
  const facets = shape as Partial<Omit<StringShape, 'kind'> & Omit<NumberShape, 'kind'>>;
  const isExcluded = (name: string): boolean | undefined =>
    name === 'minimum' ? facets.minimumExcluded : name === 'maximum' && facets.maximumExcluded;
  return [
    ...CONSTRAINTS.filter((name) => facets[name] !== undefined && facets[name] !== 'string').map(
      (name) => `${name} ${facets[name]}${isExcluded(name) ? ' (excluded)' : ''}`,
    ),
    ...(facets.patterns ?? []).map((pattern) => `pattern /${pattern.source}/`),
  ];
}
