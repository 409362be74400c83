import { problemWith, type Problem } from '../messages/citations';
import type { Message } from '../messages/message';
import { isBrokerEvent } from '../messages/message-facts';
import { formatViolations } from '../validation-error';

/** The replies that break the contract, unless the test asked for that by an invalid request or an injected fault. */
export function invalidReplies(messages: readonly Message[], contract: string): Problem[] {
  const byText = new Map<string, Message[]>();
  for (const reply of messages) {
    const { stream, injected, violations, redactor } = reply;
    const answers = reply.isOfProcedure && !reply.isFromCaller ? reply.opener : reply.answers;
    // The broker tells of the events that break theirs.
    if (answers === undefined || isBrokerEvent(reply) || violations.length === 0) continue;
    if (answers.violations.length + answers.injected.length + injected.length > 0) continue;
    const text = `${stream ? 'A frame of its' : 'Its'} reply to ${answers.operation} breaks ${contract}:\n${formatViolations(violations, redactor)}`;
    if (!byText.get(text)?.push(reply)) byText.set(text, [reply]);
  }
  return [...byText].map(([text, replies]) => problemWith(replies, text));
}
