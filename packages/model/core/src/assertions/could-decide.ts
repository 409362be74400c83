import { isPlainObject } from '@rehearsal/support';
import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { isBrokerEvent } from '../messages/message-facts';
import { awaitsCommit } from '../patterns/choose-messages';
import {
  isForAnswerEvents,
  isForFrames,
  matchesPattern,
  type MessagePattern,
} from '../patterns/message-pattern';
import { declaredFor, streamingSidesFor } from '../vocabulary/declared-frames';
import { reachOf, textOf } from '../vocabulary/inquiry';
import { isOpenTo, operationsFor } from '../vocabulary/operations';
import { mayBe, mayCarry, openerIn } from '../vocabulary/streams';
import type { Link } from '../vocabulary/terms';
import type { Vocabulary } from '../vocabulary/vocabulary';

function only(pattern: MessagePattern, isKept: (field: string) => boolean): MessagePattern {
  return Object.fromEntries(Object.entries(pattern).filter(([field]) => isKept(field)));
}

function isCounted(message: Message, pattern: MessagePattern): boolean {
  return !awaitsCommit(pattern, message) && matchesPattern(pattern, message);
}

/** What becomes of it is still open, and so are an event's receivers and a record's place. */
function mayComeToMatch(message: Message, pattern: MessagePattern): boolean {
  const unplaced = (['partition', 'offset'] as const).filter((field) => message[field] === undefined);
  const ofEvent = isBrokerEvent(message) ? ['to', 'toService', 'group', ...unplaced] : [];
  const open = ['outcome', 'deliveries', 'injected', ...ofEvent];
  const settled = only(pattern, (field) => !open.includes(field));
  return matchesPattern(settled, message) && !isCounted(message, pattern);
}

function replyMayMatch(request: Message, pattern: MessagePattern): boolean {
  const { from, to, answers } = pattern;
  if (request.kind !== 'request' || !reachOf(pattern).replies) return false;
  const shared = only(pattern, (field) => field === 'operation' || field === 'conversation');
  const isAnswered = isPlainObject(answers)
    ? matchesPattern(answers, request)
    : (answers ?? request) === request;
  return isAnswered && mayBe(from, request.to) && mayBe(to, request.from) && matchesPattern(shared, request);
}

/** Who may act because of this message, and by which ways: its receivers act on it, and its caller on the reply. */
function wokenBy(
  message: Message,
  { links, streams }: Vocabulary,
): { awake: Set<string | undefined>; woken: Link[] } {
  const onBroker = links.filter(({ to }) => to === undefined).map(({ from }) => from);
  const isAwaited = isBrokerEvent(message) && message.deliveries.length === 0;
  const awake = new Set(isAwaited ? onBroker : receiversOf(message));
  if (message.kind === 'request' && links.some(({ from }) => from === message.from)) awake.add(message.from);
  awake.delete(undefined);
  const woken = new Set<Link>();
  for (const role of awake) {
    for (const { from, to } of streams) {
      const other = role === to ? from : role === from ? to : undefined;
      if (other !== undefined) awake.add(other);
    }
    for (const link of links) {
      if (link.from === undefined ? link.to === role : link.from !== role) continue;
      // A mock calls nobody unless a stub says so, and then the call is the test's own.
      if (link.from === undefined && message.mocked && role === message.to) continue;
      woken.add(link);
      for (const next of link.to === undefined ? onBroker : [link.to])
        if (next !== undefined) awake.add(next);
    }
  }
  return { awake, woken: [...woken] };
}

/** Whether it may be about the frames of a stream that nobody has opened yet. */
function wantsFrames(pattern: MessagePattern, { brokers }: Vocabulary): boolean {
  return isForFrames(pattern) || (pattern.kind === 'event' && brokers.size === 0);
}

/** Whether a call on this way could open a declared stream with a frame that matches. */
function mayOpen({ from, to }: Link, pattern: MessagePattern, vocabulary: Vocabulary): boolean {
  return (
    reachOf(pattern).events &&
    streamingSidesFor(pattern, vocabulary).some(
      ({ role, side }) => role === to && mayBe(side === 'request' ? pattern.from : pattern.to, from),
    )
  );
}

/** A declared stream has its reply at its end, and is not in flight until then. */
function mayEndInMatch(stream: Message, pattern: MessagePattern, vocabulary: Vocabulary): boolean {
  const { operation } = stream;
  return replyMayMatch(stream, pattern) && declaredFor({ operation }, vocabulary).length > 0;
}

function mayTake(link: Link, pattern: MessagePattern, vocabulary: Vocabulary): boolean {
  const { from, to } = pattern;
  const { callees } = vocabulary;
  const reach = wantsFrames(pattern, vocabulary)
    ? { requests: true, replies: true, events: false }
    : reachOf(pattern);
  const name = textOf(pattern.operation) ?? textOf(openerIn(pattern).operation);
  const owners = callees.filter((callee) => {
    const terms = callee.terms();
    return name === undefined || isOpenTo(name, terms) || operationsFor(name, terms).length > 0;
  });
  if (link.to === undefined)
    return (
      (reach.events || isForAnswerEvents(pattern)) &&
      mayBe(from, link.from) &&
      (name === undefined || owners.length === 0)
    );
  const carriers = callees.filter((callee) => name !== undefined && callee.terms()?.takesEvent?.(name));
  if (![...owners, ...carriers].some(({ role }) => role === link.to)) return false;
  return (
    (reach.requests && mayBe(from, link.from) && mayBe(to, link.to)) ||
    (reach.replies && mayBe(from, link.to) && mayBe(to, link.from))
  );
}

/** Whether a message in flight may yet bring about one more match: by its fate, its reply, or what it sets off. */
export function couldDecide(message: Message, pattern: MessagePattern, vocabulary: Vocabulary): boolean {
  if (mayComeToMatch(message, pattern) || replyMayMatch(message, pattern)) return true;
  // An event that has been counted already only awaits its acknowledgement.
  if (message.kind === 'event' && isCounted(message, pattern)) return false;
  const { awake, woken } = wokenBy(message, vocabulary);
  // A frame is in the conversation of its stream, whatever has set it off.
  const isAwake = (role: string | undefined): boolean => awake.has(role);
  if (reachOf(pattern).events && vocabulary.streams.some((stream) => mayCarry(stream, pattern, isAwake)))
    return true;
  const streams = [...vocabulary.streams, ...(message.stream ? [message.stream] : [])];
  if (streams.some((stream) => isAwake(stream.to) && mayEndInMatch(stream, pattern, vocabulary))) return true;
  const conversation = only(pattern, (field) => field === 'conversation');
  if (!matchesPattern(conversation, message)) return false;
  if (message.kind === 'request' && mayCarry(message, pattern)) {
    const ofCall = { ...pattern, operation: message.operation };
    if (wantsFrames(pattern, vocabulary) || mayOpen(message, ofCall, vocabulary)) return true;
  }
  return woken.some((link) => mayTake(link, pattern, vocabulary) || mayOpen(link, pattern, vocabulary));
}
