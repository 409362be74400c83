import { resolveLimits, type Limits } from '@rehearsal/core';
import { LimitError, loadDependency, messageOf, ProtocolError } from '@rehearsal/support';
import { numberFrom, withDecimalStrings } from './exact-number';

/** Up to 15 digits with a two-digit exponent always survive a double. */
const MAY_BE_INEXACT = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, depth - 1));
}

/** Like `parseJson`, but a number that no double holds is an `ExactNumber`. */
export function parseExactJson(text: string, maxDepth: number): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The engine quotes the text around the fault, which may be a secret.
    const cause = messageOf(error).replace(/, (\.\.\.)?".*is not valid JSON$/s, '');
    throw new ProtocolError(`The body is not valid JSON: ${cause}.`);
  }
  if (text.length > maxDepth && nestsDeeperThan(value, maxDepth)) {
    throw new LimitError(`The JSON nests more than ${maxDepth} levels deep. Raise limits.maxDepth.`);
  }
  if (!MAY_BE_INEXACT.test(text)) return value;
  return loadDependency<typeof import('lossless-json')>('lossless-json').parse(text, null, {
    parseNumber: numberFrom,
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** A number that no double holds becomes its decimal string. Throws `ProtocolError` or `LimitError`. */
export function parseJson(text: string, limits: Pick<Limits, 'maxDepth'> = resolveLimits()): unknown {
  return withDecimalStrings(parseExactJson(text, limits.maxDepth));
}
