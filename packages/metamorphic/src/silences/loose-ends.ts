import { OUR_MARK, receiversOf, traceIdOf, type Message } from '@rehearsal/core';
import { groupBy } from '../values/group-by';
import { sortKeyOf } from './listener';

const LOSSES = ['fail', 'drop', 'drop-reply'];

/** Who has lost a message to a fault, and has not sent it again. */
function mayRetry(messages: readonly Message[]): string[] {
  return [...groupBy(messages, sortKeyOf).values()].flatMap((ofSort) => {
    const last = ofSort.findLast(({ answers }) => answers === undefined);
    const exchange = ofSort.filter((message) => (message.answers ?? message) === last);
    const isLost = exchange.some(({ injected }) => injected.some((fault) => LOSSES.includes(fault)));
    if (last === undefined || !isLost) return [];
    // A retry that carries our id gives itself away wherever it lands, so one look at its sender is enough.
    const isTraceable = traceIdOf(last.headers)?.startsWith(OUR_MARK);
    return [isTraceable ? `a retry by ${last.from}` : `a retry of ${sortKeyOf(last)}`];
  });
}

/** Who has been handed an event twice, owes no acknowledgement, and has sent nothing since. */
function mayBeAtWork(messages: readonly Message[]): string[] {
  const lastSent = new Map(messages.map(({ from, id }) => [from, id]));
  return messages
    .filter(({ injected }) => injected.includes('duplicate'))
    .flatMap((event) =>
      event.deliveries
        .filter(({ to, outcome }) => outcome === 'delivered' && (lastSent.get(to) ?? 0) < event.id)
        .map(({ to }) => `the work of ${to} on ${sortKeyOf(event)}`),
    );
}

/** What a fault may still set off after these messages, though no undisturbed run could have shown it. */
export function looseEndsOf(messages: readonly Message[]): string[] {
  return [...mayRetry(messages), ...mayBeAtWork(messages)];
}

/** Retries of a message that a fault has struck keep time as a heartbeat does, and so does a consumer with a backlog. */
export function mayBeWork(message: Message, run: readonly Message[]): boolean {
  const sorts = groupBy(run, sortKeyOf);
  const alike = sorts.get(sortKeyOf(message)) ?? [];
  const sent = alike.filter(({ answers }) => answers === undefined);
  const isTask = (other: Message): boolean =>
    other.kind === 'event' &&
    other.id < (sent[1]?.id ?? 0) &&
    receiversOf(other).some((to) => to === message.from);
  return (
    alike.some(({ injected }) => injected.length > 0) ||
    [...sorts.values()].some((ofSort) => ofSort.filter(isTask).length >= Math.max(sent.length, 1))
  );
}
