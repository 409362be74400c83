import { isBrokerEvent, OUR_MARK, receiversOf, traceIdOf, type Message } from '@rehearsal/core';
import { isReply, requestOrSelf } from '../messages/is-reply';
import { groupBy } from '../values/group-by';
import { sortKeyOf } from './listener';

const LOSSES = ['fail', 'drop', 'drop-reply'];

/** The messages that a fault has lost, and that have not been sent again. */
export function unretriedIn(messages: readonly Message[]): Message[] {
  return [...groupBy(messages, sortKeyOf).values()].flatMap((ofSort) => {
    const last = ofSort.findLast((message) => !isReply(message));
    const exchange = ofSort.filter((message) => requestOrSelf(message) === last);
    const isLost = exchange.some(({ injected }) => injected.some((fault) => LOSSES.includes(fault)));
    return last && isLost ? [last] : [];
  });
}

/** Whether its sender has since told its own caller that it failed. */
export function isGivenUp(lost: Message, messages: readonly Message[]): boolean {
  return messages.some(({ from, failed, id }) => failed && from === lost.from && id > lost.id);
}

/** A retry that carries our id gives itself away wherever it lands, so one look at its sender is enough. */
export function retryOf(lost: Message): string {
  const isTraceable = traceIdOf(lost.headers)?.startsWith(OUR_MARK);
  return isTraceable ? `a retry by ${lost.from}` : `a retry of ${sortKeyOf(lost)}`;
}

/** Whoever got a message twice may still be at work, whatever it has acknowledged, answered or sent. */
export function workOnDuplicates(messages: readonly Message[]): string[] {
  return messages
    .filter(({ injected }) => injected.includes('duplicate'))
    .map((message) => `the work on ${sortKeyOf(message)}`);
}

/** Whether it says that its work is done after its sender has gone on. Nobody waits for a frame's work either. */
export function handsOver({ kind, status }: Message): boolean {
  return kind === 'event' || status === 202;
}

/** Retries of a message that a fault has struck keep time as a heartbeat does, and so does a consumer with a backlog. */
export function mayBeWork(message: Message, run: readonly Message[]): boolean {
  const sorts = groupBy(run, sortKeyOf);
  const alike = sorts.get(sortKeyOf(message)) ?? [];
  const sent = alike.filter((one) => !isReply(one));
  const isTask = (other: Message): boolean =>
    isBrokerEvent(other) &&
    other.id < (sent[1]?.id ?? 0) &&
    receiversOf(other).some((to) => to === message.from);
  return (
    alike.some(({ injected }) => injected.length > 0) ||
    [...sorts.values()].some((ofSort) => ofSort.filter(isTask).length >= Math.max(sent.length, 1))
  );
}
