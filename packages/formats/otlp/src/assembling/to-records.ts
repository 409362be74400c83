import {
  isFailureStatus,
  NO_ROUTING_KEY,
  type Delivery,
  type Message,
  type MessageRecord,
  type Outcome,
} from '@rehearsal/core';
import { attribute, OURS, type Span } from '../span';
import type { Cast } from './cast';
import {
  firstOf,
  headersOf,
  hidesRoutingKey,
  ours,
  rpcStatusOf,
  statusOf,
  topicInName,
  topicOf,
} from './conventions';
import { isAnswered, sharesClient, type Call } from './find-calls';
import type { Publication } from './find-events';
import { readCall } from './name-call';
import type { Moment, Timeline } from './timeline';

const OUTCOMES: readonly Outcome[] = [
  'pending',
  'delivered',
  'dropped',
  'aborted',
  'failed',
  'acknowledged',
  'rejected',
];

function statedOutcome(spans: readonly Span[], name: string): Outcome | undefined {
  const stated = ours(spans, name);
  return OUTCOMES.find((outcome) => outcome === stated);
}

function errorIn(span: Span): string | undefined {
  return span.error === undefined ? undefined : span.error || (attribute(span, 'error.type') ?? '');
}

/** The id of the span that sent it, which stays the same whichever end is heard of first. */
function spanIdOf({ client, server, isRepeat }: Call): string | undefined {
  return isRepeat
    ? server?.span.id
    : (client?.span.id ?? (server?.parent ? undefined : server?.span.parentId) ?? server?.span.id);
}

export function requestRecord(call: Call, { time, conversation }: Moment, cast: Cast): MessageRecord {
  const { client, server, spans } = call;
  const [from, to] = [cast.sender(client ?? server?.parent, server?.span.parentId), cast.callee(call)];
  const { method, url, content } = readCall(call, cast.wires.get(to.role));
  const isLost = !isAnswered(call);
  const hasGivenUp =
    server !== undefined ||
    /cancel|abort|time.?out|timed out|deadline/i.test(
      firstOf(spans, rpcStatusOf) ?? firstOf(spans, errorIn) ?? '',
    );
  return {
    kind: 'request',
    from: from.role,
    fromService: from.service,
    to: to.role,
    toService: to.service,
    operation: content.operation,
    method,
    url,
    headers: headersOf(spans, 'request'),
    outcome:
      statedOutcome(spans, OURS.outcome) ?? (isLost ? (hasGivenUp ? 'aborted' : 'failed') : 'delivered'),
    note: isLost ? firstOf(spans, errorIn) : undefined,
    time: time / 1000,
    conversation,
    span: spanIdOf(call),
    content,
  };
}

export function replyRecord(call: Call, { time, conversation }: Moment, answers: Message): MessageRecord {
  // The caller's word counts, unless its one span stands for several requests.
  const { spans, server } = call;
  const status =
    (server && sharesClient(call) ? statusOf(server.span) : undefined) ?? firstOf(spans, statusOf);
  const rpcStatus = firstOf(spans, rpcStatusOf);
  const hasError = status === undefined ? firstOf(spans, errorIn) !== undefined : isFailureStatus(status);
  return {
    kind: ours(spans, OURS.reply) === 'fault' ? 'fault' : 'response',
    from: answers.to,
    fromService: answers.toService,
    to: answers.from,
    toService: answers.fromService,
    answers,
    status,
    headers: headersOf(spans, 'response'),
    outcome: statedOutcome(spans, OURS.replyOutcome),
    note: rpcStatus === 'OK' ? undefined : rpcStatus,
    time: time / 1000,
    conversation,
    span: `${String(answers.span)} reply`,
    content: {
      failed: rpcStatus === undefined ? hasError : rpcStatus !== 'OK',
      otherNames: answers.otherNames,
    },
  };
}

/** @param earlier The messages so far, by the ids of their spans. */
export function eventRecord(
  { name, sender, isNamed, consumers }: Publication,
  { time, conversation }: Moment,
  {
    cast,
    timeline,
    earlier,
  }: { cast: Cast; timeline: Timeline; earlier: ReadonlyMap<string | undefined, Message> },
): MessageRecord {
  const own = sender?.part === 'producer' ? [sender.span] : [];
  const spans = [...own, ...consumers.map(({ span }) => span)];
  const from = cast.sender(sender, isNamed ? name.id : undefined);
  const isOurs = ours(own, OURS.outcome) !== undefined;
  const topic = firstOf(spans, topicOf);
  const url = topic ?? (isOurs ? undefined : firstOf(spans, topicInName));
  const isKeyless = topic === undefined && url !== undefined && spans.some(hidesRoutingKey);
  const deliveries = consumers.map((consumer): Delivery => {
    const { role, service } = cast.at(consumer);
    const outcome =
      statedOutcome([consumer.span], OURS.outcome) ??
      (consumer.span.error === undefined ? 'delivered' : 'rejected');
    return {
      to: role,
      toService: service,
      outcome,
      time: (timeline.placementOf(consumer)?.start ?? time) / 1000,
    };
  });
  const error = firstOf(own, errorIn);
  const linked = (link: string): Message | undefined => earlier.get(ours(own, link) ?? '');
  const stream = linked(OURS.stream);
  return {
    kind: 'event',
    from: from.role,
    fromService: from.service,
    to: ours(own, OURS.to),
    operation: ours(own, OURS.operation) ?? (isKeyless ? url + NO_ROUTING_KEY : url),
    url: isKeyless ? undefined : url,
    answers: linked(OURS.answers),
    stream: stream?.kind === 'request' ? stream : undefined,
    deliveries: deliveries.sort((one, other) => one.time - other.time),
    outcome:
      statedOutcome(own, OURS.outcome) ??
      (error !== undefined && consumers.length === 0 ? 'failed' : 'delivered'),
    note: error,
    time: time / 1000,
    conversation,
    span: own.length > 0 || !sender ? name.id : consumers[0]?.span.id,
    content: { otherNames: isKeyless ? [url] : ours(own, OURS.otherNames)?.split('\n') },
  };
}
