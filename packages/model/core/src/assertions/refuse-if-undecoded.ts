import { isPlainObject, VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';

const OF_A_STATUS = ['code', 'message', 'details'];

/** Throws if the pattern asks for fields of a procedure's messages, which with no contract are only bytes. */
export function refuseIfUndecoded(messages: readonly Message[], pattern: MessagePattern): void {
  const { body, ...rest } = pattern;
  if (!isPlainObject(body)) return;
  // A failure is read with no contract.
  if (isForReplies(pattern) && 'code' in body && Object.keys(body).every((key) => OF_A_STATUS.includes(key)))
    return;
  const doubtful = messages.filter((one) => matchesPattern(rest, one) && one.isUndescribed);
  if (doubtful.length === 0) return;
  const advice = 'Give their receiver a contract, or narrow the pattern so that it leaves them out.';
  const problem = `These messages may match, but with no contract their bytes have no fields:\n${formatMessages(doubtful)}\n${advice}`;
  throw citing(new VerificationError(problem), doubtful);
}
