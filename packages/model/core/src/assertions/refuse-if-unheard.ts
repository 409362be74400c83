import { UsageError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Trace } from '../trace/trace';
import { textOf } from '../vocabulary/inquiry';
import { refuseDoubtful, refuseIfVague } from './refuse-if-vague';

type End = 'from' | 'to';

const BARE_ADDRESS = /^(localhost|[\d.]+|\[[\da-f:.]+\])(:\d+)?$/i;
/** What an SDK calls a service that was given no name. */
const UNNAMED_SERVICE = /^unknown_service(:|$)/;
const NEVER_ARRIVED = /refused|ENOTFOUND|EAI_AGAIN|unknown ?host|no such host|resolve|unreachable/i;

const isAddress = (name: string | undefined): boolean => name === undefined || BARE_ADDRESS.test(name);
const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** As `shop-api` and `ShopService` are to `shop`. */
function isAlike(role: string, name: string): boolean {
  const [short = '', long = ''] = [lettersOf(role), lettersOf(name)].sort((a, b) => a.length - b.length);
  return short.length > 2 && long.includes(short);
}

/** A call whose receiver sent no span for it and no reply, as when that crashed or is still at work. */
function isUnaccounted({ kind, outcome, toService }: Message): boolean {
  return kind === 'request' && toService === undefined && (outcome === 'failed' || outcome === 'aborted');
}

/** The messages that may have the pattern's role at one end, under another name or under none. */
function refuseIfDisguised(
  messages: readonly Message[],
  heard: ReadonlySet<string>,
  pattern: MessagePattern,
  end: End,
  isCallee: boolean,
): void {
  const { [end]: expected, ...rest } = pattern;
  const role = textOf(expected);
  if (role === undefined) return;
  const namesAt = (one: Message): readonly (string | undefined)[] =>
    end === 'to' ? receiversOf(one) : [one.from];
  const those = (mayBeIts: (one: Message) => boolean): Message[] =>
    messages.filter((one) => mayBeIts(one) && !namesAt(one).includes(role) && matchesPattern(rest, one));
  if (heard.has(role))
    return refuseDoubtful(
      those((one) => isCallee && isUnaccounted(one) && isAddress(one.to)),
      `Nobody answered these calls, so they may have been for "${role}"`,
      'Name their address in the option "roles", or narrow the pattern.',
    );
  const isNameless = (name: string | undefined): boolean =>
    (isCallee ? isAddress(name) : name === undefined) || UNNAMED_SERVICE.test(name ?? '');
  refuseDoubtful(
    those((one) => (one.opener.kind === 'request' || !isCallee) && isNameless(one[end])),
    `"${role}" sent no spans, so it may be the nameless end of these`,
    'Have it send spans under its name, name its address in the option "roles", or narrow the pattern.',
  );
  refuseDoubtful(
    those((one) => isCallee && one.opener.kind === 'event'),
    `"${role}" sent no spans, so it may have got these events unseen`,
    "Have it send spans, or if only calls are meant, say kind: 'request'.",
  );
  if (messages.some((one) => one.from === role || receiversOf(one).includes(role))) return;
  refuseDoubtful(
    those((one) => namesAt(one).some((name) => name !== undefined && isAlike(role, name))),
    `No span names "${role}", but these have a role with a similar name`,
    'Map that name with the option "roles". If it is another role, write yours as a regular expression.',
  );
}

/** Throws if a message may match by a role that sent no spans, and so is nameless or unseen. */
export function refuseIfUnheard(trace: Trace, pattern: MessagePattern): void {
  const { vocabulary, messages } = trace;
  const heard = vocabulary.heardInSpans;
  if (heard === undefined) return;
  refuseIfVague(messages, pattern);
  const [caller, callee] = isForReplies(pattern) ? (['to', 'from'] as const) : (['from', 'to'] as const);
  refuseIfDisguised(messages, heard, pattern, callee, true);
  refuseIfDisguised(messages, heard, pattern, caller, false);
  const sender = textOf(pattern[caller]);
  // Whoever it called would have told of that, if that one sends spans.
  if (sender === undefined || heard.has(textOf(pattern[callee]) ?? '')) return;
  if (heard.has(sender))
    return refuseDoubtful(
      messages.filter(
        (one) => one.to === sender && isUnaccounted(one) && !NEVER_ARRIVED.test(one.note ?? ''),
      ),
      `"${sender}" sent neither a span nor a reply for these calls, so what it sent meanwhile may be lost`,
      'It may have crashed, or still be at work. Wait for its spans, or name a receiver that sends spans.',
    );
  const call = messages.find((one) => !one.answers && receiversOf(one).includes(sender));
  if (!call) return;
  throw citing(
    new UsageError(`"${sender}" was called but sent no spans, so what it sends is not seen.`),
    call,
  );
}
