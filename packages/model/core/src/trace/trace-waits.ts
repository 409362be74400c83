import {
  checkCount,
  checkDuration,
  checkOptionNames,
  clock,
  TimeoutError,
  VerificationError,
} from '@rehearsal/support';
import type { Message } from '../messages/message';
import { explainClosest, formatMessages, formatPattern } from '../patterns/explain';
import {
  checkPattern,
  matchesPattern,
  messagesMatching,
  type MessagePattern,
} from '../patterns/message-pattern';
import type { Trace } from './trace';

/** Well inside jest's 5 s, so that the failure is ours and says what was missing. */
export const DEFAULT_WAIT = 3000;

export interface WaitOptions {
  /** How many matching messages to wait for, those already recorded included. */
  readonly count?: number | undefined;
  /** Default: 3,000 ms. */
  readonly timeout?: number | undefined;
}

export interface SettleOptions {
  /** How long nothing must have been in flight. Default: 50 ms. */
  readonly quietFor?: number | undefined;
  /** Default: 3,000 ms more than `quietFor`. */
  readonly timeout?: number | undefined;
}

/** Resolves to true once `isDone`, which hears of every change; to false at the deadline or when the trace ends. */
export function untilTrace(
  trace: Trace,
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
        if (!done && trace.interruption) throw trace.interruption;
        if (!done && !expired && !trace.closed) return;
        finish();
        resolve(done);
      } catch (error) {
        finish();
        reject(error);
      }
    };
    const cancel = clock.after(timeout, () => check(undefined, true));
    const unsubscribe = trace.subscribe(check);
    check();
  });
}

export async function waitForMessages(
  trace: Trace,
  pattern: MessagePattern,
  options: WaitOptions,
): Promise<Message[]> {
  checkPattern(pattern);
  checkOptionNames('waitFor', options, ['count', 'timeout']);
  const count = checkCount('count', options.count ?? 1);
  const timeout = checkDuration('timeout', options.timeout ?? DEFAULT_WAIT);
  let matched = new Set<Message>();
  const arrived = await untilTrace(trace, timeout, (changed) => {
    if (changed === undefined) matched = new Set(messagesMatching(pattern, trace.messages));
    else if (matchesPattern(pattern, changed)) matched.add(changed);
    else matched.delete(changed);
    return matched.size >= count;
  });
  if (arrived) return [...matched].sort((one, other) => one.id - other.id).slice(0, count);

  const wanted = formatPattern(pattern, trace.redactor);
  const when = trace.closed ? ', and the trace is closed' : ` within ${timeout} ms`;
  const headline =
    matched.size === 0
      ? `No message matched ${wanted}${when}.`
      : `Only ${matched.size} of ${count} messages matched ${wanted}${when}:\n${formatMessages([...matched])}`;
  const Failure = trace.closed ? VerificationError : TimeoutError;
  throw new Failure(`${headline}\n\n${explainClosest(pattern, trace.messages)}`.trimEnd());
}

export async function waitUntilSettled(trace: Trace, options: SettleOptions): Promise<void> {
  checkOptionNames('settled', options, ['quietFor', 'timeout']);
  const quietFor = checkDuration('quietFor', options.quietFor ?? 50);
  const timeout = checkDuration('timeout', options.timeout ?? DEFAULT_WAIT + quietFor);
  const deadline = clock.now() + timeout;
  while (!trace.closed) {
    if (!(await untilTrace(trace, deadline - clock.now(), () => trace.inFlightCount === 0))) break;
    const seen = trace.revision;
    const disturbed = await untilTrace(trace, quietFor, () => trace.revision !== seen);
    // After a stall the timer fires before the sockets that are already readable get their turn.
    if (!disturbed) await clock.nextTurn();
    if (trace.revision === seen) return;
    if (clock.now() >= deadline) break;
  }
  if (trace.closed) return;
  const { inFlight, messages } = trace;
  const cause =
    inFlight.length > 0
      ? `Still in flight:\n${formatMessages(inFlight)}`
      : `It was never quiet for ${quietFor} ms. The latest messages:\n${formatMessages(messages.slice(-5))}`;
  throw new TimeoutError(`The trace did not settle within ${timeout} ms.\n\n${cause}`);
}
