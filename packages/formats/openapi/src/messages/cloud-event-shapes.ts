import { isStructuredCloudEvent } from '@rehearsal/http';
import { fieldsIn, type Shape } from '@rehearsal/shapes';
import { bodyShape } from '../bodies/body-shape';
import type { BodyCodec } from '../bodies/body-codec';
import type { MediaCodec } from '../bodies/media-codec';

const ANYTHING: Shape = { kind: 'any' };

/** One form that a body may have, as a message shows it. */
export interface BodyForm {
  /** For a structured CloudEvent, that of its data. */
  readonly shape: Shape;
  /** Set for a structured CloudEvent: the types that it may have, or `any`. */
  readonly types?: readonly unknown[] | 'any';
}

function optionsOf(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options.flatMap(optionsOf) : [shape];
}

function fieldIn(shape: Shape, name: string): Shape | undefined {
  return shape.kind === 'object'
    ? fieldsIn(shape.content).find((one) => one.name === name)?.shape
    : undefined;
}

/** The values that a string may have, if they are listed. */
export function typesIn(shape: Shape = ANYTHING): readonly unknown[] | 'any' {
  const listed = optionsOf(shape).map(({ values }) => values);
  return shape.values ?? (listed.every((values) => values !== undefined) ? listed.flat() : 'any');
}

function formsIn(codec: MediaCodec, needsMediaType: boolean): BodyForm[] {
  const whole = bodyShape(codec, () => [], true);
  const isMarked = isStructuredCloudEvent({ 'content-type': codec.range }) && codec.range.endsWith('json');
  const isEnvelope = (shape: Shape): boolean =>
    isMarked || (!needsMediaType && ['specversion', 'type'].every((name) => fieldIn(shape, name)));
  const options = optionsOf(whole);
  if (!options.some(isEnvelope)) return [{ shape: whole }];
  return options.map((shape) => {
    if (!isEnvelope(shape)) return { shape };
    const data = fieldIn(shape, 'data_base64') ? undefined : fieldIn(shape, 'data');
    return { shape: data ?? ANYTHING, types: typesIn(fieldIn(shape, 'type')) };
  });
}

/** @param needsMediaType Whether only its media type makes a body an envelope. */
export function formsOf(body: BodyCodec, needsMediaType = false): BodyForm[] {
  const forms = body.media.flatMap((codec) => formsIn(codec, needsMediaType));
  return forms.length === 0 ? [{ shape: body.closedShape() }] : forms;
}

/** What a pattern's body is checked against. */
export function shapeOfForms(forms: readonly BodyForm[]): Shape {
  const [only, other] = forms;
  return only && !other ? only.shape : { kind: 'union', options: forms.map(({ shape }) => shape) };
}
