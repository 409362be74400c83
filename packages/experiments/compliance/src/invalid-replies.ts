import { formatViolations, isBrokerEvent, problemWith, type Message, type Problem } from '@rehearsal/core';

/** The replies that break the contract, unless the test asked for that by an invalid request or an injected fault. */
export function invalidReplies(messages: readonly Message[]): Problem[] {
  const byText = new Map<string, Message[]>();
  for (const reply of messages) {
    const { stream, injected, violations, redactor } = reply;
    const answers = reply.isOfProcedure && !reply.isFromCaller ? reply.opener : reply.answers;
    // The broker tells of the events that break theirs.
    if (answers === undefined || isBrokerEvent(reply) || violations.length === 0) continue;
    if (answers.violations.length + answers.injected.length + injected.length > 0) continue;
    const text = `${stream ? 'A frame of its' : 'Its'} reply to ${answers.operation} breaks the role's contract:\n${formatViolations(violations, redactor)}`;
    byText.set(text, [...(byText.get(text) ?? []), reply]);
  }
  return [...byText].map(([text, replies]) => problemWith(replies, text));
}
