import { parseMediaType } from '@rehearsal/http';
import { exampleFor, fieldOf, groupOf } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { arrivingExamples, travellingShape, type RoundTrip } from '../messages/travelling-shape';
import type { MediaCodec } from './media-codec';
import { concreteType, type Format } from './media-types';

const FIELDS: Shape = { kind: 'object', content: groupOf([]), additional: { kind: 'any' } };

/** An empty element would be read as text. */
const SOME_CHILD = { ...fieldOf('value', { kind: 'string' }, true), synthetic: true };

/** For a media type that has no schema. */
const UNDESCRIBED: Readonly<Record<Format, Shape>> = {
  json: { kind: 'any' },
  form: FIELDS,
  multipart: FIELDS,
  xml: { kind: 'union', options: [{ kind: 'object', content: groupOf([SOME_CHILD]) }, { kind: 'any' }] },
  text: { kind: 'string' },
  bytes: { kind: 'binary', minLength: 1 },
};

export function usualFormat(codec: MediaCodec): Format {
  return codec.formatFor(concreteType(codec.model.mediaType, undefined, codec.outline));
}

function roundTripOf(codec: MediaCodec): RoundTrip {
  return (value) => {
    const written = codec.write(value);
    const { item, violations } = codec.read(written.bytes, written.contentType);
    return violations.length + written.violations.length === 0 ? item.value : undefined;
  };
}

/** The valid ones. Authors often write a JSON example as a string that holds the JSON. */
export function bodyExamples(codec: MediaCodec): unknown[] {
  const { model, outline, direction } = codec;
  const isJson = usualFormat(codec) === 'json' && !parseMediaType(model.mediaType).type.includes('*');
  const examples = model.examples.map((example) =>
    isJson && typeof example === 'string' && /^\s*[{[]/.test(example) && !outline.types.has('string')
      ? Buffer.from(example)
      : exampleFor(direction, example, outline),
  );
  return arrivingExamples(examples, roundTripOf(codec));
}

/** @param isClosed See `ShapeView`. */
export function bodyShape(codec: MediaCodec, examples: () => readonly unknown[], isClosed = false): Shape {
  const { schema, outline, tools, direction } = codec;
  const format = usualFormat(codec);
  const hasFile = (name: string): boolean =>
    outline.field(name).isBinary || outline.field(name).entry().isBinary;
  const carriesBytes =
    format === 'bytes' || (format === 'multipart' && [...outline.fieldNames].some(hasFile));
  const shape =
    outline.types.size === 0 && (format !== 'json' || schema.nodes.length === 0)
      ? UNDESCRIBED[format]
      : tools.shapeOf(schema, { direction: isClosed ? undefined : direction, carriesBytes, isClosed });
  if (isClosed || (format === 'json' && codec.model.examples.length === 0)) return shape;
  return travellingShape(shape, examples, format === 'json' ? undefined : roundTripOf(codec));
}
