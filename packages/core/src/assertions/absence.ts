import { UsageError, VerificationError } from '../errors/errors';
import { formatMessages } from '../patterns/explain';
import { isForReplies, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { freeInFlight } from '../trace/held-messages';
import type { Trace } from '../trace/trace';
import { textOf } from '../vocabulary/inquiry';
import type { Assertion, PatternAssertion } from './assertion';
import { noteClosingAssertion, type Breach } from './closing-assertions';
import { couldDecide } from './could-decide';

function refuseIfUndecided(live: Trace, patterns: readonly MessagePattern[]): void {
  const deciding = freeInFlight(live, true).filter((message) =>
    patterns.some((pattern) => couldDecide(message, pattern, live.vocabulary)),
  );
  if (deciding.length === 0) return;
  throw new UsageError(
    `It is too early to say that something does not happen. A message in flight could still decide it:\n${formatMessages(deciding)}\n\n` +
      'Await settled() first. To assert on the time before a message arrives, keep it back with hold().',
  );
}

function refuseIfHidden(live: Trace, patterns: readonly MessagePattern[]): void {
  const hidden = live.era.strays
    .filter(
      ({ message, seemsProvoked }) => seemsProvoked && patterns.some((one) => matchesPattern(one, message)),
    )
    .map(({ message }) => message);
  if (hidden.length === 0) return;
  throw new VerificationError(
    `A message matches, but the trace leaves it out, since it continues a conversation from before reset():\n${formatMessages(hidden)}\n\n` +
      'Begin that conversation after the reset, or as set-up.',
  );
}

/** At an address that a service advertises, a call has no sender, and may be the very one that is ruled out. */
function refuseIfAnonymous({ messages, vocabulary }: Trace, pattern: MessagePattern): void {
  const { from, ...rest } = pattern;
  const sender = textOf(from);
  if (sender === undefined || !vocabulary.isComplete || (rest.to ?? rest.operation) === undefined) return;
  const advertised = vocabulary.links.filter((link) => link.from === undefined).map(({ to }) => to);
  if (advertised.length === 0) return;
  const anonymous = messages.filter(
    (one) =>
      one.kind === 'request' &&
      (one.from ?? one.fromService) === undefined &&
      one.to !== sender &&
      advertised.includes(one.to) &&
      matchesPattern(rest, one),
  );
  if (anonymous.length === 0) return;
  throw new UsageError(
    `It is not known who sent these, so they may be from "${sender}". Leave "from" out:\n${formatMessages(anonymous)}`,
  );
}

/** Makes a check, and lets it come out as wished only if that means something. A failure has its own explanation. */
export function assertOn(
  trace: Trace,
  check: (trace: Trace) => PatternAssertion,
  isNegated: boolean,
): Assertion {
  const assertion = check(trace);
  if (assertion.pass === isNegated) return assertion;
  for (const pattern of assertion.patterns) trace.checkNames(pattern);
  if (assertion.open.length === 0) return assertion;
  vouchForAbsence(trace, assertion.open, (later) => {
    const { pass, message } = check(later);
    return pass === isNegated ? message() : undefined;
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
  for (const pattern of open) refuseIfAnonymous(trace, pattern);
  if (live === undefined) return;
  const narrowed = open.map((pattern) => trace.withHints(pattern));
  refuseIfHidden(live, narrowed);
  refuseIfUndecided(live, narrowed);
  const { run, callees } = live.vocabulary;
  const atMock = (pattern: MessagePattern): MessagePattern => ({
    ...pattern,
    [isForReplies(pattern) ? 'from' : 'to']: callees[0]?.role,
  });
  if (run) refuseIfUndecided(run, narrowed.map(atMock));
  noteClosingAssertion(trace, breach);
}
