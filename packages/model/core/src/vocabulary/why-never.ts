import { ENVELOPE_ADVICE, matchedAsEnvelopes } from '../patterns/envelope-match';
import { isForFrames, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { declaredFor, streamingSidesFor } from './declared-frames';
import { reachOf, textOf, type Knowledge } from './inquiry';
import { mistakenForHead } from './mistaken-for-head';
import { rewordedCall } from './reworded-call';
import { sideSeenWithBody } from './seen-sides';
import { mayStream, streamsFor } from './streams';
import { whyNoCallOrEvent } from './why-no-call-or-event';
import { mistakenEventName, whyNoFrame } from './why-no-frame';

/** A pattern that does not say which it is for is refused only if it can be for neither. */
function whyNeither(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  const problem = whyNoCallOrEvent(pattern, knowledge);
  if (problem === undefined)
    return mistakenForHead(pattern, knowledge) ?? mistakenEventName(pattern, knowledge);
  if (!reachOf(pattern).events) return problem;
  const { callees, brokers, isFromFile } = knowledge.vocabulary;
  const { kind, from, to, operation } = pattern;
  const isDeclared = streamingSidesFor(pattern, knowledge.vocabulary).length > 0;
  const isLikely = isDeclared || (kind === 'event' && callees.some(mayStream));
  if (!isLikely && streamsFor(pattern, knowledge).length === 0) return problem;
  const asFrame = whyNoFrame(pattern, knowledge);
  const ends = { kind, from, to, ...(isDeclared && operation !== undefined && { operation }) };
  const isOnlyFrame =
    kind === 'event' ? brokers.size === 0 && !isFromFile : whyNoCallOrEvent(ends, knowledge) !== undefined;
  return asFrame === undefined || isOnlyFrame ? asFrame : problem;
}

/** An event that goes by the name of a call whose frames are declared is one of these. */
function meansDeclaredFrame(pattern: MessagePattern, { vocabulary }: Knowledge): boolean {
  const name = textOf(pattern.operation);
  return (
    pattern.kind === 'event' &&
    name !== undefined &&
    declaredFor(pattern, vocabulary).length > 0 &&
    ![...vocabulary.brokers].some((broker) => [...broker.names()].includes(name))
  );
}

function meansEnvelope(pattern: MessagePattern, { seen, isEarly }: Knowledge): string | undefined {
  const [event] = isEarly ? [] : matchedAsEnvelopes(pattern, seen);
  return event && `it describes the envelope of the CloudEvent #${event.number}. ${ENVELOPE_ADVICE}`;
}

/** Why no message can ever match the pattern, or why it is most likely a slip. Undefined if one could. */
export function whyNever(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  const { vocabulary, seen } = knowledge;
  // A client that has not loaded its contract has made no call, and does not know whom it would call.
  if (
    vocabulary.callees.length + vocabulary.brokers.size === 0 &&
    !vocabulary.isFromFile &&
    !vocabulary.isComplete
  )
    return undefined;
  const problem =
    isForFrames(pattern) || meansDeclaredFrame(pattern, knowledge)
      ? whyNoFrame(pattern, knowledge)
      : (meansEnvelope(pattern, knowledge) ?? whyNeither(pattern, knowledge));
  const isFramesOfFile = vocabulary.isFromFile && (isForFrames(pattern) || pattern.kind === 'event');
  const found =
    problem ??
    (isFramesOfFile ? sideSeenWithBody(pattern, knowledge) : undefined) ??
    rewordedCall(pattern, knowledge);
  return found === undefined || seen.some((message) => matchesPattern(pattern, message)) ? undefined : found;
}
