import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { clock } from '../runtime/clock';
import { DEFAULT_CONVERSATION } from './conversation-index';
import type { Trace } from './trace';
import { DEFAULT_WAIT } from './trace-waits';

/** Until when: a time, `Infinity` for the test's word, or `'unknown'` while a stub of the test's is at work. */
export type HeldUntil = number | 'unknown';

// For the whole process, since the actor that holds a request may record in another trace than its caller.
const holds = new Set<{ readonly message: Message; readonly until: HeldUntil }>();

/** Says that the test keeps a message from going on, until the result is called. */
export function holdBack(message: Message, until: HeldUntil = Infinity): () => void {
  const hold = { message: message.answers ?? message, until };
  holds.add(hold);
  return () => void holds.delete(hold);
}

function isSameRequest(one: Message, other: Message): boolean {
  if (one.recording === other.recording) return one === other;
  const { kind, method, url, headers } = one;
  return (
    kind === 'request' &&
    method === other.method &&
    url === other.url &&
    headers.traceparent === other.headers.traceparent
  );
}

function isWithService({ deliveries }: Message): boolean {
  return deliveries.some(({ outcome, mocked }) => outcome === 'pending' && !mocked);
}

/** Whether the receiver of `earlier` sent `later`, and so may be waiting for it. */
function waitsFor(earlier: Message, later: Message): boolean {
  if (later.kind === 'event' || earlier.time > later.time) return false;
  if (later.from !== undefined && !receiversOf(earlier).includes(later.from)) return false;
  const conversations = [earlier.conversation, later.conversation];
  if (conversations[0] === conversations[1]) return true;
  return conversations.includes(DEFAULT_CONVERSATION) && earlier.to !== later.to;
}

/**
 * The messages in flight that will move by themselves: the test holds neither them nor a call that they wait for.
 * A delay that outlasts `settled()` is a hold.
 */
export function freeInFlight({ inFlight }: Trace, unknownIsHeld: boolean): Message[] {
  const horizon = clock.now() + DEFAULT_WAIT;
  const held = [...holds]
    .filter(({ message, until }) =>
      until === 'unknown' ? unknownIsHeld && !isWithService(message) : until > horizon,
    )
    .map(({ message }) => message);
  if (held.length === 0) return [...inFlight];
  const free: Message[] = [];
  for (const message of inFlight.toReversed()) {
    const isHeld = held.some((other) => isSameRequest(message, other) || waitsFor(message, other));
    (isHeld ? held : free).push(message);
  }
  return free.reverse();
}
