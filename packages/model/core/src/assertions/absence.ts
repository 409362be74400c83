import { UsageError } from '@rehearsal/support';
import { citing, problemWith } from '../messages/citations';
import type { Message } from '../messages/message';
import { formatMessages } from '../patterns/explain';
import { isForReplies, type MessagePattern } from '../patterns/message-pattern';
import { freeInFlight } from '../trace/held-messages';
import type { Trace } from '../trace/trace';
import type { Assertion, PatternAssertion } from './assertion';
import { noteClosingAssertion, type Breach } from './closing-assertions';
import { couldDecide } from './could-decide';
import { refuseIfOverlooked } from './refuse-if-overlooked';
import { refuseIfUnseen } from './unseen';

/** The messages in flight that may yet bring about one more match of a pattern. */
export function decidingMessages(trace: Trace, open: readonly MessagePattern[]): Message[] {
  const live = trace.source?.trace;
  if (live === undefined) return [];
  const { run, callees } = live.vocabulary;
  // A run's mock does not know what is on its way to it.
  const patterns = open.map((pattern) => ({
    ...trace.withHints(pattern),
    ...(run && { [isForReplies(pattern) ? 'from' : 'to']: callees[0]?.role }),
  }));
  const { vocabulary } = run ?? live;
  return freeInFlight(run ?? live).filter(
    (message) =>
      !vocabulary.background?.has(message) &&
      patterns.some((pattern) => couldDecide(message, pattern, vocabulary)),
  );
}

/** Makes a check, and lets it come out as wished only if that means something. A failure has its own explanation. */
export function assertOn(
  trace: Trace,
  check: (trace: Trace) => PatternAssertion,
  isNegated: boolean,
): Assertion {
  // jest keeps the result with a failure, and a pattern may hold a secret.
  const { patterns, open, ...assertion } = check(trace);
  if (assertion.pass === isNegated) return assertion;
  for (const pattern of patterns) trace.checkNames(pattern);
  if (open.length === 0) return assertion;
  vouchForAbsence(trace, open, (later) => {
    const { pass, message, blamed } = check(later);
    return pass === isNegated ? problemWith(blamed?.(), message()) : undefined;
  });
  return assertion;
}

/**
 * For an assertion that is about to pass because no more messages match. It throws if that could not have been
 * otherwise, or is not known yet. Otherwise the assertion is judged again at the end of its test.
 * @param open The patterns of which one more match could overturn it.
 */
export function vouchForAbsence(trace: Trace, open: readonly MessagePattern[], breach: Breach): void {
  const live = trace.source?.trace;
  if (live?.vocabulary.isEmpty && live.length === 0) {
    throw new UsageError(
      'Nobody records in this trace, so it cannot show that something did not happen. ' +
        'Give it to a client, a mock, an interceptor or a broker as the option "trace".',
    );
  }
  const [only, other] =
    live?.length === 0 && live.vocabulary.brokers.size === 0 ? live.vocabulary.callees : [];
  if (only?.isDeaf?.() && !other)
    throw new UsageError(
      `The ${only.role} mock was never started, so it shows no absence. Await start() first.`,
    );
  for (const pattern of open) {
    refuseIfUnseen(trace, pattern);
    if (live) refuseIfOverlooked(live.vocabulary, pattern);
  }
  const deciding = decidingMessages(trace, open);
  if (deciding.length > 0) {
    const error = new UsageError(
      `It is too early to say that something does not happen. A message in flight could still decide it:\n${formatMessages(deciding)}\n\n` +
        'Await settled() first. To speak only of the time until now, keep it back with hold(), or assert on a snapshot().',
    );
    throw citing(error, deciding);
  }
  noteClosingAssertion(trace, breach);
}
