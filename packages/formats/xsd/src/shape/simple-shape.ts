import { isDeepStrictEqual } from 'node:util';
import type { NumberShape, Shape } from '@rehearsal/shapes';
import type { NamespaceScope } from '@rehearsal/xml';
import { memoize } from '../memoize';
import type { Facets, SimpleType, ValueConstraint } from '../schema/components';
import { isSchemaNamespace } from '../schema/namespaces';
import { NUMBER_PRIMITIVES, SMALL_INTEGERS } from '../simple/number-primitives';
import { Invalid, simpleCodec } from '../simple/simple-codec';
import { constrainedValue } from '../value-constraint';

/** The text of a value, if reading that text gives the very same value. */
function faithfulText(type: SimpleType, value: unknown): string | undefined {
  const codec = simpleCodec(type);
  const prefixes = {
    scope: undefined as NamespaceScope | undefined,
    qualify(namespace: string, name: string): string {
      const prefix = namespace === '' ? '' : `${this.scope?.prefix ?? ''}p`;
      if (prefix !== '') this.scope = { prefix, namespace, outer: this.scope };
      return prefix === '' ? name : `${prefix}:${name}`;
    },
  };
  const text = codec.write(value, prefixes);
  if (text instanceof Invalid) return undefined;
  const read = codec.read(text, prefixes.scope);
  const isSame =
    Array.isArray(read) && Array.isArray(value)
      ? isDeepStrictEqual([...(read as unknown[])], [...(value as unknown[])])
      : isDeepStrictEqual(read, value);
  return isSame ? text : undefined;
}

function numberShape(
  builtIn: string,
  { lower, upper, totalDigits, fractionDigits, patterns }: Facets,
): NumberShape {
  const isFloating = builtIn === 'float' || builtIn === 'double';
  return {
    kind: 'number',
    integer: !isFloating && builtIn !== 'decimal',
    precision: isFloating ? builtIn : SMALL_INTEGERS.includes(builtIn) ? 'small' : 'exact',
    minimum: lower?.text,
    minimumExcluded: lower?.excluded,
    maximum: upper?.text,
    maximumExcluded: upper?.excluded,
    totalDigits,
    fractionDigits,
    patterns: patterns.length === 0 ? undefined : patterns.map(({ expression }) => expression),
  };
}

function bareShape(type: SimpleType): Shape {
  const { variety, facets } = type;
  const { minLength, maxLength, whiteSpace, lower, upper } = facets;
  if (variety.kind === 'union') return { kind: 'union', options: variety.members.map(simpleShape) };
  if (variety.kind === 'list')
    return { kind: 'array', items: listItemShape(variety.item), minLength, maxLength };
  const { builtIn } = variety;
  if (builtIn === 'boolean') return { kind: 'boolean' };
  if (builtIn.endsWith('Binary')) return { kind: 'binary', minLength, maxLength };
  if (builtIn in NUMBER_PRIMITIVES) return numberShape(builtIn, facets);
  const plain = { preserve: undefined, replace: 'normalizedString', collapse: 'token' }[whiteSpace];
  return {
    kind: 'string',
    format: ['anySimpleType', 'string', 'normalizedString'].includes(builtIn) ? plain : builtIn,
    minLength,
    maxLength,
    patterns: facets.patterns.length === 0 ? undefined : facets.patterns.map(({ expression }) => expression),
    // A shape has no bounds for dates, so these are what a generator falls back on.
    examples: (lower ?? upper) && [
      ...(simpleCodec(type).primitive?.between?.(lower?.text, upper?.text) ?? []),
      ...[lower, upper].flatMap((bound) => (bound && !bound.excluded ? [bound.text] : [])),
    ],
  };
}

function listItemShape(type: SimpleType): Shape {
  return { ...simpleShape(type), accepts: (value) => /^[^ \t\n\r]+$/.test(faithfulText(type, value) ?? '') };
}

export const simpleShape = memoize((type: SimpleType): Shape => ({
  ...bareShape(type),
  name: type.name && !isSchemaNamespace(type.name.namespace) ? type.name.name : undefined,
  description: type.description,
  values: simpleCodec(type).allowed,
  accepts: (value) => faithfulText(type, value) !== undefined,
}));

export function attributeShape(type: SimpleType, constraint: ValueConstraint | undefined): Shape {
  return constraint?.fixed
    ? { ...simpleShape(type), name: undefined, values: [constrainedValue(type, constraint)] }
    : simpleShape(type);
}

/** An empty element reads as its default, so with one, no value may be written as empty. */
export function textShape(type: SimpleType, constraint: ValueConstraint | undefined): Shape {
  if (constraint === undefined || constraint.fixed || constraint.text === '')
    return attributeShape(type, constraint);
  return { ...simpleShape(type), accepts: (value) => Boolean(faithfulText(type, value)) };
}
