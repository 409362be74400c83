import { clock } from '@rehearsal/support';
import { receiversOf } from '../messages/describe-message';
import type { Message } from '../messages/message';
import { DEFAULT_CONVERSATION } from './conversation-index';
import { headOf, isSameRequest } from './open-requests';
import { DEFAULT_WAIT } from './trace-waits';

/** Until when: a time, `Infinity` for the test's word, or `'unknown'` while a stub of the test's is at work. */
export type HeldUntil = number | 'unknown';

interface Traffic {
  readonly inFlight: readonly Message[];
}

// For the whole process, since the actor that holds a request may record in another trace than its caller.
const holds = new Set<{ readonly message: Message; readonly until: HeldUntil }>();

/** Says that the test keeps a message from going on, until the result is called. */
export function holdBack(message: Message, until: HeldUntil = Infinity): () => void {
  const hold = { message: message.kind === 'event' ? message : (message.answers ?? message), until };
  holds.add(hold);
  return () => void holds.delete(hold);
}

function isSame(one: Message, other: Message): boolean {
  if (one.recording === other.recording) return one === other;
  return one.kind === 'request' && isSameRequest(headOf(one), headOf(other));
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

/** The requests that a stub's function is at work on. */
export function withStubs(): Message[] {
  return [...holds].filter(({ until }) => until === 'unknown').map(({ message }) => message);
}

const SERVING_LIMIT = 1000;

/** A request is recorded a moment before it reaches its mock, and only then is it known whether a stub holds it. */
export async function untilServed(trace: Traffic, requests: readonly Message[]): Promise<void> {
  const isOnItsWay = (one: Message): boolean =>
    one.kind === 'request' &&
    one.mocked &&
    one.injected.length === 0 &&
    !one.isServed &&
    trace.inFlight.includes(one);
  const deadline = clock.now() + SERVING_LIMIT;
  while (requests.some(isOnItsWay) && clock.now() < deadline) await clock.sleep(1);
}

/**
 * The messages in flight that will move by themselves: the test holds neither them nor a call that they wait for.
 * @param patience A delay with longer to go is a hold. By default, that is one which outlasts `settled()`.
 * @param unknownIsHeld Whether a stub that is at work holds its message.
 */
export function freeInFlight(
  { inFlight }: Traffic,
  patience = DEFAULT_WAIT,
  unknownIsHeld = true,
): Message[] {
  const horizon = clock.now() + patience;
  const held = [...holds]
    .filter(({ message, until }) =>
      until === 'unknown' ? unknownIsHeld && !isWithService(message) : until > horizon,
    )
    .map(({ message }) => message);
  if (held.length === 0) return [...inFlight];
  const free: Message[] = [];
  for (const message of inFlight.toReversed()) {
    const isHeld = held.some((other) => isSame(message, other) || waitsFor(message, other));
    (isHeld ? held : free).push(message);
  }
  return free.reverse();
}
