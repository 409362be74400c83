import { getField } from '@rehearsal/support';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import { Message } from '../messages/message';
import { lowerCaseNames } from '../messages/message-parts';
import { isForFrames, type MessagePattern } from '../patterns/message-pattern';
import { undeclaredSide } from './declared-frames';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { slipFor } from './slip';
import { knownStreams, mayBe, mayStream, openerIn, streamsFor } from './streams';
import { unknownFields } from './unknown-fields';
import { calleesFor } from './unknown-operation';
import { unknownParty } from './unknown-party';
import { whyNoCallOrEvent } from './why-no-call-or-event';

const ANY_WAY: Reach = { requests: true, replies: true, events: true };
const REQUESTS: Reach = { requests: true, replies: false, events: false };
const FRAMES: Reach = { requests: false, replies: false, events: false, onlyFrames: true };

const OF_REQUEST = ['method', 'url', 'path', 'query'] as const;
const OF_OTHERS = ['status', 'answers', 'trailers', HEADER_ITEMS_FIELD] as const;

function contradiction(pattern: MessagePattern): string | undefined {
  const isGiven = (field: keyof MessagePattern): boolean =>
    pattern[field] !== undefined && typeof pattern[field] !== 'function';
  if ((textOf(pattern.kind) ?? 'event') !== 'event')
    return 'only a frame has a stream, and its kind is "event".';
  const ofRequest = OF_REQUEST.find(isGiven);
  if (ofRequest)
    return `a frame has no ${ofRequest}. Write stream: { ${ofRequest}: ... } for that of its request.`;
  const ofOther = OF_OTHERS.find(isGiven);
  if (ofOther) return `a frame has no ${ofOther}.`;
  return pattern.failed === undefined ? undefined : 'only a reply has "failed".';
}

/** The requests that could open the pattern's stream: its frames go either from the callee or to it. */
function openersFor(pattern: MessagePattern): MessagePattern[] {
  const stated = openerIn(pattern);
  const [sender, receiver] = [textOf(pattern.from), textOf(pattern.to)];
  const agrees = (own: unknown, implied: string | undefined): boolean =>
    implied === undefined || mayBe(own, implied);
  return [
    { from: receiver, to: sender },
    { from: sender, to: receiver },
  ]
    .filter(({ from, to }) => agrees(stated.from, from) && agrees(stated.to, to))
    .map(({ from = stated.from, to = stated.to }) => {
      const fields = Object.entries({ from, to, operation: pattern.operation ?? stated.operation });
      return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
    });
}

function whyNoStream(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  if (streamsFor(pattern, knowledge).length > 0) return undefined;
  const { stream } = pattern;
  if (stream instanceof Message)
    return `#${stream.opener.number} has opened no stream with such frames in this trace.`;
  const { isFromFile } = knowledge.vocabulary;
  const openers = openersFor(pattern);
  if (openers.length === 0) return 'a frame passes between the two ends of its stream, and these are others.';
  const served = openers.filter(
    (opener) => isFromFile || calleesFor(opener, REQUESTS, knowledge).some(mayStream),
  );
  if (served.length === 0) {
    const broker = isForFrames(pattern) ? '' : 'no broker records here, and ';
    return `${broker}no call that is recorded between these roles can open a stream.`;
  }
  const problems = served.map((opener) => whyNoCallOrEvent(opener, knowledge, true));
  return problems.includes(undefined) ? undefined : problems[0];
}

/** Tells of a slip for the name of a server-sent event. */
export function mistakenEventName({ headers }: MessagePattern, { seen }: Knowledge): string | undefined {
  const name = textOf(getField(lowerCaseNames(headers), 'event'));
  if (name === undefined) return undefined;
  const frames = seen.filter(({ stream }) => stream);
  if (name === 'message' && frames.length > 0 && frames.every(({ opener }) => opener.headers.upgrade))
    return 'the frames of a WebSocket have no names. Leave "event" out.';
  const names = new Set(frames.flatMap((frame) => frame.headers.event ?? 'message'));
  const near = names.has(name) ? undefined : slipFor(name, names);
  return (
    near &&
    `no frame is called "${name}". Did you mean "${near}"? If you mean it, write it as a regular expression.`
  );
}

/** Why the pattern can match no frame. */
export function whyNoFrame(pattern: MessagePattern, knowledge: Knowledge): string | undefined {
  // The request of a stream from before a reset is no longer among the messages, but its name is still good.
  const withOpeners = {
    ...knowledge,
    seen: [...knownStreams(knowledge), ...knowledge.seen],
    isOfStream: true,
  };
  return (
    unknownParty(pattern, ANY_WAY, withOpeners) ??
    contradiction(pattern) ??
    (pattern.stream instanceof Message
      ? undefined
      : whyNoCallOrEvent(openerIn(pattern), withOpeners, true)) ??
    undeclaredSide(pattern, knowledge.vocabulary) ??
    whyNoStream(pattern, withOpeners) ??
    unknownFields(pattern, FRAMES, knowledge) ??
    mistakenEventName(pattern, knowledge)
  );
}
