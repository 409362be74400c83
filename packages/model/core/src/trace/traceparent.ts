import { randomUUID } from 'node:crypto';
import { clock } from '@rehearsal/support';
import type { Headers } from '../messages/message-parts';
import { isSettingUp, testHost } from '../testing/test-host';

const TRACEPARENT = /^\s*[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}/;

/** Marks the ids that our clients make, of a trace and of the span that stands for the call. Each is used once, which a test's own fixed id need not be. */
export const OUR_MARK = '4e4ea25a';

// An id is the mark, the process, the microsecond, a random part and its purpose. Another process's clock may differ from ours.
const THIS_PROCESS = `00-${OUR_MARK}${(process.pid % 2 ** 24).toString(16).padStart(6, '0')}`;

const [SET_UP, BETWEEN_TESTS, IN_TEST] = ['0', '1', '2'];
const PURPOSE_AT = 34;

function isBetweenTests(): boolean {
  const host = testHost();
  return host !== undefined && host.currentTest() === undefined;
}

/** A W3C `traceparent` value that starts a conversation. One that is not sampled is not recorded. */
export function newTraceparent(sampled = true): string {
  const random = randomUUID();
  // Asked first, since that is when a test learns where its ids begin.
  const purpose = isSettingUp() ? SET_UP : isBetweenTests() ? BETWEEN_TESTS : IN_TEST;
  return `${startOfIdsNow()}${random.slice(0, 4)}${purpose}-${OUR_MARK}${random.slice(28)}-${sampled ? '01' : '00'}`;
}

/** What a `traceparent` made now begins with. Those made earlier sort before it. */
export function startOfIdsNow(): string {
  return THIS_PROCESS + Math.floor(clock.now() * 1000).toString(16);
}

/** Whether this process began the conversation before `startOfIdsNow` gave `moment`. */
export function beganBefore({ traceparent }: Headers, moment: string): boolean {
  return typeof traceparent === 'string' && traceparent.startsWith(THIS_PROCESS) && traceparent < moment;
}

/** Whether this process began the conversation. */
export function isOurs({ traceparent }: Headers): boolean {
  return typeof traceparent === 'string' && traceparent.startsWith(THIS_PROCESS);
}

/** Whether a conversation of ours was begun for the tests to go on with. Within `beforeAll`, a reset still ends it. */
export function isSetUp({ traceparent }: Headers): boolean {
  const purpose = traceparent?.[PURPOSE_AT];
  return purpose === SET_UP || (purpose === BETWEEN_TESTS && !isBetweenTests());
}

export function traceIdOf(headers: Headers): string | undefined {
  return typeof headers.traceparent === 'string' ? TRACEPARENT.exec(headers.traceparent)?.[1] : undefined;
}

/** Whether a client of ours began the conversation, in whichever process. */
export function isOfOurClient({ traceparent }: Headers): boolean {
  return typeof traceparent === 'string' && traceparent.startsWith(OUR_MARK, 3);
}

/** Whether our load generator began this conversation and asked for it to be left out of the trace. */
export function isUnsampled({ traceparent }: Headers): boolean {
  if (typeof traceparent !== 'string' || !traceparent.startsWith(OUR_MARK, 3)) return false;
  return Number.parseInt(traceparent.slice(53, 55), 16) % 2 === 0;
}

/** Whether a test of this process began the conversation, for itself alone. */
export function isOfOneTest(headers: Headers): boolean {
  return isOurs(headers) && !isSetUp(headers);
}
