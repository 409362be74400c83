import type { Operation } from '@rehearsal/contract';
import { Recording, type Message } from '@rehearsal/core';
import { operationOf } from '@rehearsal/exchange';
import { writeJson } from '@rehearsal/json-schema';
import { RehearsalError, valueAt } from '@rehearsal/support';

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
  return message.kind === 'event' ? undefined : operationOf(message.answers ?? message);
}

/** Whether the body can be given another value. That of an event in XML or in plain text cannot. */
export function isAlterable(message: Message): boolean {
  const { body, kind } = message;
  if (body === undefined) return false;
  if (body.element) return operationFor(message) !== undefined;
  return typeof body.value === 'object' ? !Buffer.isBuffer(body.value) : kind !== 'event';
}

function violationsWith(message: Message, body: unknown): number {
  const operation = operationFor(message);
  const { headers, content, kind } = message;
  const isJson = kind === 'event' || /json/i.test(String(headers['content-type']));
  if (isJson) {
    const raw = Buffer.from(writeJson(body, content.text));
    const plain = { ...headers, 'content-encoding': undefined };
    return Recording.draft({ ...message.toRecord(), headers: plain, raw }).violations.length;
  }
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

/** What the contract's samples have in a field. */
export function sampledValues(message: Message, field: string): unknown[] {
  const operation = operationFor(message);
  if (operation === undefined) return [];
  const isRequest = message.kind === 'request';
  return SAMPLE_SEEDS.map((seed) => {
    const sample = orElse(undefined, () => operation.sample(isRequest ? 'request' : 'response', { seed }));
    return valueAt(isRequest ? operation.codecs.request.partsOf(sample).body : sample, field);
  });
}
