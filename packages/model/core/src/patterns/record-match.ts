import { types } from 'node:util';
import { isPlainObject, tryJson } from '@rehearsal/support';
import type { Message } from '../messages/message';
import type { Outcome, Receiver } from '../messages/message-parts';
import { compareValues, type Difference } from './compare-values';

// The fields of a pattern that only Kafka's records have.

export const RECORD_FIELDS = ['key', 'partition', 'offset', 'group'] as const;

type ReceiverPattern = { readonly [Field in keyof Receiver]?: unknown };

/** A key matches what it would be published from: its bytes, or the value of which it is the JSON. */
export function matchesAsKey(expected: unknown, message: Message): boolean {
  const { key, rawKey } = message;
  if (types.isUint8Array(expected))
    return compareValues(expected, rawKey ?? (typeof key === 'string' ? Buffer.from(key) : key));
  if (expected === null) return key === undefined;
  if (typeof key !== 'string') return false;
  if (typeof expected === 'number' || typeof expected === 'bigint' || typeof expected === 'boolean')
    return key === String(expected);
  const isData = Array.isArray(expected) || isPlainObject(expected);
  return isData && /^\s*[[{]/.test(key) && compareValues(expected, tryJson(key));
}

/** No test is asked about a number that is not known, and a pending record may yet get one. */
export function comparePosition(
  expected: unknown,
  received: number | undefined,
  message: Message,
  path: string,
  found?: Difference[],
): boolean {
  if (received !== undefined) return compareValues(expected, received, path, found);
  const isAwaited = message.kind === 'event' && message.outcome === 'pending';
  if (expected === undefined && !isAwaited) return true;
  found?.push({ path, expected, received, hint: isAwaited ? 'the event is still on its way' : undefined });
  return false;
}

const RECEIVER_FIELDS = ['to', 'toService', 'group'] as const;

export function namesReceiver({ to, toService, group }: ReceiverPattern): boolean {
  return (to ?? toService ?? group) !== undefined;
}

/** Each group commits for itself, so a pattern that names a record's consumer asks what became of it there. */
export function outcomeFor(pattern: ReceiverPattern, message: Message): Outcome {
  const { partition, outcome, deliveries } = message;
  if (partition === undefined || outcome === 'aborted' || !namesReceiver(pattern)) return outcome;
  const named = deliveries.filter((delivery) =>
    RECEIVER_FIELDS.every((field) => !(field in pattern) || compareValues(pattern[field], delivery[field])),
  );
  const latest = new Map(named.map((one) => [one.group ?? `\n${one.toService}`, one.outcome]));
  const [only, other] = new Set(latest.values());
  return other === undefined ? (only ?? outcome) : outcome;
}

/** With `to` or `toService`, the group is that of a delivery to them. */
export function compareGroup(
  pattern: ReceiverPattern,
  message: Message,
  path: string,
  found?: Difference[],
): boolean {
  const receivers: readonly Receiver[] = message.deliveries.length > 0 ? message.deliveries : [message];
  const named = receivers.filter((receiver) =>
    (['to', 'toService'] as const).every(
      (field) => !(field in pattern) || compareValues(pattern[field], receiver[field]),
    ),
  );
  if (named.some(({ group }) => compareValues(pattern.group, group))) return true;
  const groups = [...new Set(named.map(({ group }) => group))];
  found?.push({ path, expected: pattern.group, received: groups.length > 1 ? groups : groups[0] });
  return false;
}
