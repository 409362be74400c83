import { checkPattern, isFailureStatus, isForReplies, type MessagePattern } from '@rehearsal/core';
import { isAsymmetricMatcher, isPlainObject } from '@rehearsal/support';
import { types } from 'node:util';

/** What a task is mapped to: the names that it goes by, and what else its message must match. */
export interface TaskMapping {
  readonly names: readonly string[];
  readonly pattern?: MessagePattern | undefined;
}

/** An operation's name is matched as loosely as a task's own, so it is taken out of the pattern. */
export function readTaskMapping(given: string | MessagePattern): TaskMapping {
  if (typeof given === 'string') return { names: [given] };
  const { operation, ...pattern } = checkPattern(given);
  return typeof operation === 'string' ? { names: [operation], pattern } : { names: [], pattern: given };
}

/** The pattern of a task that is a reply need not say so itself. */
export function forReplies(pattern: MessagePattern): MessagePattern {
  return isForReplies(pattern) ? pattern : { ...pattern, answers: {} };
}

/** Undefined unless the pattern asks for replies. */
export function replyKindOf(pattern: MessagePattern): 'response' | 'fault' | 'reply' | undefined {
  if (!isForReplies(pattern)) return undefined;
  const { kind, failed, status } = pattern;
  if (typeof status === 'number') return isFailureStatus(status) ? 'fault' : 'response';
  if (kind === 'fault' || failed === true) return 'fault';
  return failed === false ? 'response' : 'reply';
}

/** The values that a part of a pattern spells out, without its tests. */
export function statedValues(expected: unknown): unknown {
  if (typeof expected === 'function' || types.isRegExp(expected) || isAsymmetricMatcher(expected))
    return undefined;
  if (Array.isArray(expected)) return expected.map(statedValues);
  if (!isPlainObject(expected)) return expected;
  const fields = Object.entries(expected).map(([name, value]) => [name, statedValues(value)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
