import { below, type EventWriteOptions, type WireEvent, type WrittenEvent } from '@rehearsal/contract';
import { TOMBSTONE, type Headers, type Violation } from '@rehearsal/core';
import { objectIn } from '@rehearsal/json-schema';
import { checkPartial, sampleShape } from '@rehearsal/shapes';
import { getField, setField } from '@rehearsal/support';
import type { MessageModel } from '../model/models';
import { contradicts } from '../payloads/content-types';
import { unreadable, validateDecoded, type Payload, type ReadPayload } from '../payloads/payload';
import { headerNamed, textAt, withValueAtSteps } from './headers';

// One of a channel's messages, as an event has it: its payload, its headers and its correlation id.

/** Only declared headers are looked at, since brokers and tracing add their own. */
export function headerViolations({ headers: schema }: MessageModel, headers: Headers): readonly Violation[] {
  if (schema === undefined) return [];
  const declared = [...schema.outline.fieldNames].map((name) => [name, headerNamed(headers, name)] as const);
  return below(
    'headers',
    schema.read(Object.fromEntries(declared.filter(([, text]) => text !== undefined))).violations,
  );
}

/** `schemas`, whose messages have no names, describe only payloads. */
function labelViolations({ name, contentType }: MessageModel, event: WireEvent): Violation[] {
  // A schema id says more than a label.
  const label = event.isRegistered ? undefined : event.headers['content-type'];
  if (name === undefined || typeof label !== 'string' || !contradicts(label, contentType)) return [];
  return [{ path: 'headers.content-type', message: `expected "${contentType}", received "${label}"` }];
}

function readPayload(payload: Payload, event: WireEvent): ReadPayload {
  const { isRegistered, value, problem } = event;
  if (!isRegistered || payload.refusal) return payload.read(event);
  if (problem !== undefined) return unreadable(value, problem);
  return { value, isDecoded: false, violations: validateDecoded(payload, value) };
}

export function readMessage(message: MessageModel, event: WireEvent): ReadPayload {
  // It takes a key's value away, whatever message that was.
  if (event.payload === TOMBSTONE) return { value: null, isDecoded: false, violations: [] };
  const read = readPayload(message.payload, event);
  const ofHeaders =
    event.carriesHeaders === false
      ? []
      : [...headerViolations(message, event.headers), ...labelViolations(message, event)];
  const ofKey = event.key && message.recordKey?.violationsOf(event.key);
  const others = ofKey?.length ? [...ofHeaders, ...below('key', ofKey)] : ofHeaders;
  return others.length === 0 ? read : { ...read, violations: [...read.violations, ...others] };
}

/** How many fields of a value the message does not declare. Most schemas are open, so several may allow the value. */
export function strangenessOf({ payload }: MessageModel, value: unknown): number {
  const counts = payload
    .bodyShapes()
    .map((shape) => (shape.kind === 'any' ? 0.5 : checkPartial(shape, value).length));
  return Math.min(...counts);
}

/** The value with the correlation id, if that belongs in the payload and is not there yet. */
export function withCorrelationId(
  { correlationId: location, payload }: MessageModel,
  value: unknown,
  id: string | undefined,
): unknown {
  if (id === undefined || location?.part !== 'payload' || textAt(location, {}, value) !== undefined)
    return value;
  const forms = [id, ...(String(Number(id)) === id ? [Number(id)] : [])].map((one) =>
    withValueAtSteps(value, location.steps, one),
  );
  return forms.find((form) => payload.validate(form).length === 0) ?? forms[0];
}

function addedHeaders(
  message: MessageModel,
  { headers = {}, correlationId, seed }: EventWriteOptions,
): Record<string, string> {
  const { headers: schema, correlationId: location, contentType } = message;
  const added: Record<string, string> = {};
  const isMissing = (name: string): boolean =>
    headerNamed(headers, name) === undefined && headerNamed(added, name) === undefined;
  const [holder, ...rest] = location?.part === 'header' ? location.steps : [];
  const sample = (): unknown => schema && sampleShape(schema.shape(), { seed });
  if (holder !== undefined && correlationId !== undefined && isMissing(holder)) {
    const around = rest.length === 0 ? undefined : getField(sample(), holder);
    setField(
      added,
      holder,
      rest.length === 0 ? correlationId : JSON.stringify(withValueAtSteps(around, rest, correlationId)),
    );
  }
  if (schema === undefined || headerViolations(message, { ...headers, ...added }).length === 0) return added;
  const sampled = objectIn(sample());
  const isEnough = (): boolean =>
    headerViolations(message, { ...headers, ...added }).every(
      ({ path }) => !isMissing(path.slice('headers.'.length)),
    );
  // Beyond those that are plainly required, a choice among schemas may ask for more.
  for (const name of [...schema.outline.required, ...Object.keys(sampled)]) {
    if (!isMissing(name) || isEnough()) continue;
    const isType = contentType !== undefined && /^content[-_]?type$/i.test(name);
    setField(
      added,
      name,
      isType ? contentType : schema.write(getField(sampled, name), schema.outline.field(name)),
    );
  }
  return added;
}

export function writeMessage(
  message: MessageModel,
  value: unknown,
  options: EventWriteOptions,
): WrittenEvent {
  const { name, payload, contentType } = message;
  return {
    message: name,
    payload: options.encode?.(value) ?? payload.write(value, options.original),
    contentType,
    headers: addedHeaders(message, options),
  };
}
