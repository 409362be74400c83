import { isDeepStrictEqual } from 'node:util';
import { declarationsOf } from '@rehearsal/brokers';
import type { Direction, Operation } from '@rehearsal/contract';
import { isBrokerEvent, Recording, type Message } from '@rehearsal/core';
import { inEnvelopeOf, operationOf } from '@rehearsal/exchange';
import { writeJson } from '@rehearsal/json-schema';
import { getField, RehearsalError, valueAt } from '@rehearsal/support';

const SAMPLE_SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

/** What a contract cannot write or sample gives no mutant, and must not fail the test that is being watched. */
function orElse<Value>(fallback: Value, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    if (error instanceof RehearsalError) return fallback;
    throw error;
  }
}

function operationFor(message: Message): Operation | undefined {
  return isBrokerEvent(message) ? undefined : operationOf(message.opener);
}

function directionOf({ isFromCaller }: Message): Direction {
  return isFromCaller ? 'request' : 'response';
}

/** Whether the body can be given another value. That of an event in XML or in plain text cannot. */
export function isAlterable(message: Message): boolean {
  const { body, kind } = message;
  if (body === undefined) return false;
  if (body.element) return operationFor(message) !== undefined;
  return typeof body.value === 'object' ? !Buffer.isBuffer(body.value) : kind !== 'event';
}

/** The message as it would be read, had its sender written this body as JSON. */
function asJson(message: Message, body: unknown): Message {
  const raw = Buffer.from(writeJson(inEnvelopeOf(message, body), message.content.text));
  const headers = { ...message.headers, 'content-encoding': undefined };
  return Recording.draft({ ...message.toRecord(), headers, raw });
}

/** An event need not state its media type, and its contract may read its bytes in another way, as with Avro. */
function isJson(message: Message): boolean {
  const { kind, headers, body } = message;
  if (kind !== 'event') return /json/i.test(String(headers['content-type']));
  const again = asJson(message, body?.value);
  return (
    again.violations.length <= message.violations.length && isDeepStrictEqual(again.body?.value, body?.value)
  );
}

function violationsWith(message: Message, body: unknown): number {
  const operation = operationFor(message);
  if (operation?.wire.framed) return operation.validate(directionOf(message), body).length;
  if (isJson(message)) return asJson(message, body).violations.length;
  const { headers, content, kind } = message;
  if (kind === 'event')
    return declarationsOf(message).flatMap(({ operation, direction }) => operation.validate(direction, body))
      .length;
  if (operation === undefined) return 0;
  if (kind !== 'request') return operation.validate('response', body).length;
  const { request } = operation.codecs;
  const parts = request.partsOf(operation.wire.requestValue(content, headers));
  return operation.validate('request', request.fromParts({ ...parts, body })).length;
}

/** Whether the message with this body would break its contract or schema no more than it does now. */
export function isWithinContract(message: Message, body: unknown): boolean {
  return orElse(false, () => violationsWith(message, body) <= message.violations.length);
}

/** Two values may have one binary form, as two names of one number in an enumeration do, or two close numbers as floats. */
export function showsOnTheWire(message: Message, body: unknown): boolean {
  const framed = operationFor(message)?.wire.framed;
  if (framed === undefined) return true;
  const direction = directionOf(message);
  const received = (value: unknown): unknown =>
    framed.readFrame(direction, framed.writeFrame(direction, value, { validate: false })).body?.value;
  return orElse(false, () => !isDeepStrictEqual(received(body), received(message.body?.value)));
}

function sampledBodies(operation: Operation, direction: Direction): unknown[] {
  return SAMPLE_SEEDS.map((seed) => {
    const sample = orElse(undefined, () => operation.sample(direction, { seed }));
    return direction === 'request' ? operation.codecs.request.partsOf(sample).body : sample;
  });
}

/** What the samples of its contracts and schemas have in a field. */
export function sampledValues(message: Message, field: string): unknown[] {
  const called = operationFor(message);
  const bodies = called
    ? sampledBodies(called, directionOf(message))
    : declarationsOf(message).flatMap(({ operation, direction }) => sampledBodies(operation, direction));
  // A contract may describe a CloudEvent's envelope, of which the body is only the data.
  return bodies.map((body) =>
    valueAt(getField(body, 'specversion') === undefined ? body : getField(body, 'data'), field),
  );
}
