import type { DeclaredMessage } from '@rehearsal/contract';
import { checkPartial, completeValue, type Shape } from '@rehearsal/shapes';
import { getField, isPlainObject } from '@rehearsal/support';
import { hasEnvelopeSchema } from './declared-messages';
import type { Outlet } from './outlets';
import { asValidEnvelope } from './sample-envelope';

/** A sample of an outlet's message, or of the one that the seed picks. */
export function sampleFor({ operation, direction, channel: { messages }, only }: Outlet, seed = 1): unknown {
  const at = only ? messages.indexOf(only) : (seed - 1) % messages.length;
  const sample = operation.sample(direction, { seed: only ? at + 1 : seed });
  const sampled = messages[at];
  return sampled && hasEnvelopeSchema(sampled) && isPlainObject(sample)
    ? asValidEnvelope(sample, sampled)
    : sample;
}

function completed(shape: Shape | undefined, given: unknown): unknown {
  const isCompound = isPlainObject(given) || Array.isArray(given);
  return shape && isCompound ? completeValue(shape, given, { seed: 1 }) : given;
}

function inEnvelope(outlet: Outlet, data: unknown): unknown {
  const sample = sampleFor(outlet);
  if (!isPlainObject(sample)) return data;
  const attributes = Object.entries(sample).filter(([name]) => name !== 'data_base64');
  return { ...Object.fromEntries(attributes), data };
}

/** Most schemas are open, so among the messages that allow a value, the one that declares most of it is meant. */
function distanceOf({ payload }: DeclaredMessage, value: unknown, body: unknown): number {
  const undeclared = payload.bodyShapes().map((shape) => checkPartial(shape, body).length);
  return (payload.validate(value).length > 0 ? 1000 : 0) + Math.min(...undeclared);
}

/** The whole message for a value that may be absent, partial, or only a CloudEvent's data, as its `body` is. */
export function wholeOf(outlet: Outlet, given: unknown, isPartial = false): unknown {
  if (given === undefined) return sampleFor(outlet);
  const { operation, direction, channel, only: named } = outlet;
  const messages = (named ? [named] : channel.messages).filter(({ payload }) => !payload.refusal);
  if (!messages.some(hasEnvelopeSchema) || getField(given, 'specversion') !== undefined)
    return isPartial ? completed((named?.payload ?? operation.codecs[direction]).shape(), given) : given;
  const trials = messages.map((message) => {
    const whole = hasEnvelopeSchema(message) ? inEnvelope({ ...outlet, only: message }, given) : given;
    const value = isPartial ? completed(message.payload.shape(), whole) : whole;
    return { value, distance: distanceOf(message, value, given) };
  });
  return trials.reduce((best, one) => (one.distance < best.distance ? one : best)).value;
}
