import type { Arbitrary } from 'fast-check';
import type { Operation } from '@rehearsal/contract';
import { Trace } from '@rehearsal/core';
import { formatValue } from '@rehearsal/support';
import { sentInput } from '../messages/sent-input';
import type { AnyDefinition } from '../relation-definition';
import { fingerprint } from '../values/outline';
import { misuse } from './plan';

function inputsIn(trace: Trace): unknown[] {
  const inputs = trace.messages.filter((message) => message.opener === message).map(sentInput);
  return [...new Map(inputs.map((input) => [fingerprint(input), input])).values()];
}

export async function readInputs(definition: AnyDefinition): Promise<unknown[] | Arbitrary<unknown>> {
  const source: unknown = await (typeof definition.source === 'function'
    ? definition.source()
    : definition.source);
  if (Array.isArray(source)) return source as unknown[];
  if (source instanceof Trace) return inputsIn(source as Trace);
  // By their members, since the user's fast-check may be another copy than ours.
  const { arbitrary, generate } = (source ?? {}) as Record<string, unknown>;
  if (typeof arbitrary === 'function') return (source as Operation).arbitrary('request');
  if (typeof generate === 'function') return source as Arbitrary<unknown>;
  throw misuse(
    definition,
    `source takes an arbitrary, a list, a contract's operation or a trace, not ${formatValue(source, 80)}.`,
  );
}
