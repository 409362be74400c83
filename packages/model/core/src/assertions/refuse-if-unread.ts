import { isPlainObject, LimitError, VerificationError } from '@rehearsal/support';
import { citing } from '../messages/citations';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import type { Message } from '../messages/message';
import { KEPT_IN_PART } from '../messages/message-parts';
import { unreadPartOf } from '../messages/unread';
import { formatMessages } from '../patterns/explain';
import { matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { reachOf } from '../vocabulary/inquiry';
import { refuseIfInALine } from './refuse-if-in-a-line';
import { refuseIfInAnEnvelope } from './refuse-if-in-an-envelope';
import { refuseIfUndecoded } from './refuse-if-undecoded';

const CONTENT_FIELDS = ['body', HEADER_ITEMS_FIELD];

function isKeptInPart({ note }: Message): boolean {
  return note?.startsWith(KEPT_IN_PART) ?? false;
}

/** Whether it stands for all the frames of a stream that could not be read, however many they are. */
function isRestOfStream(message: Message): boolean {
  return message.stream !== undefined && isKeptInPart(message) && message.raw.length === 0 && !message.body;
}

function restMayMatch(pattern: MessagePattern, rest: Message): boolean {
  const known = ['kind', 'from', 'to', 'fromService', 'toService', 'operation', 'stream', 'mocked'];
  return matchesPattern(only(pattern, known), rest) && reachOf(pattern).events;
}

function only(pattern: MessagePattern, fields: readonly string[]): MessagePattern {
  return Object.fromEntries(Object.entries(pattern).filter(([field]) => fields.includes(field)));
}

/** The pattern without what cannot be known of this message; undefined if all of it can. */
function knowablePart(pattern: MessagePattern, message: Message): MessagePattern | undefined {
  let isCut = false;
  const kept = Object.entries(pattern).flatMap(([field, expected]: [string, unknown]) => {
    const request = field === 'answers' || field === 'stream' ? message[field] : undefined;
    const inner = request && isPlainObject(expected) ? knowablePart(expected, request) : undefined;
    const isUnknown =
      expected !== undefined &&
      (field === 'operation'
        ? unreadPartOf(message.opener) === 'operation'
        : CONTENT_FIELDS.includes(field) && (isKeptInPart(message) || unreadPartOf(message) !== undefined));
    isCut ||= isUnknown || inner !== undefined;
    return isUnknown ? [] : [[field, inner ?? expected] as const];
  });
  return isCut ? Object.fromEntries(kept) : undefined;
}

/** Throws if a message may match the pattern by a body that was not kept whole, or that could not be read. */
export function refuseIfUnread(messages: readonly Message[], pattern: MessagePattern): void {
  refuseIfInALine(messages, pattern);
  refuseIfInAnEnvelope(messages, pattern);
  refuseIfUndecoded(messages, pattern);
  const rests = messages.filter((message) => isRestOfStream(message) && restMayMatch(pattern, message));
  if (rests.length > 0) {
    const problem = `Any number of frames may match, since these streams could not be read:\n${formatMessages(rests)}`;
    throw citing(new VerificationError(problem), rests);
  }
  // First by what needs no decoding.
  const isForAny = { ...only(pattern, ['from', 'to', 'method', 'url', 'status']), kind: () => true };
  const doubtful = messages.filter((message) => {
    const knowable = matchesPattern(isForAny, message) && knowablePart(pattern, message);
    return knowable && matchesPattern(knowable, message) && !matchesPattern(pattern, message);
  });
  if (doubtful.length === 0) return;
  const listed = formatMessages(doubtful);
  if (doubtful.some(isKeptInPart))
    throw citing(
      new LimitError(`The rest of these bodies may match, but is not known:\n${listed}`),
      doubtful,
    );
  const [first] = doubtful as [Message];
  const culprit = unreadPartOf(first) === undefined ? first.opener : first;
  const reason = culprit.peek().problem ?? culprit.violations.at(-1)?.message;
  const cause = reason === undefined ? '' : `\n\n#${culprit.number}: ${culprit.redactor.text(reason)}`;
  const advice = 'Mend their sender, or narrow the pattern so that it leaves them out.';
  const problem = `These messages may match, but their bytes could not be read:\n${listed}${cause}\n${advice}`;
  throw citing(new VerificationError(problem), doubtful);
}
