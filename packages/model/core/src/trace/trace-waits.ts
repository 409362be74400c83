import {
  checkCount,
  checkDuration,
  checkOptionNames,
  clock,
  TimeoutError,
  VerificationError,
} from '@rehearsal/support';
import { citing } from '../messages/citations';
import type { Message } from '../messages/message';
import { explainClosest, formatMessages, formatPattern, nearMissOf } from '../patterns/explain';
import { countsMessage, messagesMatching } from '../patterns/choose-messages';
import { checkPattern, type MessagePattern } from '../patterns/message-pattern';
import type { Redactor } from '../secrets/redactor';
import type { Feed } from './feed';
import type { SpanSource } from './span-source';
import type { SettleOptions, WaitOptions } from './wait-options';

/** Well inside jest's 5 s, so that the failure is ours and says what was missing. */
export const DEFAULT_WAIT = 3000;

/** What a wait needs of a trace. */
export interface WatchedTrace {
  readonly messages: readonly Message[];
  readonly inFlight: readonly Message[];
  readonly closed: boolean;
  readonly redactor: Redactor;
  readonly feed: Feed;
  readonly spanSource: SpanSource | undefined;
}

const awaitedListeners = new Set<(messages: readonly Message[]) => void>();

/** `listener` hears of the messages that a test has waited for, until the result is called. */
export function onAwaited(listener: (messages: readonly Message[]) => void): () => void {
  awaitedListeners.add(listener);
  return () => void awaitedListeners.delete(listener);
}

/** Resolves to true once `isDone`, which hears of every change; to false at the deadline or when the trace ends. */
export function untilTrace(
  trace: WatchedTrace,
  timeout: number,
  isDone: (changed?: Message) => boolean,
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const finish = (): void => {
      cancel();
      unsubscribe();
    };
    const check = (changed?: Message, expired = false): void => {
      try {
        const done = isDone(changed);
        if (!done && trace.feed.interruption) throw trace.feed.interruption;
        if (!done && !expired && !trace.closed) return;
        finish();
        resolve(done);
      } catch (error) {
        finish();
        reject(error);
      }
    };
    const cancel = clock.after(timeout, () => check(undefined, true));
    const unsubscribe = trace.feed.subscribe(check);
    check();
  });
}

export async function waitForMessages(
  trace: WatchedTrace,
  pattern: MessagePattern,
  options: WaitOptions,
): Promise<Message[]> {
  checkPattern(pattern);
  checkOptionNames('waitFor', options, ['count', 'timeout']);
  const count = checkCount('count', options.count ?? 1);
  const lag = trace.spanSource?.lag ?? 0;
  const timeout = checkDuration('timeout', options.timeout ?? DEFAULT_WAIT + lag);
  const deadline = clock.now() + timeout;
  let matched = new Set<Message>();
  const isDone = (changed?: Message): boolean => {
    if (changed === undefined) matched = new Set(messagesMatching(pattern, trace.messages));
    else if (countsMessage(pattern, changed)) matched.add(changed);
    else matched.delete(changed);
    return matched.size >= count;
  };
  let arrived = await untilTrace(trace, timeout, isDone);
  // The span of the message's other end, and those of earlier messages, may still be on their way.
  while (arrived && lag > 0) {
    await clock.sleep(lag);
    if (isDone()) break;
    arrived = await untilTrace(trace, Math.max(0, deadline - clock.now()), isDone);
  }
  if (arrived) {
    const messages = [...matched].sort((one, other) => one.id - other.id).slice(0, count);
    for (const listener of awaitedListeners) listener(messages);
    return messages;
  }

  const wanted = formatPattern(pattern, trace.redactor);
  const when = trace.closed ? ', and the trace is closed' : ` within ${timeout} ms`;
  const headline =
    matched.size === 0
      ? `No message matched ${wanted}${when}.`
      : `Only ${matched.size} of ${count} messages matched ${wanted}${when}:\n${formatMessages([...matched])}`;
  const Failure = trace.closed ? VerificationError : TimeoutError;
  const error = new Failure(`${headline}\n\n${explainClosest(pattern, trace.messages)}`.trimEnd());
  throw citing(error, nearMissOf(pattern, trace.messages) ?? [...matched].at(-1));
}

export async function waitUntilSettled(trace: WatchedTrace, options: SettleOptions): Promise<void> {
  checkOptionNames('settled', options, ['quietFor', 'timeout']);
  if (trace.spanSource) return await trace.spanSource.settled(options);
  const quietFor = checkDuration('quietFor', options.quietFor ?? 50);
  const timeout = checkDuration('timeout', options.timeout ?? DEFAULT_WAIT + quietFor);
  const deadline = clock.now() + timeout;
  while (!trace.closed) {
    if (!(await untilTrace(trace, deadline - clock.now(), () => trace.feed.inFlightCount === 0))) break;
    const seen = trace.feed.activity;
    const disturbed = await untilTrace(trace, quietFor, () => trace.feed.activity !== seen);
    // After a stall the timer fires before the sockets that are already readable get their turn.
    if (!disturbed) await clock.nextTurn();
    // The start of a hold-up is no activity.
    if (trace.feed.activity === seen && !trace.feed.isHeldUp) return;
    if (clock.now() >= deadline) break;
  }
  if (trace.closed) return;
  const { inFlight, messages } = trace;
  const known = [
    ...trace.feed.holdUpReasons,
    ...(inFlight.length > 0 ? [`Still in flight:\n${formatMessages(inFlight)}`] : []),
  ];
  const cause =
    known.length > 0
      ? known.join('\n\n')
      : `It was never quiet for ${quietFor} ms. The latest messages:\n${formatMessages(messages.slice(-5))}`;
  throw citing(
    new TimeoutError(`The trace did not settle within ${timeout} ms.\n\n${cause}`),
    inFlight.length > 0 ? inFlight : messages.at(-1),
  );
}
