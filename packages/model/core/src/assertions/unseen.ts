import { UsageError, VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { choosesMessage, passesOver } from '../patterns/choose-messages';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Trace } from '../trace/trace';
import { textOf } from '../vocabulary/inquiry';
import { refuseIfUnanswered } from './refuse-if-unanswered';
import { refuseIfUncaught } from './refuse-if-uncaught';
import { refuseIfUnheard } from './refuse-if-unheard';
import { refuseIfUnplaced } from './refuse-if-unplaced';
import { refuseIfUnread } from './refuse-if-unread';

function refuseIfLeftOut({ source }: Trace, pattern: MessagePattern): void {
  const leftOut = (source?.trace.era.strays ?? [])
    .filter(({ message, seemsProvoked }) => seemsProvoked && choosesMessage(pattern, message))
    .map(({ message }) => message);
  if (leftOut.length === 0) return;
  const problem =
    `A message matches, but the trace leaves it out, since it continues a conversation from before reset():\n${formatMessages(leftOut)}\n\n` +
    'Begin that conversation after the reset, or as set-up.';
  throw citing(new VerificationError(problem), leftOut);
}

/** A call has no role as its sender if it came to an advertised address, or from a service that plays several. */
function refuseIfAnonymous(
  { messages, vocabulary }: Trace,
  pattern: MessagePattern,
  own: 'from' | 'to',
): void {
  const other = own === 'from' ? 'to' : 'from';
  const { [own]: caller, ...rest } = pattern;
  const role = textOf(caller);
  if (role === undefined || !vocabulary.isComplete) return;
  const advertised = vocabulary.links.filter(({ from }) => from === undefined).map(({ to }) => to);
  const mayBeFromRole = ({ kind, from, fromService, to }: Message): boolean => {
    if (kind !== 'request' || from !== undefined) return false;
    if (fromService !== undefined) return vocabulary.plays(fromService, role);
    return (
      to !== role &&
      advertised.includes(to) &&
      (pattern[other] ?? pattern.operation ?? pattern.stream) !== undefined
    );
  };
  const anonymous = messages.filter(
    (one) => one.isFromCaller === (own === 'from') && mayBeFromRole(one.opener) && choosesMessage(rest, one),
  );
  if (anonymous.length === 0) return;
  const problem = `The caller of these is not known, and may be "${role}". Leave "${own}" out:`;
  throw citing(new UsageError(`${problem}\n${formatMessages(anonymous)}`), anonymous);
}

/** Throws if a message may match the pattern in a way that the trace cannot show. */
export function refuseIfUnseen(trace: Trace, pattern: MessagePattern): void {
  refuseIfLeftOut(trace, trace.withHints(pattern));
  refuseIfAnonymous(trace, pattern, 'from');
  refuseIfAnonymous(trace, pattern, 'to');
  refuseIfUncaught(trace, pattern);
  refuseIfUnheard(trace, pattern);
  const messages = trace.messages.filter((message) => !passesOver(pattern, message));
  refuseIfUnread(messages, pattern);
  refuseIfUnanswered(messages, pattern);
  refuseIfUnplaced(messages, pattern);
}
