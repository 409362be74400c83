import { UsageError } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { explainClosest, formatMessages, formatPattern, nearMissOf } from '../patterns/explain';
import { countsMessage, messagesMatching } from '../patterns/choose-messages';
import { checkPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Trace } from '../trace/trace';
import { requireWhole, type PatternAssertion } from './assertion';

function explainMissing(
  trace: Trace,
  patterns: readonly MessagePattern[],
  found: readonly Message[],
): string {
  const missing = patterns[found.length] ?? {};
  const last = found.at(-1);
  const place = `pattern ${found.length + 1} of ${patterns.length}, ${formatPattern(missing, trace.redactor)}`;
  const tooEarly = messagesMatching(missing, trace.messages);
  return [
    `No message${last ? ` after #${last.number}` : ''} matched ${place}.`,
    found.length === 0 ? '' : `Matched so far:\n${formatMessages(found)}`,
    tooEarly.length === 0
      ? explainClosest(missing, trace.messages)
      : `It is matched only earlier, by:\n${formatMessages(tooEarly)}`,
  ]
    .filter((paragraph) => paragraph !== '')
    .join('\n\n');
}

/** Each pattern needs a message of its own, later than the one before. Others may come between. */
export function hasMessagesInOrder(trace: Trace, patterns: readonly MessagePattern[]): PatternAssertion {
  if (patterns.length === 0) throw new UsageError('toHaveMessagesInOrder needs at least one pattern.');
  for (const pattern of patterns) trace.checkAnswerable(checkPattern(pattern));
  const found: Message[] = [];
  for (const message of trace.messages) {
    const next = patterns[found.length];
    if (next === undefined) break;
    if (countsMessage(next, message)) found.push(message);
  }
  if (found.length === patterns.length) {
    return {
      pass: true,
      patterns,
      open: [],
      blamed: () => found,
      message: () =>
        `Expected the messages not to come in this order, but they did:\n${formatMessages(found)}`,
    };
  }
  requireWhole(trace);
  const blamed = (): Message[] => {
    const missing = patterns[found.length] ?? {};
    const nearest = messagesMatching(missing, trace.messages).at(-1) ?? nearMissOf(missing, trace.messages);
    return nearest ? [nearest] : [];
  };
  const open = patterns.slice(found.length, found.length + 1);
  return { pass: false, message: () => explainMissing(trace, patterns, found), blamed, patterns, open };
}
