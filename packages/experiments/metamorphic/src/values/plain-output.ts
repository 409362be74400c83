import { types } from 'node:util';
import { carriedValue, isFailureStatus, Item, Message } from '@rehearsal/core';
import { copyValue, getField, isPlainObject, mapFields, UsageError } from '@rehearsal/support';

/** Like `copyValue`, but of maps and sets too, so that a later change to one leaves the other alone. */
export function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (types.isMap(value)) return new Map(copyOf([...value])) as Value;
  if (types.isSet(value)) return new Set(copyOf([...value])) as Value;
  return isPlainObject(value) ? (mapFields(value, copyOf) as Value) : copyValue(value);
}

interface Reply {
  readonly status?: number | undefined;
  readonly body?: Item | undefined;
}

function isReply(value: unknown): value is Reply {
  if (value instanceof Message) return true;
  return typeof getField(value, 'status') === 'number' && getField(value, 'body') instanceof Item;
}

/** Whether it is a REST result or a message that tells of an error. */
export function isErrorReply(value: unknown): boolean {
  return value instanceof Message ? value.failed : isReply(value) && isFailureStatus(value.status);
}

/** The secrets of the client that an output came from. */
export function secretsOf(output: unknown): readonly string[] {
  const part = isReply(output) && !(output instanceof Message) ? output.body : output;
  return part instanceof Item || part instanceof Message ? part.redactor.paths : [];
}

/** An output as plain data. A reply stands for its body, since its headers differ from one call to the next. */
export function plainOutput(output: unknown): unknown {
  if (typeof output !== 'object' || output === null) return output;
  if (output instanceof Item) return output.value;
  if (output instanceof Message && !output.failed) return carriedValue(output);
  if (isReply(output))
    return isErrorReply(output) ? { status: output.status, body: output.body?.value } : output.body?.value;
  if (types.isDate(output)) return output.toJSON();
  if (types.isUint8Array(output)) return Buffer.from(output);
  if (types.isMap(output)) return mapFields(Object.fromEntries(output as Map<string, unknown>), plainOutput);
  if (Array.isArray(output) || types.isSet(output)) return [...(output as unknown[])].map(plainOutput);
  if (isPlainObject(output) || Object.keys(output).length > 0) return mapFields(output, plainOutput);
  if (Symbol.asyncIterator in output)
    throw new UsageError(
      'An output holds a stream that nobody has read. Return a list of its messages instead.',
    );
  throw new UsageError(
    `An output holds a ${output.constructor.name}, which has no fields to compare. Return its data instead.`,
  );
}
