import type { Direction, Findings } from '@rehearsal/contract';
import { fieldOf, groupOf } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { joinPath } from '@rehearsal/support';
import type { ParameterCodec } from '../parameters/parameter-codec';
import type { ParameterSet } from '../parameters/parameter-set';

/** Most styles write a simple value alike. */
function styleOf({ model: { isJson, style, explode }, outline: { types } }: ParameterCodec): string {
  if (isJson) return 'JSON';
  if (types.has('object') || (types.has('array') && style !== 'simple'))
    return explode ? `${style}, exploded` : style;
  return style === 'label' || style === 'matrix' ? style : 'plain';
}

/** Without the wrapper that keeps samples to what the style can carry. */
function schemaOf(codec: ParameterCodec): Shape {
  const shape = codec.shape();
  return (shape.kind === 'union' && shape.options[0]) || shape;
}

/** A header or a cookie that its receiver does not declare is harmless. A query that is ignored gives other answers. */
function shapeOf({ location, codecs }: ParameterSet, rename: (name: string) => string = String): Shape {
  return {
    kind: 'object',
    content: groupOf(
      codecs.map((codec) => fieldOf(rename(codec.model.name), schemaOf(codec), codec.model.isRequired)),
    ),
    additional: location === 'headers' || location === 'cookies' ? { kind: 'any' } : undefined,
  };
}

/** @param rename Gives a parameter of `actual` the name that it has in `expected`. */
export function compareParameters(
  findings: Findings,
  direction: Direction,
  message: string,
  expected: ParameterSet,
  actual: ParameterSet,
  rename: (name: string) => string = String,
): void {
  const path = joinPath(message, expected.location);
  findings.compare(direction, path, shapeOf(expected), shapeOf(actual, rename), 'text');
  for (const wanted of expected.codecs) {
    const { name } = wanted.model;
    const offered = actual.codecs.find(({ model }) => rename(model.name) === name);
    if (offered) findings.requireSame(joinPath(path, name), 'the style', styleOf(wanted), styleOf(offered));
  }
}
