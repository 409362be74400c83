import { VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import { Item } from '../messages/item';
import { holdsJsonLines, jsonLinesIn } from '../messages/json-lines';
import type { Message, MessageRecord } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { isForFrames, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { Recording } from '../trace/recording';

function hasMatchingLine(message: Message, pattern: MessagePattern): boolean {
  const { from, to, fromService, toService, mocked, opener, content } = message;
  const head: MessageRecord = isForFrames(pattern)
    ? { kind: 'event', from, to, fromService, toService, mocked, stream: opener }
    : message.toRecord();
  return jsonLinesIn(content.text ?? message.raw.toString()).some((value) =>
    matchesPattern(
      pattern,
      Recording.draft({ ...head, content: { ...content, body: Item.fromValue(value) } }),
    ),
  );
}

/** Throws if the pattern misses a body of JSON lines only because it speaks of one line. */
export function refuseIfInALine(messages: readonly Message[], pattern: MessagePattern): void {
  if (pattern.body === undefined) return;
  const missed = messages.filter(
    (one) => holdsJsonLines(one.headers) && !matchesPattern(pattern, one) && hasMatchingLine(one, pattern),
  );
  if (missed.length === 0) return;
  const problem = `A line of these bodies matches, though a pattern sees each body as one text:\n${formatMessages(missed)}`;
  throw citing(new VerificationError(problem), missed);
}
