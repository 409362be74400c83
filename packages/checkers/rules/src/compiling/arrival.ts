import { awaitsCommit, reachedBy, withDeliveries, type Message, type Receiver } from '@rehearsal/core';
import type { Label, RulePattern } from '../definition/label';

/**
 * Which messages a label counts: all that were `sent`; those that have `arrived`; or those that are `expected`,
 * having arrived or being on their way. A label that only `describes` a message which another point has chosen
 * takes it as sent, but an event goes to no more consumers than got it.
 */
export type Counting = 'sent' | 'arrived' | 'expected' | 'describes';

const FATE_FIELDS = ['outcome', 'injected', 'deliveries'];

/** Whether the label itself says what became of the message, and so may ask for one that was lost. */
export function asksFate(label: Label): boolean {
  if (label === true || 'not' in label) return false;
  if ('anyOf' in label) return label.anyOf.every(asksFate);
  return 'allOf' in label ? label.allOf.some(asksFate) : FATE_FIELDS.some((field) => field in label);
}

function isTakenAsSent(pattern: RulePattern, message: Message, counting: Counting): boolean {
  const { outcome, deliveries } = message;
  if (counting === 'sent' || (counting === 'expected' && outcome === 'pending')) return true;
  if (counting === 'describes' && !('to' in pattern || 'toService' in pattern || 'group' in pattern))
    return true;
  if (deliveries.length === 0) return counting === 'describes' || asksFate(pattern);
  // An event is acknowledged as a whole even if it was withheld from the consumer that the pattern names.
  const isSuccess = outcome === 'acknowledged' || outcome === 'delivered';
  return asksFate(pattern) && (!isSuccess || 'injected' in pattern || 'deliveries' in pattern);
}

/** An event that a fault kept from its consumers was still sent to them, as a dropped request was to its receiver. */
export function asAddressed(message: Message): Message {
  const { meantFor, deliveries, time } = message;
  if (meantFor.length === 0) return message;
  const missed = meantFor
    .filter(
      ({ to, toService, group }) =>
        !deliveries.some(
          (one) => one.to === to && one.toService === toService && one.group === (group ?? one.group),
        ),
    )
    .map((receiver) => ({ ...receiver, outcome: 'dropped', time }) as const);
  return withDeliveries(message, [...deliveries, ...missed]);
}

/** The receivers that the pattern may speak of, or undefined if it takes the message as it was sent. */
export function countedReceivers(
  pattern: RulePattern,
  message: Message,
  counting: Counting,
): readonly Receiver[] | undefined {
  if (isTakenAsSent(pattern, message, counting)) return undefined;
  return counting !== 'describes' && awaitsCommit(pattern, message) ? [] : reachedBy(message);
}
