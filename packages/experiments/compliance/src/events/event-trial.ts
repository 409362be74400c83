import { problemWith, untilTrace, type Message, type Problem } from '@rehearsal/core';
import type { Run } from '@rehearsal/choreography';
import { messageOf, TimeoutError } from '@rehearsal/support';
import { asProblem } from '../protocol/play-script';
import type { EventSender } from './event-sender';

export interface TrialSetting {
  readonly run: Run;
  readonly role: string;
  readonly timeout: number;
  readonly quietFor: number;
}

export interface Reception {
  readonly event: Message;
  /** A service may rightly reject a valid event, as when it names something unknown. */
  readonly isRejected: boolean;
  readonly problems: readonly Problem[];
}

/** Resolves to what kept the run from coming to rest, if anything. */
export async function comeToRest({ run, timeout, quietFor }: TrialSetting): Promise<Problem | undefined> {
  try {
    return void (await run.settled({ timeout, quietFor }));
  } catch (error) {
    return error instanceof TimeoutError ? messageOf(error) : asProblem(run, error);
  }
}

function deliveryProblem(event: Message, { role, timeout }: TrialSetting): string | undefined {
  const outcome = event.deliveries.findLast(({ to }) => to === role)?.outcome;
  if (outcome === undefined) return `It does not subscribe to ${String(event)}`;
  if (outcome === 'pending') return `After ${timeout} ms it has not acknowledged ${String(event)}`;
  return outcome === 'failed' ? `It hung up before it had acknowledged ${String(event)}` : undefined;
}

async function answerProblem(event: Message, setting: TrialSetting): Promise<Problem | undefined> {
  const { run, role, timeout } = setting;
  const isAnswered = (): boolean =>
    run.trace.messages.some(({ answers, from }) => answers === event && from === role);
  try {
    if (await untilTrace(run.trace, timeout, isAnswered)) return undefined;
  } catch (error) {
    return asProblem(run, error);
  }
  const stray = run.trace.messages.find(
    ({ kind, from, id }) => kind === 'event' && from === role && id > event.id,
  );
  const remark = stray
    ? `\nThis is no answer to it, by its address or its correlation id: ${String(stray)}`
    : '';
  return problemWith(event, `After ${timeout} ms it has not answered ${String(event)}${remark}`);
}

/** Waits for all that comes of an event which was sent to the service, and tells what went wrong. */
export async function receptionOf(
  event: Message,
  sender: EventSender,
  setting: TrialSetting,
): Promise<Reception> {
  const { run, role } = setting;
  const unrest = await comeToRest(setting);
  const isRejected = event.deliveries.findLast(({ to }) => to === role)?.outcome === 'rejected';
  const undelivered = deliveryProblem(event, setting);
  let problem = undelivered === undefined ? unrest : problemWith(event, undelivered);
  if (problem === undefined && sender.wantsAnswer && !isRejected)
    problem = await answerProblem(event, setting);
  const others = run.problems().filter((other) => String(other) !== problem?.toString());
  return { event, isRejected, problems: problem === undefined ? others : [problem, ...others] };
}
