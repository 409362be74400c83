import { VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';

const AT_THE_BROKER = ['delivered', 'acknowledged', 'rejected', 'aborted'];

/** Throws if a record may have the pattern's offset. The broker does not tell it to a producer that asks for no answer. */
export function refuseIfUnplaced(messages: readonly Message[], pattern: MessagePattern): void {
  const { offset, ...rest } = pattern;
  if (offset === undefined) return;
  const unplaced = messages.filter(
    (one) =>
      one.offset === undefined &&
      one.partition !== undefined &&
      AT_THE_BROKER.includes(one.outcome) &&
      matchesPattern(rest, one),
  );
  if (unplaced.length === 0) return;
  const problem = `These records may match, but the broker has not said what their offsets are:\n${formatMessages(unplaced)}`;
  throw citing(new VerificationError(`${problem}\nLeave "offset" out of the pattern.`), unplaced);
}
