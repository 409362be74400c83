import { UsageError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { isHttpName, matchesOperation } from '../patterns/path-template';
import type { Trace } from '../trace/trace';
import { textOf } from '../vocabulary/inquiry';

const BARE_ADDRESS = /^(localhost|[\d.]+|\[[\da-f:.]+\])(:\d+)?$/i;

/** Throws if the pattern may have a contract's name for a call that its spans name by method and path. */
function refuseIfUnnamed(messages: readonly Message[], { operation, ...rest }: MessagePattern): void {
  const name = textOf(operation);
  if (name === undefined || !/^[\w-]+$/.test(name) || messages.some((one) => matchesOperation(name, one)))
    return;
  const doubtful = messages.filter(
    (one) => one.kind !== 'event' && isHttpName(one.operation ?? '') && matchesPattern(rest, one),
  );
  if (doubtful.length === 0) return;
  const problem = `Spans name these calls by method and path, so "${name}" may be one of them:\n${formatMessages(doubtful)}`;
  const advice = `Write its method and path, give the option "contracts", or if it is an event, say kind: 'event'.`;
  throw citing(new UsageError(`${problem}\n\n${advice}`), doubtful);
}

/** Throws if a message may match by a role that sent no spans, and so is nameless or unseen. */
export function refuseIfUnheard({ vocabulary, messages }: Trace, pattern: MessagePattern): void {
  const heard = vocabulary.heardInSpans;
  if (heard === undefined) return;
  refuseIfUnnamed(messages, pattern);
  const [caller, callee] = isForReplies(pattern) ? (['to', 'from'] as const) : (['from', 'to'] as const);
  const unheardAt = (end: 'from' | 'to'): string | undefined => {
    const role = textOf(pattern[end]);
    return role === undefined || heard.has(role) ? undefined : role;
  };
  const refuseNameless = (end: 'from' | 'to', isNameless: (name: string | undefined) => boolean): void => {
    const { [end]: role, ...rest } = pattern;
    if (unheardAt(end) === undefined) return;
    const mayBeIts = (one: Message): boolean =>
      one.opener.kind === 'request' && one[end] !== role && isNameless(one[end]) && matchesPattern(rest, one);
    const doubtful = messages.filter(mayBeIts);
    if (doubtful.length === 0) return;
    const problem = `"${String(role)}" sent no spans, so it may be the nameless end of these:\n${formatMessages(doubtful)}`;
    const advice = 'Have it send spans, name its address in the option "roles", or narrow the pattern.';
    throw citing(new UsageError(`${problem}\n\n${advice}`), doubtful);
  };
  refuseNameless(callee, (name) => name === undefined || BARE_ADDRESS.test(name));
  refuseNameless(caller, (name) => name === undefined);
  const sender = unheardAt(caller);
  const call = sender && messages.find((one) => !one.answers && receiversOf(one).includes(sender));
  if (!call) return;
  // Whoever it called would have told of that, if that one sends spans.
  if (heard.has(textOf(pattern[callee]) ?? '')) return;
  throw citing(
    new UsageError(`"${sender}" was called but sent no spans, so what it sends is not seen.`),
    call,
  );
}
