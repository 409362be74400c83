import { checkCount, checkOptionNames, plural, UsageError } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { explainClosest, formatMessages, formatPattern, nearMissOf } from '../patterns/explain';
import { messagesMatching } from '../patterns/choose-messages';
import { checkPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Trace } from '../trace/trace';
import { requireWhole, type PatternAssertion } from './assertion';

/** How many messages must match. Default: at least one. */
export interface MessageCount {
  readonly count?: number | undefined;
  readonly atLeast?: number | undefined;
  readonly atMost?: number | undefined;
}

function boundsOf(wanted: MessageCount): [least: number, most: number] {
  checkOptionNames('toHaveMessage', wanted, ['count', 'atLeast', 'atMost']);
  const { count, atLeast, atMost } = wanted;
  if (count !== undefined && (atLeast ?? atMost) !== undefined) {
    throw new UsageError('Give either count, or atLeast and atMost.');
  }
  if (count !== undefined) return [checkCount('count', count, 0), count];
  const least = checkCount('atLeast', atLeast ?? (atMost === undefined ? 1 : 0), 0);
  if (least === 0 && atMost === undefined) throw new UsageError('atLeast: 0 cannot fail. Give atMost too.');
  return [least, atMost === undefined ? Infinity : checkCount('atMost', atMost, least)];
}

function describeBounds(least: number, most: number): string {
  if (least === most) return plural(least, 'message');
  if (most === Infinity) return `at least ${plural(least, 'message')}`;
  return `${least === 0 ? 'at most' : `${least} to`} ${plural(most, 'message')}`;
}

function explainLeftOut({ era }: Trace, pattern: MessagePattern): string {
  const late = messagesMatching(
    pattern,
    era.strays.map(({ message }) => message),
  );
  if (late.length === 0) return '';
  return `Left out of the trace, since their conversations began before it was reset:\n${formatMessages(late)}`;
}

export function hasMessage(
  trace: Trace,
  pattern: MessagePattern,
  wanted: number | MessageCount = {},
): PatternAssertion {
  const [least, most] = boundsOf(typeof wanted === 'number' ? { count: wanted } : wanted);
  trace.checkAnswerable(checkPattern(pattern));
  const messages = messagesMatching(pattern, trace.messages);
  const pass = messages.length >= least && messages.length <= most;
  if (messages.length < least || (pass && most !== Infinity)) requireWhole(trace);
  const message = (): string => {
    const shown = formatPattern(pattern, trace.redactor);
    const found =
      messages.length === 0 ? 'none did.' : `${messages.length} did:\n${formatMessages(messages)}`;
    const isDefault = least === 1 && most === Infinity;
    if (pass)
      return `Expected ${isDefault ? 'no message' : `other than ${describeBounds(least, most)}`} to match ${shown}, but ${found}`;
    const headline = isDefault
      ? `No message matched ${shown}.`
      : `Expected ${describeBounds(least, most)} to match ${shown}, but ${found}`;
    if (messages.length > most) return headline;
    const reasons = [explainClosest(pattern, trace.messages), explainLeftOut(trace, pattern)];
    return [headline, ...reasons].filter((paragraph) => paragraph !== '').join('\n\n');
  };
  const blamed = (): readonly Message[] => {
    if (messages.length >= least) return pass ? messages : messages.slice(most);
    const nearMiss = nearMissOf(pattern, trace.messages);
    return nearMiss ? [nearMiss] : [];
  };
  // It holds for want of one more match, or else its negation does.
  const awaitsMore = pass ? most !== Infinity : messages.length < least;
  return { pass, message, blamed, patterns: [pattern], open: awaitsMore ? [pattern] : [] };
}
