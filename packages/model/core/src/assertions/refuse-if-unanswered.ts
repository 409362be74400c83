import { getField, isPlainObject, VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import { Item } from '../messages/item';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { Recording } from '../trace/recording';

/** The statuses that a caller makes up when it gets no reply, with their numbers. */
const NUMBERS = { CANCELLED: '1', DEADLINE_EXCEEDED: '4', UNAVAILABLE: '14' } as const;

type OwnStatus = keyof typeof NUMBERS;

/** @param last The request, or its reply if it has one. */
function ownStatusesOf({ outcome, opener }: Message): OwnStatus[] {
  if (outcome === 'failed' || outcome === 'dropped') return ['UNAVAILABLE'];
  if (outcome !== 'aborted') return [];
  // A caller whose deadline has passed cancels the call like any other.
  return opener.headers['grpc-timeout'] === undefined ? ['CANCELLED'] : ['CANCELLED', 'DEADLINE_EXCEEDED'];
}

function failureOf(answers: Message, code?: OwnStatus): Message {
  const {
    to: from,
    from: to,
    toService: fromService,
    fromService: toService,
    mocked,
    conversation,
  } = answers;
  return Recording.draft({
    ...{ kind: 'response', from, to, fromService, toService, mocked, conversation, answers, status: 200 },
    trailers: { 'grpc-status': code ? NUMBERS[code] : '' },
    content: { failed: true, body: Item.fromValue({ code: code ?? '' }) },
  });
}

/** A pattern for any failure is not about a cancellation, nor about a loss that the test has asked for. */
function mayHaveMet(pattern: MessagePattern, last: Message): boolean {
  const { opener } = last;
  const met = ownStatusesOf(last).filter((code) => matchesPattern(pattern, failureOf(opener, code)));
  if (met.length === 0) return false;
  const namesStatus = !matchesPattern(pattern, failureOf(opener));
  const isInjected = last.outcome === 'dropped' || last.note?.startsWith('a fault ');
  return namesStatus || (!isInjected && met.some((code) => code !== 'CANCELLED'));
}

/** Throws if a call got no reply, so that its caller has a status which the pattern may mean and the trace lacks. */
export function refuseIfUnanswered(messages: readonly Message[], pattern: MessagePattern): void {
  const { kind, failed, body, trailers, outcome } = pattern;
  const code = isPlainObject(body) && isForReplies(pattern) ? body.code : undefined;
  const status = code ?? getField(trailers, 'grpc-status');
  if (outcome !== undefined || (kind !== 'fault' && failed !== true && status === undefined)) return;
  const lasts = new Map<Message, Message>();
  for (const one of messages) if (one.kind !== 'event' && one.isOfProcedure) lasts.set(one.opener, one);
  const unanswered = [...lasts.values()].filter(
    (last) => last.span === undefined && !matchesPattern(pattern, last) && mayHaveMet(pattern, last),
  );
  if (unanswered.length === 0) return;
  const problem = `The callers of these got no reply, and so a status of their own that may match, such as ${ownStatusesOf(unanswered[0] as Message).at(-1)}:`;
  const advice =
    "Look for such calls by their outcome. For only the replies that came, add outcome: 'delivered'.";
  throw citing(new VerificationError(`${problem}\n${formatMessages(unanswered)}\n${advice}`), unanswered);
}
